"""What `fogtable eval` itself spends on the games of a command, apart from the agent's process."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

MEASURED = """
import resource, sys
from fogtable.cli import main
try:
    main()
finally:
    own = resource.getrusage(resource.RUSAGE_SELF)
    print(own.ru_utime + own.ru_stime, own.ru_maxrss / 1024)
"""


def next_cell(text: str) -> tuple[int, int]:
    """One that a single number shows to be safe, if there is any."""
    rows = [row.split() for row in re.findall(r"^y=\d+ +(.*)", text, re.MULTILINE)]
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    hidden = {at for at, cell in cells.items() if cell == "#"}
    clues = [
        (int(cell), {(a, b) for a, b in hidden if abs(a - x) < 2 and abs(b - y) < 2})
        for (x, y), cell in cells.items()
        if cell.isdigit()
    ]
    mines = {at for number, near in clues if len(near) == number for at in near}
    safe = {at for number, near in clues if len(near & mines) == number for at in near - mines}
    return min(safe or hidden - mines)


def play() -> None:
    """The agent. It shakes hands as a host does, and sends one move a call, which costs us most."""
    url = urlsplit(os.environ["FOGTABLE_MCP_URL"])
    connection = HTTPConnection(url.netloc)
    headers = {
        "Authorization": f"Bearer {os.environ['FOGTABLE_TOKEN']}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }

    def ask(method: str, **params: object) -> dict:
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        connection.request("POST", url.path, json.dumps(body).encode(), headers)
        return json.load(connection.getresponse())["result"]

    client = {"name": "benchmark", "version": "1"}
    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    ask("tools/list")
    result = ask("tools/call", name="look")
    while "Game over" not in (text := result["content"][0]["text"]):
        x, y = next_cell(text)
        moves = [{"type": "open", "x": x, "y": y}]
        result = ask("tools/call", name="play", arguments={"moves": moves})


def measure(games: int) -> tuple[float, float, int]:
    """CPU seconds, peak MiB and calls of `play`, with the baseline, the grades and the reports."""
    agent = "command:" + shlex.join([sys.executable, "-S", __file__, "--play"])
    with tempfile.TemporaryDirectory() as out:
        options = ["eval", "--json", "--agent", agent, "--games", str(games), "--out", out]
        command = [sys.executable, "-c", MEASURED, *options]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    summary, _, usage = done.stdout.strip().rpartition("\n")
    seconds, peak = map(float, usage.split())
    return seconds, peak, json.loads(summary)["calls"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="of the longer run")
    most = parser.parse_args().games
    (few, small, _), (many, large, calls) = measure(most // 10), measure(most)
    print(f"{most // 10:>6,} games: {few:.1f} CPU seconds, {small:.1f} MiB")
    print(f"{most:>6,} games: {many:.1f} CPU seconds, {large:.1f} MiB")
    each = (many - few) / (most - most // 10)
    print(f"Each further game of {calls / most:.1f} calls took {1000 * each:.0f} ms of CPU.")


if __name__ == "__main__":
    play() if sys.argv[1:] == ["--play"] else main()
