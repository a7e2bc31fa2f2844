"""Games put straight into a server's database, so that they can be many, old or the house's."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from fogtable.service.accounts.users import house_bot
from fogtable.service.tables import lifecycle
from fogtable.service.tables.request import TableRequest, lay_table
from fogtable.store import open_store
from fogtable.store.accounts import User

SOLVER = house_bot("solver")


def begun(player, time, kind="minesweeper", **terms):
    """A game's versions, of which there is one so far. The house never makes a move in it."""
    first = lay_table(User(player.slug, player.name), TableRequest(kind=kind, **terms), time)
    seats = [{**seat, "bot": "_bot-" in seat["slug"]} for seat in first.table.seats]
    return [first._replace(table=first.table._replace(seats=seats, due_at=None))]


def ended(versions, *players):
    for player in players:
        last = versions[-1]
        versions.append(lifecycle.end(last, User(player.slug, player.name), last.table.updated_at))
    return versions


def store_games(server, games):
    """Gives their paths."""

    async def write():
        store = await open_store(server.db)
        statements = []
        for versions in games:
            statements += store.matches.add(versions[0].saved(), versions[0].entry)
            for before, after in pairwise(versions):
                statements += store.matches.update(before.table, after.saved(), [after.entry])
        await store.write(*statements)
        await store.close()

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        thread.submit(asyncio.run, write()).result()
    return [f"/games/{versions[0].table.public_id}" for versions in games]
