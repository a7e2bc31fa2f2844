"""The quickest way to an embassy, with every move card put to use."""

from collections.abc import Sequence
from functools import cache
from math import fsum

from fogtable.games.spy_alley.rules.board import ENTRANCE, SPACES, STEPS, TOLL, route

_PATIENCE = 0.92
"""What a win keeps of its worth for each turn that it takes."""
_LAPS = 4
ENDS = [[route(start, steps, TOLL).ends for steps in STEPS] for start in range(len(SPACES))]
"""For each space and each roll, where a player who can pay the toll may land."""


def resting_place(location: int) -> int:
    return ENTRANCE if SPACES[location].kind == "move_back" else location


def in_reach(start: int, location: int) -> bool:
    return any(location in ends for ends in ENDS[start])


@cache
def way_home(embassy: int, hand: frozenset[int]) -> Sequence[float]:
    """For each space, what landing there is worth, from 0 to 1 for the embassy itself."""
    worth = [0.0] * len(SPACES)
    worth[embassy] = 1.0
    by_card = [(card, way_home(embassy, hand - {card})) for card in hand]
    for _ in range(_LAPS):
        for location in reversed(range(len(SPACES))):
            ahead = ENDS[resting_place(location)]
            rolling = fsum([max([worth[end] for end in ends]) for ends in ahead]) / len(STEPS)
            playing = [then[end] for card, then in by_card for end in ahead[card - 1]]
            wait = 1.0 if SPACES[location].kind == "take_another_turn" else _PATIENCE
            if location != embassy:
                worth[location] = wait * max([rolling, *playing])
    return tuple(worth)
