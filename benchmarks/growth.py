"""The CPU cost of a move, the lobby, a leaderboard and a rank, with 10,000 games and 100,000.

The stored games are real, short and rated, by one player for every ten games. One in a hundred
is still running. Their standings are made up, to spread the scores. On PostgreSQL the database's
CPU counts too.
"""

import argparse
import asyncio
import random
import statistics
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._load import fetch, per_cpu_second, play, tokens_for
from fogtable.service.ids import new_id
from fogtable.service.ratings.scores import with_running
from fogtable.service.tables import lifecycle
from fogtable.service.tables.request import TableRequest, lay_table
from fogtable.store import open_store
from fogtable.store.accounts import User
from fogtable.store.database import now
from fogtable.store.postgres_connect import connect
from fogtable.store.standings import Standing
from fogtable.store.transfer import copy_to_postgres
from tests.postgres import Postgres
from tests.servers import Server

SIZES = (10_000, 100_000)
HTML = "Accept: text/html\r\n"
JSON = "Accept: application/json\r\n"


def one_players_games(store, number):
    user, matches = User(new_id("u"), f"Player {number}"), store.matches
    yield store.accounts.add(user)
    for game in range(10):
        snapshot = lay_table(user, TableRequest(kind="minesweeper", rated=True), now())
        yield from matches.add(snapshot.saved(), snapshot.entry)
        if game == number % 10 == 0:
            continue
        opened = lifecycle.act(snapshot, user, {"type": "open", "x": 4, "y": 4}, now())
        for after in (opened, lifecycle.end(opened, user, now())):
            yield from matches.update(snapshot.table, after.saved(), [after.entry])
            snapshot = after
    first, games = Standing("beginner", user.slug), 1 + number % 97
    standing = first._replace(games=games, wins=random.Random(number).randint(0, games))
    yield from store.standings.update(first, with_running(standing, 0))


async def fill(path, games):
    store = await open_store(str(path))
    for start in range(0, games // 10, 100):
        players = range(start, start + 100)
        await asyncio.gather(*(store.write(*one_players_games(store, each)) for each in players))
    await store.close()


def rebuilt_lobby(server):
    """The lobby is cached for half a second, so this is the wall time of one after a pause."""
    time.sleep(0.55)
    return server.http.get("/").raise_for_status().elapsed.total_seconds()


def profiles(server):
    """The paths of players from all over the leaderboard."""
    pages = (
        server.http.get(f"/leaderboards/beginner?limit=1&cursor={place}").json()["entries"]
        for place in range(0, SIZES[1] // 10, SIZES[1] // 1000)
    )
    return [f"/users/{entry['slug']}" for page in pages for entry in page]


def compare(name, databases, database_pids, folder, rounds):
    def cpu(server, load, *arguments):
        return 1 / per_cpu_second([server.process.pid, *database_pids], partial(load, *arguments))

    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder, db=database)) for database in databases]
        tokens = {server: tokens_for(server) for server in servers}
        players = {server: profiles(server) for server in servers}
        costs = {
            "lobby, rebuilt": rebuilt_lobby,
            "lobby, cached": lambda at: cpu(at, fetch, at.port, ["/"], 0.5, HTML),
            "leaderboard": lambda at: cpu(
                at, fetch, at.port, ["/leaderboards/beginner"], 0.5, HTML
            ),
            "rank": lambda at: cpu(at, fetch, at.port, players[at], 0.5, JSON),
            "move": lambda at: cpu(at, play, [at.port], tokens[at], "expert", 0.5),
        }
        for what, cost in costs.items():
            pairs = [[1e6 * cost(server) for server in servers] for _ in range(rounds)]
            small, large = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name:11}{what:15}{small:7,.0f} µs {large:7,.0f} µs  ratio {large / small:.2f}")


async def settle(url):
    """Does now what PostgreSQL would otherwise do in the background during the measurement."""
    connection = await connect(url)
    await connection.execute("VACUUM")
    await connection.execute("CHECKPOINT")
    await connection.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with TemporaryDirectory(dir=".") as folder, Postgres() as postgres:
        files, urls = [Path(folder, f"{size}.db") for size in SIZES], []
        for file, size in zip(files, SIZES, strict=True):
            asyncio.run(fill(file, size))
            urls.append(postgres.new_database())
            asyncio.run(copy_to_postgres(file, urls[-1]))
            asyncio.run(settle(urls[-1]))
        print(f"A request with {SIZES[0]:,} and {SIZES[1]:,} games, median of {rounds} rounds")
        compare("SQLite", files, [], folder, rounds)
        compare("PostgreSQL", urls, [postgres.pid], folder, rounds)


if __name__ == "__main__":
    main()
