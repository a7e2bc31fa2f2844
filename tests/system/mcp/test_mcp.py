"""Plain mode, as programs use it: the official client, against real server processes."""

import asyncio
import json
import re
import socket
import subprocess
from contextlib import AsyncExitStack

import httpx2
import pytest
from mcp import MCPError

from tests.playing import cells, plain_move
from tests.servers import COMMAND, Server, environment, patched, run_command
from tests.system.mcp.host import over_http, over_stdio

pytestmark = pytest.mark.anyio


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content, result.content[0].text


async def error_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def play_minesweeper(client):
    """Plays a whole game, and gives its watch link."""
    answer, text = await call(client, "user_start", preset="intermediate")
    public_id, link = answer["public_id"], re.search(r"http://\S+", text)[0]
    assert link.endswith(answer["game_url"])
    answer, text = await call(client, "game_flag", public_id=public_id, x="15", y=1, comment="Hm")
    assert re.search(r"^y=1 [ #|]+F$", text, re.MULTILINE)
    while not answer["game"]["outcome"]:
        cell = cells(answer["game"]["board"], "#")[0]
        answer, text = await call(client, "game_open", public_id=public_id, **cell)
    assert "Game over" in text
    review, _ = await call(client, "game_review", public_id=public_id)
    assert len(review["moves"]) == answer["game"]["last_action_id"]
    assert (await call(client, "game_end", public_id=public_id))[0]["game"]["status"] == "ended"
    assert public_id in (await call(client, "user_games"))[1]
    return link


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_whole_game_over_http(server, mode):
    async with over_http(server, server.add_user(), mode=mode) as client:
        assert (await play_minesweeper(client)).startswith(server.url)


async def test_a_whole_game_over_stdio_with_the_settings_of_minesweeper_mcp(server):
    user = server.add_user()
    async with over_stdio(
        MINESWEEPER_BASE_URL=server.url,
        MINESWEEPER_BEARER_TOKEN=user["token"],
        MINESWEEPER_USER_SLUG=user["slug"],
    ) as client:
        await play_minesweeper(client)


async def test_with_no_set_up_several_share_one_account_and_games_outlive_them(tmp_path):
    home = {"HOME": tmp_path, "XDG_DATA_HOME": tmp_path}

    async def play():
        async with over_stdio(**home) as client, httpx2.AsyncClient(trust_env=False) as browser:
            link = await play_minesweeper(client)
            assert (await browser.get(link)).headers["content-type"].startswith("text/html")

    await asyncio.gather(play(), play())
    async with over_stdio(**home) as client:
        assert len((await call(client, "user_games"))[0]["games"]) == 2
    (token_file,) = tmp_path.rglob("local-token")
    assert token_file.stat().st_mode & 0o777 == 0o600


async def test_a_game_over_stdio_goes_on_through_a_server_restart(tmp_path):
    with Server(tmp_path) as server:
        settings = {"FOGTABLE_URL": server.url, "FOGTABLE_TOKEN": server.add_user()["token"]}
        async with over_stdio(**settings) as client:
            public_id = (await call(client, "user_start"))[0]["public_id"]
            await call(client, "game_flag", public_id=public_id, x=0, y=0)
            server.restart()
            answer, _ = await call(client, "game_flag", public_id=public_id, x=1, y=0)
            assert answer["game"]["board"][0][:3] == ["F", "F", "#"]


async def test_three_clients_play_spy_alley_to_its_end(server, tmp_path):
    async def play(client, public_id):
        while not (game := (await call(client, "game_wait", public_id=public_id))[0]["game"])[
            "outcome"
        ]:
            if game["to_move"] == game["your_seat"]:
                await call(client, "game_act", public_id=public_id, action=plain_move(game))

    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(over_http(server, server.add_user())) for _ in range(3)
        ]
        terms = {"kind": "spy_alley", "config": {"players": 3}, "seed": "three"}
        public_id = (await call(clients[0], "game_create", **terms))[0]["public_id"]
        assert "Not yet" in (await call(clients[0], "game_wait", public_id=public_id, wait=0.1))[1]
        for client in clients[1:]:
            assert public_id in (await call(client, "game_list", status="waiting"))[1]
            await call(client, "game_join", public_id=public_id)
        assert (
            '"last_action_id": 0' in (await call(clients[0], "game_state", public_id=public_id))[1]
        )
        await asyncio.gather(*(play(client, public_id) for client in clients))
    (tmp_path / "game.json").write_bytes(server.http.get(f"/games/{public_id}/record").content)
    assert "Verified: Spy Alley" in run_command("verify", tmp_path / "game.json").stdout


async def test_without_a_token_only_a_spectators_tools_are_offered(server):
    path = server.player().create()
    async with over_http(server) as client:
        offered = {tool.name for tool in (await client.list_tools()).tools}
        assert offered == {
            "game_state",
            "game_wait",
            "game_watch",
            "game_list",
            "game_rules",
            "game_review",
            "user_games",
            "user_stats",
        }
        answer, text = await call(client, "game_state", public_id=path.removeprefix("/games/"))
        added = {"text": text, "watch_url": server.url + path}
        assert answer == server.http.get(f"{path}/state").json() | added
        assert "x is the COLUMN" in (await call(client, "game_rules", kind="minesweeper"))[1]
        assert "missing_token" in await error_of(client, "user_start")


async def test_errors_say_how_to_fix_the_call(server):
    async with over_http(server, server.add_user()) as client:
        answer, _ = await call(client, "user_start", preset="expert", user_slug=None)
        game = {"public_id": answer["public_id"]}
        assert "you meant (x=20, y=3)" in await error_of(client, "game_open", **game, x=3, y=20)
        assert "takes: public_id" in await error_of(client, "game_open", **game, row=3, col=4)
        assert "whole number" in await error_of(client, "game_open", **game, x=True, y=4)
        with pytest.raises(MCPError, match="game_open") as unknown:
            await client.call_tool("reveal", game)
        assert unknown.value.code == -32602
        await call(client, "game_act", **game, action='{"type": "open", "x": 3, "y": 3}')
        assert "Nothing changed" in (await call(client, "game_open", **game, x=3, y=3))[1]


async def test_a_wrong_token_or_address_is_a_tool_error_over_stdio(server):
    async with over_stdio(FOGTABLE_URL=server.url, FOGTABLE_TOKEN="wrong") as client:
        assert "invalid_token" in await error_of(client, "user_start")
    hasty = [*patched("fogtable.server.mcp.stdio", _FIRST_PAUSE=0.01), "mcp"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        async with over_stdio(command=hasty, FOGTABLE_URL=url) as client:
            assert "FOGTABLE_URL" in await error_of(client, "game_list")


def test_standard_output_carries_only_the_protocol(tmp_path):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    lines = [
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json.dumps({"jsonrpc": "2.0", "id": 2, "method": 7}),
        json.dumps(
            {"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "user_start"}}
        ),
    ]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    env = environment(HOME=tmp_path, XDG_DATA_HOME=tmp_path)
    with subprocess.Popen([*COMMAND, "mcp"], env=env, text=True, **pipes) as process:
        print(*lines, sep="\n", file=process.stdin, flush=True)
        answers = [json.loads(process.stdout.readline()) for _ in range(3)]
        rest, log = process.communicate(timeout=30)
    assert ({answer["id"] for answer in answers}, rest, process.returncode) == ({1, 2, 3}, "", 0)
    assert "WARNING" in log


@pytest.mark.parametrize("headers", [{"Origin": "http://evil.example"}, {"Host": "evil.example"}])
def test_another_sites_page_cannot_reach_the_tools(server, headers):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert server.http.post("/mcp", json=ping).status_code == 200
    assert server.http.post("/mcp", json=ping, headers=headers).status_code in (403, 421)


async def test_an_agent_that_resigns_is_not_told_to_wait(server):
    async with over_http(server, server.add_user()) as client:
        answer, _ = await call(client, "game_create", kind="spy_alley", bots='["random", "random"]')
        _, text = await call(client, "game_end", public_id=answer["public_id"])
        assert "You resigned" in text
        assert "game_wait" not in text
