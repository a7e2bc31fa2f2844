"""What a player's page costs with ten times the games, by the server's CPU time for one request.

Each size has a database of its own, in which two players have that many games each: half rated,
and all reviewed. The games are copies of twenty real ones. On PostgreSQL its CPU counts too.
"""

import argparse
import asyncio
import statistics
from contextlib import ExitStack
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks._crowd import player
from benchmarks._load import fetch, per_cpu_second
from benchmarks.growth import HTML, report, settle, wait_until_idle
from fogtable import new_match
from fogtable.service.lifecycle import take_seat
from fogtable.service.reviews import lessons_of
from fogtable.store import open_store
from fogtable.store.database import new_id
from fogtable.store.transfer import copy_to_postgres
from tests.postgres import Postgres
from tests.servers import Server
from tests.stored import played

SIZES = (50, 500, 5_000, 50_000)
PLAYERS = (player(0), player(1))
PAGES = {
    "alone": f"/users/{PLAYERS[0].slug}",
    "beside another": f"/users/{PLAYERS[0].slug}?beside={PLAYERS[1].slug}",
}


def sample(number):
    """A game's first version and its last, and its lessons."""
    bot = "random" if number % 3 else "safest"
    first, *rest = played(PLAYERS[0], 1, bot, number, rated=number % 2 == 1)
    match = new_match("minesweeper", first.table.config, number)
    for version in rest:
        match.act(version.entry.move["action"])
    return first, rest[-1], lessons_of(match)


def statements(store, games):
    samples = [sample(number) for number in range(20)]
    for user in PLAYERS:
        yield store.accounts.add(user)
        for left in reversed(range(games)):  # so that every size ends on the same games
            first, last, lessons = samples[left % len(samples)]
            time = games - left
            facts = {"public_id": new_id("g"), "seats": [take_seat(1, user)], "created_at": time}
            before = first.table._replace(**facts)
            after = last.table._replace(**facts, finished_at=time)
            yield from store.matches.add(first._replace(table=before).saved(), first.entry)
            yield from store.matches.update(
                before, last._replace(table=after).saved(), [last.entry]
            )
            yield from store.careers.add_review(after, lessons)


async def fill(path, games):
    store = await open_store(str(path))
    remaining = statements(store, games)
    while batch := list(islice(remaining, 50_000)):
        await store.write(*batch)
    await store.close()


def compare(name, databases, database_pids, folder, rounds):
    def cost(server, path):
        load = partial(fetch, server.port, [path], 0.5, HTML)
        return 1 / per_cpu_second([server.process.pid, *database_pids], load)

    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder, db=database)) for database in databases]
        for server in servers:
            wait_until_idle(psutil.Process(server.process.pid))
        for what, path in PAGES.items():
            # The first round warms up.
            _, *rows = ([cost(server, path) for server in servers] for _ in range(1 + rounds))
            costs = map(statistics.median, zip(*rows, strict=True))
            for pair, (few, many) in zip(pairwise(costs), pairwise(SIZES), strict=True):
                report(name, what, *pair, f"{few:,} games against {many:,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with TemporaryDirectory(dir=".") as folder, Postgres() as postgres:
        files, urls = [Path(folder, f"{size}.db") for size in SIZES], []
        for file, size in zip(files, SIZES, strict=True):
            asyncio.run(fill(file, size))
            urls.append(postgres.new_database())
            asyncio.run(copy_to_postgres(file, urls[-1]))
            asyncio.run(settle(urls[-1]))
        compare("SQLite", files, [], folder, rounds)
        compare("PostgreSQL", urls, [postgres.pid], folder, rounds)


if __name__ == "__main__":
    main()
