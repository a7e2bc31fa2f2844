"""Plug-ins that lack parts, change, clash or go away, on a real server."""

import json

import pytest

from fogtable import Client, Rejected
from tests.example import EXAMPLE
from tests.playing import frames, refusal
from tests.servers import Server, eventually, run_command
from tests.system.mcp.host import game_in, text_host

BID, CHALLENGE = {"type": "bid", "count": 6, "face": 6}, {"type": "challenge"}
VARIANTS = """
from liars_dice import LiarsDice, State

class Loaded(LiarsDice):
    rules_version = 2

    def setup(self, config, chance):
        return State(((6, 6, 6), (6, 6, 6)))

class LoadedButKept(Loaded):
    earlier_rules = (LiarsDice,)

class Dropped(Loaded):
    kind = "dropped"

class DroppedAtFirst(LiarsDice):
    kind = "dropped"

class Removed(LiarsDice):
    kind = "removed"

class Clashing(LiarsDice):
    kind = "clashing"
    leaderboards = {"beginner": ({}, ("cautious",))}

    def rate(self, config, bots):
        return self.read_config(config), "beginner"

    def dump_view(self, view):
        return {**super().dump_view(view), "status": "tense", "version": 0}

class Staked(Loaded):
    kind = "staked"
    leaderboards = {"stakes": ({}, ("random",))}

    def rate(self, config, bots):
        return self.read_config(config), "stakes"

    def outcome(self, state):
        if state.outcome:
            payoffs = tuple(1.5 if rank == 1 else -1.5 for rank in state.outcome.ranks)
            return state.outcome._replace(payoffs=payoffs)

class Unrateable(LiarsDice):
    kind = "unrateable"
    leaderboards = {"dice": ({}, ("cautious",))}
"""


def install(folder, **games):
    """The settings under which a new process finds each class under its kind."""
    metadata = folder / "variants-1.dist-info"
    metadata.mkdir(parents=True)
    (folder / "variants.py").write_text(VARIANTS)
    (folder / "liars_dice.py").write_bytes((EXAMPLE / "liars_dice.py").read_bytes())
    (metadata / "METADATA").write_text("Name: variants\nVersion: 1\n")
    points = "".join(f"{kind} = variants:{name}\n" for kind, name in games.items())
    (metadata / "entry_points.txt").write_text(f"[fogtable.games]\n{points}")
    return {"PYTHONPATH": folder}


class Upgrade:
    """A game of each plug-in, begun before they changed, and the server afterwards."""

    def __init__(self, folder):
        kinds = {"liars_dice": "LiarsDice", "dropped": "DroppedAtFirst", "removed": "Removed"}
        with Server(folder, env=install(folder / "before", **kinds)) as first:
            self.users = first.add_user("Ada"), first.add_user("Bo")
            ada, bo = (Client(first.url, user["token"]) for user in self.users)
            with ada, bo:
                self.games = {kind: ada.create(kind, seed="old")["public_id"] for kind in kinds}
                for game in self.games.values():
                    bo.join(game)
                    self.dice = ada.act(game, BID)["game"]["dice"]
        self.env = install(
            folder / "after",
            liars_dice="LoadedButKept",
            dropped="Dropped",
            clashing="Clashing",
            unrateable="Unrateable",
            staked="Staked",
            broken="Missing",
        )
        self.server = Server(folder, "--baselines", env=self.env)


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    upgrade = Upgrade(tmp_path_factory.mktemp("upgrade"))
    with upgrade.server:
        yield upgrade
    assert "Traceback" not in upgrade.server.log, upgrade.server.log


def test_a_game_goes_on_under_its_own_rules_and_a_new_one_under_the_new(upgrade):
    server, game = upgrade.server, upgrade.games["liars_dice"]
    with Client(server.url, upgrade.users[1]["token"]) as bo:
        assert bo.act(game, CHALLENGE)["game"]["dice"][:3] == upgrade.dice != [6, 6, 6]
        bo.end(game)
        assert bo.create("liars_dice", bots=["cautious"])["game"]["dice"] == [6, 6, 6]
    with server.http.stream("GET", f"/games/{game}/events") as stream:
        assert list(frames(stream))[-1]["game"]["dice"][:3] == upgrade.dice
    record = server.http.get(f"/games/{game}/record")
    assert record.json()["rules_version"] == 1
    assert run_command("verify", "-", input=record.text, env=upgrade.env).returncode == 0


@pytest.mark.parametrize(
    ("kind", "cause"), [("dropped", "version 1 of the rules"), ("removed", "is not installed")]
)
def test_a_game_whose_rules_are_gone_says_so_everywhere(upgrade, kind, cause):
    server, game = upgrade.server, upgrade.games[kind]
    with Client(server.url, upgrade.users[1]["token"]) as bo:
        for call in (bo.state, bo.record, lambda game: bo.act(game, CHALLENGE)):
            with pytest.raises(Rejected, match=cause) as caught:
                call(game)
            assert caught.value.code == "unsupported_game"
        with pytest.raises(Rejected, match=cause):
            next(bo.events(game))
        assert game in [each["public_id"] for each in bo.user_games()["games"]]
    page = server.http.get(f"/games/{game}", headers={"Accept": "text/html"})
    assert (page.status_code, "It is still stored" in page.text) == (410, True)
    assert server.http.get("/", headers={"Accept": "text/html"}).status_code == 200


def test_a_plug_in_reaches_neither_anothers_leaderboard_nor_the_tables_fields(upgrade):
    ada = upgrade.server.player()
    rated = ada.post("/games", json={"kind": "clashing", "bots": ["cautious"], "rated": True})
    assert refusal(rated) == (400, "invalid_request")
    game = ada.game(ada.create("clashing", bots=["cautious"]))
    assert (game["status"], game["version"]) == ("playing", 1)


def test_each_fault_is_logged_once_and_the_other_games_baselines_are_played(upgrade):
    server = upgrade.server

    def names(leaderboard):
        page = server.http.get(f"/leaderboards/{leaderboard}").json()
        return {entry["name"] for entry in page["entries"]}

    eventually(lambda: names("spy-alley"), seconds=120)
    assert names("beginner") == {"random", "safest", "solver"}
    for fault in (
        "broken cannot be loaded: AttributeError",
        "clashing: its leaderboard beginner needs another name",
        "clashing: its view must find another name for status and version",
        "unrateable: its leaderboard dice needs the method rate",
    ):
        assert server.log.count(fault) == 1, server.log


def test_random_plays_a_game_that_has_no_such_bot_of_its_own(upgrade):
    ada = upgrade.server.player()
    (rules,) = ada.get("/rules", params={"kind": "staked"}).json()["games"]
    assert rules["bots"] == ["cautious", "random"]
    path = ada.create("staked", bots=["random"])
    ada.post(f"{path}/actions", json=BID).raise_for_status()  # which leaves only a challenge
    assert ada.game(path, wait=50)["outcome"]
    assert ada.get(f"{path}/record").json()["moves"][-1]["action"] == CHALLENGE

    def ranked():
        return {entry["name"] for entry in ada.get("/leaderboards/stakes").json()["entries"]}

    eventually(lambda: ranked() == {"cautious", "random"}, seconds=120)


@pytest.mark.anyio
async def test_no_review_is_promised_of_a_game_that_has_no_grader(upgrade):
    async with text_host(upgrade.server) as host:
        game = game_in(await host("game_create", kind="liars_dice", bots=["random"]))
        ending = await host("game_act", **game, action=BID)
        assert "Game over" in ending
        assert "review" not in ending
        assert "last 0 finished games" in await host("user_stats")
        seats = upgrade.server.http.get(f"/games/{game['public_id']}/state").json()["game"]["seats"]
        page = upgrade.server.http.get(f"/users/{seats[0]['slug']}").text
        assert ("of 1 game" in page, "<rect" in page, "Mistakes that" in page) == (
            True,
            True,
            False,
        )
        assert "game_review" in await host("game_end", **game_in(await host("user_start")))


@pytest.mark.anyio
async def test_payoffs_reach_every_reader_of_a_game_that_has_them(upgrade):
    server = upgrade.server
    async with text_host(server) as host:
        game = game_in(await host("game_create", kind="staked", bots=["random"]))
        assert "Payoffs: you +1.5, seat 2 -1.5." in await host("game_act", **game, action=BID)
        plain = game_in(await host("game_create", kind="liars_dice", bots=["random"]))
        assert "Payoffs" not in await host("game_act", **plain, action=BID)
    outcome = server.http.get(f"/games/{plain['public_id']}/state").json()["game"]["outcome"]
    assert list(outcome) == ["winner", "reason", "ranks"]

    path, outcome = f"/games/{game['public_id']}", outcome | {"payoffs": [1.5, -1.5]}
    assert server.http.get(f"{path}/state").json()["game"]["outcome"] == outcome
    with server.http.stream("GET", f"{path}/events", params={"after": 2}) as stream:
        assert next(frames(stream))["game"]["outcome"] == outcome
    record = server.http.get(f"{path}/record").text
    verified = run_command("verify", "-", "--json", input=record, env=upgrade.env)
    assert json.loads(verified.stdout)["outcome"] == outcome
    schema = server.http.get("/openapi.json").json()["components"]["schemas"]["Outcome"]
    assert schema["properties"].keys() - schema["required"] == {"payoffs"}
