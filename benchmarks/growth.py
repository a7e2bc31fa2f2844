"""The CPU cost of a move, the lobby and a leaderboard, with 10,000 stored games and 100,000.

The stored games are real, short and rated, by one player for every ten games. One in a hundred
is still running. On PostgreSQL the database's CPU counts too.
"""

import argparse
import asyncio
import statistics
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._load import fetch, per_cpu_second, play, tokens_for
from fogtable.service import lifecycle
from fogtable.service.ids import new_id
from fogtable.service.ratings import Result, with_result
from fogtable.service.terms import Terms, lay_table
from fogtable.store import open_store
from fogtable.store.accounts import User
from fogtable.store.database import now
from fogtable.store.standings import Standing
from fogtable.store.transfer import copy_to_postgres
from tests.postgres import Postgres
from tests.servers import Server

SIZES = (10_000, 100_000)
HTML = "Accept: text/html\r\n"


def one_players_games(store, number):
    user, matches = User(new_id("u"), f"Player {number}"), store.matches
    yield store.accounts.add(user)
    standing = first = Standing("beginner", user.slug)
    for game in range(10):
        moment = lay_table(user, Terms(kind="minesweeper", rated=True), now())
        yield from matches.add(moment.saved(), moment.entry)
        if game == number % 10 == 0:
            continue
        opened = lifecycle.act(moment, user, {"type": "open", "x": 4, "y": 4}, now())
        for after in (opened, lifecycle.end(opened, user, now())):
            yield from matches.update(moment.table, after.saved(), after.entry)
            moment = after
        standing = with_result(standing, Result(1, moment.position.outcome))
    yield store.standings.update(first, standing)


async def fill(path, games):
    store = await open_store(str(path))
    for start in range(0, games // 10, 100):
        players = range(start, start + 100)
        await asyncio.gather(*(store.write(*one_players_games(store, each)) for each in players))
    await store.close()


def compare(name, databases, database_pids, folder, seconds):
    costs = {}
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder, db=database)) for database in databases]
        tokens = [tokens_for(server) for server in servers]
        for what in ("lobby", "leaderboard", "move") * 3:
            for server, its_tokens in zip(servers, tokens, strict=True):
                load = {
                    "lobby": partial(fetch, server.port, ["/"], seconds, HTML),
                    "leaderboard": partial(
                        fetch, server.port, ["/leaderboards/beginner"], seconds, HTML
                    ),
                    "move": partial(play, [server.port], its_tokens, "expert", seconds),
                }[what]
                rate = per_cpu_second([server.process.pid, *database_pids], load)
                costs.setdefault(what, {}).setdefault(server, []).append(1e6 / rate)
    for what, by_server in costs.items():
        small, large = map(statistics.median, by_server.values())
        print(f"{name:11}{what:12}{small:7,.0f} µs {large:7,.0f} µs  ratio {large / small:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="for each load in each round")
    seconds = parser.parse_args().seconds
    with TemporaryDirectory(dir=".") as folder, Postgres() as postgres:
        files, urls = [Path(folder, f"{size}.db") for size in SIZES], []
        for file, size in zip(files, SIZES, strict=True):
            asyncio.run(fill(file, size))
            urls.append(postgres.new_database())
            asyncio.run(copy_to_postgres(file, urls[-1]))
        print(f"CPU a request with {SIZES[0]:,} and {SIZES[1]:,} games, median of 3 rounds")
        compare("SQLite", files, [], folder, seconds)
        compare("PostgreSQL", urls, [postgres.pid], folder, seconds)


if __name__ == "__main__":
    main()
