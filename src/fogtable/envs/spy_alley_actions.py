"""Spy Alley's actions as numbers, with opponents counted from the agent's own seat.

Trained policies depend on this order, so a change to it needs a new version of the environment.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from fogtable.games.spy_alley import actions
from fogtable.games.spy_alley.actions import Action
from fogtable.games.spy_alley.board import NATIONALITIES, SETS, STEPS, WILD_CARD
from fogtable.games.spy_alley.model import Phase, StartOfTurn
from fogtable.games.spy_alley.options import legal_actions
from fogtable.games.spy_alley.view import View

ITEM_ORDER = tuple(item for items in SETS.values() for item in items)

_PASSWORDS, *_SHELVES = zip(*SETS.values(), strict=True)
_FORK_ENDS = (*range(15, 20), *range(24, 29))


@cache
def numbered_actions(players: int, seat: int) -> tuple[Action, ...]:
    """Every action that the seat could ever take. Each basket of purchases is one of them."""
    table: list[Action] = [
        actions.RollDie(),
        actions.Pass(),
        *map(actions.UseMoveCard, STEPS),
        *map(actions.Move, _FORK_ENDS),
        *map(actions.ChooseIdentity, NATIONALITIES),
        *(actions.Buy((password,)) for password in _PASSWORDS),
        *(actions.Buy(basket) for shelf in _SHELVES for basket in _baskets(shelf)),
    ]
    for target in (*range(seat + 1, players + 1), *range(1, seat)):
        table += [actions.Accuse(target, nationality) for nationality in NATIONALITIES]
        table += [actions.Confiscate(target, item) for item in (*ITEM_ORDER, WILD_CARD)]
    return tuple(table)


def action_mask(view: View) -> NDArray[np.int8]:
    phase, spies = view.phase, view.players
    if view.seat != phase.seat:
        return np.zeros(len(numbered_actions(len(spies), 1)), np.int8)
    # Only which cards are held matters, and only at the start of a turn, so few masks differ.
    hand = spies[phase.seat - 1].move_cards if isinstance(phase, StartOfTurn) else None
    return _mask(phase, frozenset(hand or ()), tuple([spy.active for spy in spies])).copy()


@lru_cache(maxsize=4096)
def _mask(phase: Phase, cards: frozenset[int], active: tuple[bool, ...]) -> NDArray[np.int8]:
    numbers = _numbers(len(active), phase.seat)
    seats = {seat: seat for seat, playing in enumerate(active, 1) if playing}
    mask = bytearray(len(numbers))
    for action in legal_actions(phase, tuple(cards), seats):
        mask[numbers[action]] = 1
    return np.frombuffer(mask, np.int8)


def _baskets(shelf: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for bits in range(1, 2 ** len(shelf)):
        yield tuple(sorted(item for place, item in enumerate(shelf) if bits >> place & 1))


@cache
def _numbers(players: int, seat: int) -> dict[Action, int]:
    return {action: number for number, action in enumerate(numbered_actions(players, seat))}
