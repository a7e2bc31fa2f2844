"""Spy Alley's actions as numbers, with opponents counted from the agent's own seat.

Trained policies depend on this order, so a change to it needs a new version of the environment.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from fogtable.games.spy_alley.rules import actions
from fogtable.games.spy_alley.rules.actions import Action, legal_actions
from fogtable.games.spy_alley.rules.board import NATIONALITIES, SETS, STEPS, WILD_CARD
from fogtable.games.spy_alley.rules.game_board import GameOver, Phase, StartOfTurn
from fogtable.games.spy_alley.rules.state import State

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


def action_mask(state: State, seat: int) -> NDArray[np.int8]:
    players, _, _, phase = state.board
    if seat != phase.seat or isinstance(phase, GameOver):
        return _no_action(len(players)).copy()
    if isinstance(phase, StartOfTurn):
        # Only which cards are held matters, so few masks differ.
        cards, out = frozenset(players[seat - 1].move_cards), frozenset(state.memory.eliminated)
        return _turn_mask(len(players), seat, cards, out).copy()
    return _offer_mask(len(players), phase).copy()


@cache
def _no_action(players: int) -> NDArray[np.int8]:
    return np.zeros(len(numbered_actions(players, 1)), np.int8)


@lru_cache(maxsize=4096)
def _turn_mask(
    players: int, seat: int, cards: frozenset[int], out: frozenset[int]
) -> NDArray[np.int8]:
    seats = [each for each in range(1, players + 1) if each not in out]
    return _mask(players, StartOfTurn(seat), tuple(cards), seats)


@lru_cache(maxsize=4096)
def _offer_mask(players: int, phase: Phase) -> NDArray[np.int8]:
    """Every phase but the start of a turn holds its own options."""
    return _mask(players, phase, (), range(1, players + 1))


def _mask(
    players: int, phase: Phase, hand: tuple[int, ...], seats: Iterable[int]
) -> NDArray[np.int8]:
    numbers = _numbers(players, phase.seat)
    mask = bytearray(len(numbers))
    for action in legal_actions(phase, hand, {seat: seat for seat in seats}):
        mask[numbers[action]] = 1
    return np.frombuffer(mask, np.int8)


def _baskets(shelf: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for bits in range(1, 2 ** len(shelf)):
        yield tuple(sorted(item for place, item in enumerate(shelf) if bits >> place & 1))


@cache
def _numbers(players: int, seat: int) -> dict[Action, int]:
    return {action: number for number, action in enumerate(numbered_actions(players, seat))}
