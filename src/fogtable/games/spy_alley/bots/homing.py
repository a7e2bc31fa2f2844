"""How a spy with a full set gets to their embassy. `bluffer` uses this, so it cannot change."""

from collections.abc import Sequence
from functools import cache

from fogtable.games.spy_alley.rules.board import ENTRANCE, SPACES, STEPS, TOLL, route

CERTAIN = 1_000_000
"""Prospects are integers, so that every machine breaks a tie in the same way."""
_PATIENCE = 93
"""What a win is worth, in percent, for each turn that it takes."""
_LAPS = 6


def prospects(embassy: int, hand: Sequence[int]) -> Sequence[int]:
    """What landing on each space is worth, if the hand is kept for the last step."""
    return _prospects(embassy, frozenset(hand))


@cache
def _prospects(embassy: int, hand: frozenset[int]) -> tuple[int, ...]:
    worth = [0] * len(SPACES)
    worth[embassy] = CERTAIN
    for _ in range(_LAPS):
        for location in reversed(range(len(SPACES))):
            kind = SPACES[location].kind
            start = ENTRANCE if kind == "move_back" else location
            ahead = [max(worth[end] for end in route(start, n, TOLL).ends) for n in STEPS]
            in_hand = any(ahead[card - 1] == CERTAIN for card in hand)
            turn = CERTAIN - 1 if in_hand else sum(ahead) // len(STEPS)
            if location != embassy:
                worth[location] = turn if kind == "take_another_turn" else turn * _PATIENCE // 100
    return tuple(worth)
