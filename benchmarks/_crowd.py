"""A large database, quickly: copies of a few real games, laid out to be hard to filter.

There is one player for every ten games. The newest three tenths of the games are the house bot's,
a fifth are one regular's, and one in a hundred is running. All that is rare is the oldest.
The standings are made up, to spread the scores.
"""

import random
from itertools import islice

from fogtable.service import lifecycle
from fogtable.service.accounts import house_bot
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.service.ratings import interval
from fogtable.store import open_store
from fogtable.store.accounts import User
from fogtable.store.database import Statement, new_id, now
from fogtable.store.standings import Standing

BOT = house_bot("solver")
EACH_RARE_GAME = 25


def player(number):
    return User(f"u_{number:016x}", f"Player {number:05} Великий the Great")


REGULAR, OCCASIONAL = player(0), player(7)


def _samples():
    """A game of each kind and status. Seat 1 is the one to give away."""

    def begin(kind, **terms):
        return lay_table(REGULAR, TableRequest(kind=kind, **terms), now())

    def open_corner(snapshot):
        return lifecycle.act(snapshot, REGULAR, {"type": "open", "x": 0, "y": 0}, now())

    running = open_corner(begin("minesweeper"))
    duel = lifecycle.join(begin("spy_alley", config={"players": 2}), player(1), now())
    return {
        "running": running,
        "resigned": lifecycle.end(running, REGULAR, now()),
        "lost": lifecycle.forfeit(running, "timed_out", now()),
        "won": open_corner(begin("minesweeper", config={"width": 2, "height": 1, "mines": 1})),
        "waiting": begin("spy_alley"),
        "duel": duel,
        "duel won": lifecycle.end(duel, player(1), now()),
    }


def _games(count):
    """Each game's sample and player, the oldest first."""
    for sample in ("won", "lost", "waiting", "duel", "duel won"):
        yield from [(sample, REGULAR)] * EACH_RARE_GAME
    for number in range(count // 2):
        yield "running" if number % 50 == 49 else "resigned", player(number // 5)
    yield from [("resigned", REGULAR)] * (count // 5 - 5 * EACH_RARE_GAME)
    yield from [("lost", BOT)] * (count * 3 // 10)


def crowd(store, count):
    for user in [BOT, *map(player, range(count // 10))]:
        yield store.accounts.add(user)
    for number in range(count // 10):
        first = Standing("beginner", player(number).slug)
        games = 1 + number % 97
        played = first._replace(games=games, wins=random.Random(number).randint(0, games))
        yield from store.standings.update(first, played._replace(score=interval(played)[0]))
    samples = {name: (each.saved(), each.entry) for name, each in _samples().items()}
    for time, (sample, user) in enumerate(_games(count), now() - count):
        saved, entry = samples[sample]
        seats = [lifecycle.take_seat(1, user), *saved.table.seats[1:]]
        table = saved.table._replace(public_id=new_id("g"), seats=seats, created_at=time)
        yield from store.matches.add(saved._replace(table=table), entry)
    over = "UPDATE matches SET finished_at = created_at WHERE status IN ('won', 'lost', 'ended')"
    yield Statement(over, ())


async def fill(path, statements, games):
    store = await open_store(str(path))
    remaining = statements(store, games)
    while batch := list(islice(remaining, 50_000)):
        await store.write(*batch)
    await store.close()
