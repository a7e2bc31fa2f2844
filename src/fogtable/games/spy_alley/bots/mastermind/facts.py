"""The board in numbers. Each function takes a few small integers, so training can tabulate it.

A nationality is its place in `NATIONALITIES`, and an item's type its place in a set. Items of one
set, and move cards, are bits of an integer.
"""

from collections.abc import Sequence
from functools import cache
from math import fsum, prod

from fogtable.games.spy_alley.rules import board

NATIONS = len(board.NATIONALITIES)
TYPES = board.SET_SIZE
WILD = TYPES
"""A wild card, where an item's type is expected."""
FACES = len(board.STEPS)
NOWHERE = -1
ALLEY_START = board.ALLEY.start
CONFISCATION = [space.kind for space in board.SPACES].index("confiscate_materials")
SETS = [(*board.SETS[nation], board.WILD_CARD) for nation in board.NATIONALITIES]

_WORTH_WITHOUT = (0.8, 0.8, 0.65, 0.6)
_PATIENCE = 0.9
_LAPS = 4


@cache
def embassy(nation: int) -> int:
    return board.EMBASSY[board.NATIONALITIES[nation]]


@cache
def ends(location: int, steps: int, can_pay_toll: int) -> tuple[int, int]:
    """Where a move may end. The second is `NOWHERE` except at the fork."""
    first, *second = board.route(location, steps, board.TOLL * can_pay_toll).ends
    return first, second[0] if second else NOWHERE


@cache
def resting_place(location: int) -> int:
    return board.ENTRANCE if board.SPACES[location].kind == "move_back" else location


@cache
def steps_to(start: int, location: int) -> int:
    """The roll or card that reaches it, or 0."""
    return next((steps for steps in board.STEPS if location in ends(start, steps, 1)), 0)


@cache
def price(location: int, type_: int) -> int:
    """What the bank asks, or at the confiscation space what the holder gets."""
    item = SETS[0][type_]
    if location == CONFISCATION:
        return board.CONFISCATION_PRICE[item]
    return board.BANK_PRICE.get(item, 0)


@cache
def stock(location: int, nation: int) -> int:
    sells = board.SPACES[location].sells
    return sum(1 << type_ for type_, item in enumerate(SETS[nation]) if item in sells)


@cache
def lacking(items: int, wild_cards: int) -> int:
    return max(TYPES - items.bit_count() - wild_cards, 0)


@cache
def progress(items: int, wild_cards: int) -> float:
    """From about 1/4 for nothing to 1 for a full set. Wild cards stand for the dearest items."""
    missing = [worth for type_, worth in enumerate(_WORTH_WITHOUT) if not items >> type_ & 1]
    return prod(sorted(missing)[wild_cards:], start=1.0)


@cache
def best_gain(items: int, wild_cards: int, offered: int) -> float:
    """The most progress that one of the offered items would add."""
    after = [progress(items | offered & 1 << type_, wild_cards) for type_ in range(TYPES)]
    return max(after) - progress(items, wild_cards)


@cache
def pinpoint(location: int) -> tuple[float, ...]:
    return tuple([float(each == location) for each in range(len(board.SPACES))])


def nearness(nation: int, hand: int, location: int) -> float:
    """1 on the nation's embassy, and less for each turn that the quickest way there takes."""
    return _nearness(embassy(nation), hand)[location]


@cache
def _nearness(home: int, hand: int) -> Sequence[float]:
    worth = [0.0] * len(board.SPACES)
    worth[home] = 1.0
    by_card = [
        (card, _nearness(home, hand ^ 1 << card - 1))
        for card in board.STEPS
        if hand >> card - 1 & 1
    ]
    for _ in range(_LAPS):
        for location in reversed(range(len(board.SPACES))):
            start = resting_place(location)
            ahead = [board.route(start, steps, board.TOLL).ends for steps in board.STEPS]
            rolling = fsum([max([worth[end] for end in each]) for each in ahead]) / FACES
            playing = [then[end] for card, then in by_card for end in ahead[card - 1]]
            wait = 1.0 if board.SPACES[location].kind == "take_another_turn" else _PATIENCE
            if location != home:
                worth[location] = wait * max([rolling, *playing])
    return tuple(worth)
