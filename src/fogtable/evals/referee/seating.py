"""Who sits where, in each game of a run."""

from itertools import combinations, islice
from math import comb

from fogtable.core.chance import Chance
from fogtable.core.evaluation import Suite


def count_tables(suite: Suite, entrants: int) -> int:
    """How many different tables the entrants can form."""
    return comb(entrants, min(entrants, suite.seats))


def seating(suite: Suite, seed: str, index: int, entrants: int) -> list[int | None]:
    """Each entrant's seat in game `index`, or None for one that sits it out.

    The tables take turns. At each, every player has every seat in a round of as many games. Every
    round has a new order round the table, or one would always move just after another.
    """
    if entrants == 1:
        return [suite.seat(index)]
    sitting, table = divmod(index, count_tables(suite, entrants))
    players = next(islice(combinations(range(entrants), suite.seats), table, None))
    round_, turns = divmod(sitting, suite.seats)
    places = list(range(suite.seats))
    if round_:
        places = Chance(seed, f"seating/{round_}").shuffled(places)
    seats = {
        player: (place + turns) % suite.seats + 1
        for player, place in zip(players, places, strict=True)
    }
    return [seats.get(entrant) for entrant in range(entrants)]
