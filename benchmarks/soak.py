"""The server's memory, workers included, through minutes of mixed load with the demo running."""

import argparse
import time
from tempfile import TemporaryDirectory

from benchmarks._load import fetch, megabytes, play, tokens_for
from tests.servers import Server


def one_round(server, tokens, player):
    """Moves with idempotency keys, then pages, lists, odds, streams, reviews and MCP."""
    requests = len(play([server.port], tokens, "beginner", 4, keys=True))
    games = server.http.get("/games?status=won").json()["games"]
    paths = [f"/games/{game['public_id']}" for game in games]
    requests += len(fetch(server.port, ["/", "/games", "/leaderboards/expert", *paths], 1))
    start = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "user_start"}}
    for path in paths:
        for route in ("review", "odds?version=2", "record"):
            server.http.get(f"{path}/{route}").raise_for_status()
        with server.http.stream("GET", f"{path}/events") as stream:
            next(line for line in stream.iter_lines() if line.startswith("data"))
        player.post("/mcp", json=start).raise_for_status()
    return requests + 5 * len(paths)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=5)
    minutes = parser.parse_args().minutes
    with TemporaryDirectory(dir=".") as folder, Server(folder, "--demo") as server:
        tokens, player = tokens_for(server), server.player()
        began, requests, sizes = time.monotonic(), 0, []
        for minute in range(1, minutes + 1):
            while time.monotonic() < began + 60 * minute:
                requests += one_round(server, tokens, player)
            sizes.append(megabytes(server.process.pid))
            print(f"minute {minute}: {requests:10,} requests, {sizes[-1]:.0f} MB", flush=True)
    print(f"The last minute against the first: {sizes[-1] / sizes[0]:.2f}")


if __name__ == "__main__":
    main()
