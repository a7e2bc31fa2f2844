"""What a whole game adds to a model's context, through a real MCP client and server.

The player reads only what the host shows. Characters are those of every call's name, arguments and
result, from starting the game to its review. The baseline is plain mode, a cell to a call.
"""

import argparse
import asyncio
import json
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

from fogtable.games.minesweeper.view import View
from tests.servers import Server
from tests.system.mcp.host import (
    Host,
    game_in,
    next_cells,
    over_http,
    play_minesweeper,
    play_spy_alley,
)

EXPERT = {"kind": "minesweeper", "config": {"preset": "expert", "first_click": "opening"}}
SPY_ALLEY = {"kind": "spy_alley", "bots": ["bluffer"] * 3}


async def in_batches(host, seed, flagging=False):
    shown = await play_minesweeper(host, await host("game_create", **EXPERT, seed=seed), flagging)
    await host("game_review", **game_in(shown))
    return "you won" in shown


async def cell_by_cell(host, seed):
    shown = await host("game_create", **EXPERT, seed=seed)
    game, planned = game_in(shown), []
    while not (state := json.loads(shown)["game"])["outcome"]:
        board = state["board"]
        planned = [cell for cell in planned if board[cell["y"]][cell["x"]] == "#"]
        planned = planned or next_cells(View(30, 16, 99, "".join(map("".join, board))))
        shown = await host("game_open", **game, **planned[0])
    await host("game_review", **game)
    return state["status"] == "won"


async def spy_alley(host, seed):
    shown = await play_spy_alley(host, await host("game_create", **SPY_ALLEY, seed=seed))
    await host("game_review", **game_in(shown))
    return True


async def measure(title, client, play, games):
    """Plays until `games` of them count."""
    hosts, seed = [], 0
    while len(hosts) < games:
        if await play(host := Host(client), f"context/{(seed := seed + 1)}"):
            hosts.append(host)
    calls, characters = [len(host.calls) for host in hosts], [host.characters for host in hosts]
    print(
        f"{title}, {games} games: a median of {median(calls):.0f} calls (most {max(calls)}) and "
        f"{median(characters):,.0f} characters (most {max(characters):,}); "
        f"{sum(host.calls.count('game_wait') for host in hosts)} calls of game_wait in all",
        flush=True,
    )


async def main(server, games):
    user = server.add_user()
    async with over_http(server, user, "/mcp/text") as client:
        tools = (await client.list_tools()).tools
        listing = json.dumps([[each.name, each.description, each.input_schema] for each in tools])
        print(f"Instructions and tools: {len(client.instructions + listing):,} characters, once")
        await measure("Won expert, text mode, in batches", client, in_batches, games)
        await measure("The same, with flags", client, partial(in_batches, flagging=True), games)
        await measure("Spy Alley against three bluffers, text mode", client, spy_alley, games // 4)
    async with over_http(server, user) as client:
        await measure("Won expert, plain mode, cell by cell", client, cell_by_cell, games // 8)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="won games in text mode, 8 or more")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, Server(folder) as running:
        asyncio.run(main(running, options.games))
