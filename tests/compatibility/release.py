"""Makes this version's folder of fixtures, once: python -m tests.compatibility.release"""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import apsw

import fogtable
from fogtable.service import lifecycle
from fogtable.store.database import SECOND
from fogtable.store.matches import CHECKPOINT_VERSIONS
from fogtable.store.transfer import back_up
from tests.nodes import create, start_node
from tests.playing import cells, flag_many, plain_move
from tests.servers import Player, Server, eventually, patched
from tests.system.mcp.test_oauth import Chat

NAME, TOKEN = "Fixture agent", "not-a-secret"
A_CENTURY = 3e9


async def begin_games_that_never_time_out(database):
    async with start_node(database) as node:
        await node.accounts.adopt(TOKEN, NAME)
        user = await node.accounts.authenticate(TOKEN)
        with patch.object(lifecycle, "TURN_SECONDS", A_CENTURY):
            games = [
                await create(node, user, config={"preset": "expert"}, rated=True),
                await create(node, user, "spy_alley", bots=["mastermind"], seed="running"),
            ]
    return {"slug": user.slug, "name": NAME, "token": TOKEN}, [f"/games/{each}" for each in games]


def play_minesweeper(player, **terms):
    """Opens every cell in reading order, so it ends at a mine."""
    path = player.create(**terms)
    opens = [{"type": "open", **cell} for cell in cells(player.game(path)["board"], "#")]
    player.post(f"{path}/batch", json={"actions": opens}, headers={"Idempotency-Key": path})
    return path


def play_past_a_checkpoint(player):
    path = player.create(config={"width": 30, "height": 30, "mines": 600, "flag_win": False})
    for actions in flag_many(CHECKPOINT_VERSIONS + 10, 30):
        player.post(f"{path}/batch", json={"actions": actions}).raise_for_status()
    player.post(f"{path}/end")
    return path


def play_spy_alley(player, path, moves=10_000):
    while not (game := player.game(path, wait=50))["outcome"] and moves:
        player.post(f"{path}/actions", json=plain_move(game)).raise_for_status()
        moves -= 1
    return path


def sign_in_to_chat(server, user):
    """Gives the form by which a chat renews its connection."""
    chat = Chat(server)
    code = eventually(lambda: chat.consent(token=user["token"]).next_request).url.params["code"]
    token = chat.redeem(code)["refresh_token"]
    return {"grant_type": "refresh_token", "refresh_token": token, **chat.identity}


def write_fixtures(folder, scratch):
    database = scratch / "fogtable.db"
    user, running = asyncio.run(begin_games_that_never_time_out(str(database)))
    lasting = patched("fogtable.service.grants", REFRESH_LIFE=int(A_CENTURY * SECOND))
    with (
        Server(scratch, db=database, command=lasting) as server,
        Player(server.url, user) as player,
    ):
        player.post(f"{running[0]}/open", json={"x": 3, "y": 3}).raise_for_status()
        play_spy_alley(player, running[1], moves=3)
        spies = player.create("spy_alley", bots=["bluffer"] * 3, rated=True)
        finished = {
            "minesweeper": play_minesweeper(player, rated=True),
            "spy-alley": play_spy_alley(player, spies),
        }
        long = play_past_a_checkpoint(player)
        eventually(lambda: "to be reviewed" not in player.get(f"/users/{player.slug}").text)
        routes = [
            *("/users/me", f"/users/{player.slug}/games"),
            *("/leaderboards/beginner", "/leaderboards/spy-alley"),
            *(f"{path}/state" for path in (*running, *finished.values())),
            *(f"{finished['minesweeper']}/{part}" for part in ("record", "review")),
            f"{long}/odds?version={CHECKPOINT_VERSIONS + 11}",
        ]
        answers = {route: player.get(route).raise_for_status().json() for route in routes}
        kept = {"user": user, "running": running, "answers": answers}
        kept["chat"] = sign_in_to_chat(server, user)
        (folder / "answers.json").write_text(json.dumps(kept) + "\n")
        for name, path in finished.items():
            (folder / f"{name}.record.json").write_text(player.get(f"{path}/record").text + "\n")
    with closing(apsw.Connection(str(database))) as stored:
        # Or the years until a test opens it would be an outage, and add a version to its games.
        stored.execute("UPDATE heartbeat SET beat_at = NULL")
    back_up(database, folder / "fogtable.sqlite")


if __name__ == "__main__":
    release = Path(__file__).with_name(fogtable.__version__)
    release.mkdir()  # fails for a version that has its fixtures
    with TemporaryDirectory() as temporary:
        write_fixtures(release, Path(temporary))
