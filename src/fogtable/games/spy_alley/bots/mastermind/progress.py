"""How near a player is to a set."""

from collections.abc import Mapping
from functools import lru_cache
from math import prod

from fogtable.games.spy_alley.bots.mastermind.tastes import TASTES, Tastes
from fogtable.games.spy_alley.rules.board import SETS, WILD_CARD, Item, Nationality
from fogtable.games.spy_alley.views.view import Spy

Holding = tuple[Nationality, frozenset[Item], int, tuple[float, ...]]
"""A set, the items of it that a player holds, their wild cards, and `Tastes.discounts`."""


def holding(spy: Spy, nation: Nationality, tastes: Tastes) -> Holding:
    return nation, spy.equipment.intersection(SETS[nation]), spy.wild_cards, tastes.discounts


def progress(spy: Spy, nation: Nationality, tastes: Tastes = TASTES) -> float:
    """The part of a full set's worth that a player has. Each item adds more than the last."""
    return _progress(*holding(spy, nation, tastes))


@lru_cache(maxsize=1024)
def gains(holding: Holding) -> Mapping[Item, float]:
    """The progress that each missing item, or a wild card, would add."""
    nation, held, wild_cards, discounts = holding
    after = {item: (held | {item}, wild_cards) for item in SETS[nation] if item not in held}
    after[WILD_CARD] = held, wild_cards + 1
    now = _progress(*holding)
    return {item: _progress(nation, *then, discounts) - now for item, then in after.items()}


@lru_cache(maxsize=1024)
def losses(holding: Holding) -> Mapping[Item, float]:
    """The progress that would go with each item that is held, or with a wild card."""
    nation, held, wild_cards, discounts = holding
    after = {item: (held - {item}, wild_cards) for item in held}
    after[WILD_CARD] = held, max(wild_cards - 1, 0)
    now = _progress(*holding)
    return {item: now - _progress(nation, *then, discounts) for item, then in after.items()}


@lru_cache(maxsize=1024)
def _progress(
    nation: Nationality, held: frozenset[Item], wild_cards: int, discounts: tuple[float, ...]
) -> float:
    paired = zip(SETS[nation], discounts, strict=True)
    hardest_first = sorted([discount for item, discount in paired if item not in held])
    return prod(hardest_first[wild_cards:])
