"""A host as Claude Code and Codex are, and a player that knows only what the host shows it."""

import json
import re
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from fogtable.games.minesweeper.bots.guess import best_guess
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.view import View
from tests.servers import COMMAND, PLAIN_HTTP, environment


@asynccontextmanager
async def over_http(server, user=None, path="/mcp", **options):
    headers = {"Authorization": f"Bearer {user['token']}"} if user else {}
    async with (
        httpx2.AsyncClient(headers=headers, **PLAIN_HTTP) as http,
        Client(streamable_http_client(server.url + path, http_client=http), **options) as client,
    ):
        yield client


def over_stdio(*options, command=(*COMMAND, "mcp"), **env):
    program, *arguments = *command, *options
    return Client(StdioServerParameters(command=program, args=arguments, env=environment(**env)))


@asynccontextmanager
async def text_host(server, user=None):
    async with over_http(server, user or server.add_user(), "/mcp/text") as client:
        yield Host(client)


class Host:
    """Shows its model a result's structured content if there is any, and else its text."""

    def __init__(self, client):
        self.client = client
        self.calls = []
        self.characters = 0
        """Of every call's arguments and result: what they add to the model's context."""

    async def __call__(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        if result.structured_content is None:
            shown = "\n".join(block.text for block in result.content)
        else:
            shown = json.dumps(result.structured_content, separators=(",", ":"))
        assert result.is_error == fails, shown
        self.calls.append(tool)
        self.characters += len(tool) + len(json.dumps(arguments)) + len(shown)
        return shown


def link_in(shown):
    return re.search(r"http://\S+", shown)[0]


def game_in(shown):
    return {"public_id": re.search(r"g_[0-9a-f]+", shown)[0]}


def board_in(shown):
    rows = [re.sub("[ |]", "", row) for row in re.findall(r"^y=\d+(.*)", shown, re.MULTILINE)]
    return View(len(rows[0]), len(rows), int(re.search(r"Mines: (\d+)", shown)[1]), "".join(rows))


def next_cells(view):
    """Every cell that is certainly safe, or else one guess."""
    if set(view.cells) == {"#"}:
        return [{"x": 3, "y": 3}]
    odds = exact_odds(view)
    cells = odds.safe_cells() or [best_guess(odds)]
    return [{"x": cell % view.width, "y": cell // view.width} for cell in cells[:200]]


def new_flags(view):
    """Every mine that is certain and has no flag yet."""
    chances = exact_odds(view).probabilities()
    mines = [cell for cell, chance in enumerate(chances) if chance == 1 and view.cells[cell] == "#"]
    return [{"x": cell % view.width, "y": cell // view.width} for cell in mines]


async def play_minesweeper(host, shown, flagging=False):
    game = game_in(shown)
    while "Game over" not in shown:
        view = board_in(shown)
        flags = {"flags": new_flags(view)} if flagging else {}
        shown = await host("game_open_cells", **game, cells=next_cells(view), **flags)
    return shown


async def play_spy_alley(host, shown, patience=1000):
    """Sends the first ready-made action each turn, and accuses once out of patience."""
    game = game_in(shown)
    while "Game over" not in shown:
        if "Not yet" in shown:
            shown = await host("game_wait", **game)
            continue
        accuse = host.calls.count("game_act") >= patience
        shown = await host("game_act", **game, action=spy_action(shown, accuse))
    return shown


def spy_action(shown, accuse=False):
    quoted = {"last_action_id": int(re.search(r'"last_action_id": (\d+)', shown)[1])}
    if accuse and (suspect := re.search(r'SEAT is (\d).*NAME is "(\w+)"', shown)):
        guess = {"target_player_id": int(suspect[1]), "nationality": suspect[2]}
        return {"player_action": "make_accusation", **guess, **quoted}
    offers = re.findall(r"^- (\{.*?\})", shown, re.MULTILINE)
    ready = next(offer for offer in offers if not re.search("ITEM|SEAT", offer))
    return {**json.loads(ready), **quoted}
