"""Games put straight into a database, so that they can be many, old or the house's."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from fogtable.core.bots import new_bot
from fogtable.core.chance import Chance, commitment
from fogtable.core.position import Position
from fogtable.service import lifecycle
from fogtable.service.accounts import house_bot
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.store import open_store
from fogtable.store.accounts import User

SOLVER = house_bot("solver")


def begun(player, time, kind="minesweeper"):
    """A game's versions, of which there is one so far. The house never makes a move in it."""
    first = lay_table(_user(player), TableRequest(kind=kind), time)
    return [first._replace(table=first.table._replace(due_at=None))]


def resigned(player, time, kind="minesweeper", after=0):
    """At a table that is not full, that is to leave it."""
    (first,) = begun(player, time, kind)
    return [first, lifecycle.end(first, _user(player), time + after)]


def played(player, time, bot, deal, **terms):
    """A whole game with a house bot's moves in every seat. It is not `seeded`, but deals alike."""
    first = lay_table(_user(player), TableRequest(**{"kind": "minesweeper", **terms}), time)
    game, config = first.position[:2]
    table = first.table._replace(seed_commitment=commitment(str(deal)))
    versions = [first._replace(table=table, position=Position.first(game, config, str(deal)))]
    movers = [new_bot(game, bot, Chance(str(deal), seat["seat"])) for seat in table.seats]
    while seat := (last := versions[-1]).table.to_move:
        versions.append(lifecycle.play(last, movers[seat - 1](last.position.state), seat, time))
    return versions


def _user(player):
    return player if isinstance(player, User) else User(player.slug, player.name)


def saving(store, games):
    """The statements that store each game's versions."""
    for versions in games:
        yield from store.matches.add(versions[0].saved(), versions[0].entry)
        for before, after in pairwise(versions):
            yield from store.matches.update(before.table, after.saved(), [after.entry])


def write_to(server, statements):
    """Commits what `statements(store)` gives to a running server's database."""

    async def write():
        store = await open_store(server.db)
        await store.write(*statements(store))
        await store.close()

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        thread.submit(asyncio.run, write()).result()


def store_games(server, games):
    """Gives their paths."""
    write_to(server, lambda store: saving(store, games))
    return [f"/games/{versions[0].table.public_id}" for versions in games]
