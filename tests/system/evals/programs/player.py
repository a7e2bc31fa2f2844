"""One player, who reads only the text: as a function, and as a command on the official client."""

import json
import os
import re
from contextlib import suppress


def moves(text):
    if text.startswith("Spy Alley"):
        for offered in re.findall(r"^- (\{.*?\})", text, re.MULTILINE):
            with suppress(ValueError):
                return [json.loads(offered)]
        return [{"player_action": "pass"}]
    rows = [row.split() for row in re.findall(r"^y=\d+ +(.*)", text, re.MULTILINE)]
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    hidden = [at for at, cell in cells.items() if cell == "#"]
    clues = [
        (int(cell), {(a, b) for a, b in hidden if abs(a - x) < 2 and abs(b - y) < 2})
        for (x, y), cell in cells.items()
        if cell.isdigit()
    ]
    mines = {at for number, near in clues if len(near) == number for at in near}
    safe = {at for number, near in clues if len(near & mines) == number for at in near - mines}
    chosen = sorted(safe) or [at for at in hidden if at not in mines][:1]
    return [{"type": "open", "x": x, "y": y} for x, y in chosen]


def play(view):
    from fogtable.evals.suites import find_suite

    found = moves(find_suite(os.environ["SUITE"]).game.text(view))
    return found if len(found) > 1 else found[0]


async def main():
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    headers = {"Authorization": f"Bearer {os.environ['FOGTABLE_TOKEN']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(os.environ["FOGTABLE_MCP_URL"], http_client=http)) as client,
    ):
        assert [tool.name for tool in (await client.list_tools()).tools] == ["look", "play"]
        result = await client.call_tool("look")
        while "Game over" not in (text := result.content[0].text):
            result = await client.call_tool("play", {"moves": moves(text)})


if __name__ == "__main__":
    import asyncio

    asyncio.run(main())
