"""What requests cost with 10,000 stored games and with 100,000, and a player for every ten.

First every combination of filters and a range of searches, by the query's least CPU time.
Then whole requests, by their median. On PostgreSQL the database's CPU counts too.
"""

import argparse
import asyncio
import ctypes
import statistics
import time
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks._crowd import BOT, OCCASIONAL, REGULAR, crowd, fill, player
from benchmarks._load import fetch, per_cpu_second, play, tokens_for
from fogtable.service.accounts import Directory
from fogtable.service.lists import PAGE_SIZE, STATUSES, Lists, read_filter
from fogtable.store import is_postgres, open_store
from fogtable.store.lists import Filter
from fogtable.store.postgres_connect import connect
from fogtable.store.transfer import copy_to_postgres
from tests.postgres import Postgres
from tests.servers import Server, eventually

SIZES = (10_000, 100_000)
HTML = "Accept: text/html\r\n"
JSON = "Accept: application/json\r\n"
PAGES = {
    "lobby, cached": "/",
    "leaderboard": "/leaderboards/beginner",
    "search": "/users?name=GREAT",
    "results": "/games?status=finished",
    "filtered games": f"/games?player={REGULAR.slug}&status=finished&bots=false",
}
SEARCHES = ["", "player", "LAY", "e", "вЕЛИК", "00777", "player 00777 в", "zebra", "player 0x"]
"""Everybody, from the start of their name, within it or many times over; one player; nobody."""

_WARM_UP = 6
"""PostgreSQL settles on a plan at a statement's sixth use."""


def filters(store, size):
    lists = Lists(store)
    for kind, status, user, bots in product(
        ["", "minesweeper", "spy_alley"],
        ["", "wins", *STATUSES],
        [None, REGULAR, OCCASIONAL, BOT],
        [True, False],
    ):
        if user or status != "wins":
            wanted = read_filter(kind, status.replace("wins", ""), user, bots)
            wanted = wanted._replace(wins=status == "wins")
            label = f"kind={kind} status={status} player={user and user.slug} bots={bots}"
            yield label, partial(lists.games, wanted)
            yield f"{label}, from the oldest", partial(lists.newer_games, wanted, "0-g_0")
    for kind, bots in product([None, "minesweeper", "spy_alley"], [True, False]):
        wanted, label = Filter(kind, bots=bots, results=True), f"results kind={kind} bots={bots}"
        yield label, partial(lists.games, wanted)
        yield f"{label}, from the oldest", partial(lists.newer_games, wanted, "0-g_0")


def searches(store, size):
    directory = Directory(store)
    for part in SEARCHES:
        yield repr(part), partial(directory.search, part, "", PAGE_SIZE)
    yield "'e', last page", partial(directory.search, "e", player(size // 10 - 9).slug, PAGE_SIZE)
    slugs = [player(number).slug for number in range(PAGE_SIZE)]
    yield "namesakes", partial(directory.namesakes, slugs)


async def cpu_clock(store, database):
    """This process's CPU time and its PostgreSQL backend's. psutil counts only in hundredths."""
    if not is_postgres(database):
        return time.process_time
    ((backend,),) = await store.database.fetch("SELECT pg_backend_pid()")
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(backend, ctypes.byref(clock))
    return lambda: time.process_time() + time.clock_gettime(clock.value)


async def best_times(pair, clocks, rounds):
    async def seconds(query, clock):
        began = clock()
        await query()
        return clock() - began

    times = [[await each for each in map(seconds, pair, clocks)] for _ in range(_WARM_UP + rounds)]
    return tuple(map(min, zip(*times[_WARM_UP:], strict=True)))


async def compare_queries(name, databases, rounds):
    def ratio(label):
        small, large = times[label]
        return large / small

    stores = [await open_store(database) for database in databases]
    clocks = [await each for each in map(cpu_clock, stores, databases)]
    for queries in (filters, searches):
        few, many = map(dict, map(queries, stores, SIZES))
        pairs = {label: (few[label], many[label]) for label in few}
        times = {label: await best_times(pair, clocks, rounds) for label, pair in pairs.items()}
        # The worst of hundreds is mostly noise, so a query counts as that only after a longer look.
        checked = set()
        while (worst := max(times, key=ratio)) not in checked:
            times[worst] = await best_times(pairs[worst], clocks, 10 * rounds)
            checked.add(worst)
        report(name, f"worst of {len(times)} {queries.__name__}", *times[worst], worst)
    for store in stores:
        await store.close()


def report(name, what, small, large, note=""):
    costs = f"{1e6 * small:7,.0f} µs {1e6 * large:7,.0f} µs"
    print(f"{name:11}{what:22}{costs}  ratio {large / small:.2f}  {note}", flush=True)


def wait_until_idle(process):
    eventually(lambda: process.cpu_percent(interval=1) < 10, seconds=300)


def rebuilt_lobby(server):
    """The lobby is cached for half a second, so this is the wall time of one after a pause."""
    time.sleep(0.55)
    return server.http.get("/").raise_for_status().elapsed.total_seconds()


def compare_requests(name, databases, database_pids, folder, rounds):
    def cpu(server, load, *arguments):
        return 1 / per_cpu_second([server.process.pid, *database_pids], partial(load, *arguments))

    def page(path, server):
        return cpu(server, fetch, server.port, [path], 0.5, HTML)

    profiles = [f"/users/{player(number).slug}" for number in range(100)]
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder, db=database)) for database in databases]
        for server in servers:  # a node begins by reading all of a SQLite file, for damage
            wait_until_idle(psutil.Process(server.process.pid))
        tokens = {server: tokens_for(server) for server in servers}
        costs = {
            "lobby, rebuilt": rebuilt_lobby,
            **{what: partial(page, path) for what, path in PAGES.items()},
            "rank": lambda at: cpu(at, fetch, at.port, profiles, 0.5, JSON),
            "move": lambda at: cpu(at, play, [at.port], tokens[at], "expert", 0.5),
        }
        for what, cost in costs.items():
            pairs = [[cost(server) for server in servers] for _ in range(rounds)]
            report(name, what, *map(statistics.median, zip(*pairs, strict=True)))


async def settle(url):
    """Does now what PostgreSQL would otherwise do in the background during the measurement."""
    connection = await connect(url)
    await connection.execute("VACUUM")
    await connection.execute("CHECKPOINT")
    await connection.close()


def filled_databases(folder, postgres, statements, sizes):
    """For each size, a SQLite file with `statements(store, size)`, and its copy's address."""
    files, urls = [Path(folder, f"{size}.db") for size in sizes], []
    for file, size in zip(files, sizes, strict=True):
        asyncio.run(fill(file, statements, size))
        urls.append(postgres.new_database())
        asyncio.run(copy_to_postgres(file, urls[-1]))
        asyncio.run(settle(urls[-1]))
    return files, urls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with TemporaryDirectory(dir=".") as folder, Postgres() as postgres:
        files, urls = filled_databases(folder, postgres, crowd, SIZES)
        print(f"With {SIZES[0]:,} and {SIZES[1]:,} games, {rounds} rounds")
        asyncio.run(compare_queries("SQLite", list(map(str, files)), rounds))
        asyncio.run(compare_queries("PostgreSQL", urls, rounds))
        compare_requests("SQLite", files, [], folder, rounds)
        compare_requests("PostgreSQL", urls, [postgres.pid], folder, rounds)


if __name__ == "__main__":
    main()
