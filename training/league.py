"""Who sits at the tables."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from fogtable.games.spy_alley.rules.board import MAX_PLAYERS, MIN_PLAYERS
from training.table import BLUFFER, COLLECTOR, DETECTIVE, MASTERMIND, NOBODY, READER, SCRIPTS

Lineup = Callable[[np.random.Generator], Sequence[int]]
"""The players at a table. The first is the one whose wins are reported."""
_OTHERS = (BLUFFER, DETECTIVE, *SCRIPTS)


def _size(random: np.random.Generator) -> int:
    return int(random.integers(MIN_PLAYERS, MAX_PLAYERS + 1))


LINEUPS: dict[str, Lineup] = {
    "reader": lambda _: (READER, *[MASTERMIND] * 3),
    "v-bluffer": lambda _: (MASTERMIND, *[BLUFFER] * 3),
    "v-detective": lambda _: (MASTERMIND, *[DETECTIVE] * 3),
    "script": lambda random: (random.choice(_OTHERS), *[MASTERMIND] * 3),
    "self": lambda random: [MASTERMIND] * _size(random),
    "mixed": lambda random: (MASTERMIND, *random.choice(_OTHERS, _size(random) - 1)),
    "v-collector": lambda _: (MASTERMIND, *[COLLECTOR] * 3),
}


def seat(
    shares: Mapping[str, float], games: int, random: np.random.Generator
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each game's lineup, its players by seat, and the seat of the first of them."""
    names = random.choice(list(shares), games, p=list(shares.values())).tolist()
    seatings, firsts = np.full((games, MAX_PLAYERS), NOBODY), np.zeros(games, int)
    for game, name in enumerate(names):
        players = LINEUPS[name](random)
        firsts[game] = random.integers(len(players))
        seatings[game, : len(players)] = np.roll(players, firsts[game])
    return names, seatings, firsts
