"""What a player's page costs with ten times the games, by the mean CPU time of a request.

Each size has a database of its own, in which two players have that many games each: half rated,
and all reviewed. The games are copies of twenty real ones. On PostgreSQL its CPU counts too.
The sizes take turns, so that the machine's changes of speed fall on all alike.
"""

import argparse
import asyncio
import ctypes
import time
from contextlib import ExitStack
from functools import partial
from statistics import fmean
from tempfile import TemporaryDirectory

import psutil

from benchmarks._crowd import player
from benchmarks.growth import filled_databases, report, wait_until_idle
from fogtable import new_match
from fogtable.service.lifecycle import take_seat
from fogtable.service.reviews import lessons_of
from fogtable.store import is_postgres
from fogtable.store.database import new_id
from fogtable.store.postgres_connect import connect
from tests.postgres import Postgres
from tests.servers import Server
from tests.stored import played

SIZES = (50, 100, 500, 1_000, 5_000, 50_000)
"""Under 50, the list of games and the plots are not yet full, and the page is that much cheaper."""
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
            at = games - left
            facts = {"public_id": new_id("g"), "seats": [take_seat(1, user)], "created_at": at}
            before = first.table._replace(**facts)
            after = last.table._replace(**facts, finished_at=at)
            yield from store.matches.add(first._replace(table=before).saved(), first.entry)
            yield from store.matches.update(
                before, last._replace(table=after).saved(), [last.entry]
            )
            yield from store.careers.add_review(after, lessons)


def cpu_clock(pid):
    """psutil counts only in hundredths of a second."""
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    return partial(time.clock_gettime, clock.value)


def cost(server, backends, path):
    clocks = [cpu_clock(pid) for pid in (server.process.pid, *backends)]
    began = sum(clock() for clock in clocks)
    server.http.get(path).raise_for_status()
    return sum(clock() for clock in clocks) - began


async def backends_of(database):
    if not is_postgres(database):
        return []
    connection = await connect(database)
    rows = await connection.fetch(
        """SELECT pid FROM pg_stat_activity WHERE datname = current_database()
        AND backend_type = 'client backend' AND pid != pg_backend_pid()"""
    )
    await connection.close()
    return [pid for (pid,) in rows]


def compare(name, databases, folder, rounds):
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder, db=database)) for database in databases]
        for server in servers:
            wait_until_idle(psutil.Process(server.process.pid))
        backends = [asyncio.run(backends_of(server.db)) for server in servers]
        for what, path in PAGES.items():
            # The first round compiles the templates.
            rows = [[*map(partial(cost, path=path), servers, backends)] for _ in range(rounds)]
            mean = dict(zip(SIZES, map(fmean, zip(*rows[1:], strict=True)), strict=True))
            for few in (size for size in SIZES if 10 * size in SIZES):
                report(name, what, mean[few], mean[10 * few], f"from {few:,} games")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    rounds = parser.parse_args().rounds
    with TemporaryDirectory(dir=".") as folder, Postgres() as postgres:
        files, urls = filled_databases(folder, postgres, statements, SIZES)
        compare("SQLite", files, folder, rounds)
        compare("PostgreSQL", urls, folder, rounds)


if __name__ == "__main__":
    main()
