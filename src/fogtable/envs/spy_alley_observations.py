"""A Spy Alley view as numbers from 0 to 1, with the players in turn order from the agent's seat.

Little changes from one step to the next, so each part is packed once, as float32, and kept.
Trained policies depend on this order, so a change to it needs a new version of the environment.
"""

from array import array
from collections.abc import Container, Iterable
from functools import lru_cache
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from fogtable.envs.spy_alley_actions import ITEM_ORDER
from fogtable.games.spy_alley import model
from fogtable.games.spy_alley.board import (
    FREE_GIFTS,
    MOVE_CARDS,
    NATIONALITIES,
    SPACES,
    STEPS,
    WILD_CARD,
    Item,
)
from fogtable.games.spy_alley.memory import Dossier, Tally
from fogtable.games.spy_alley.view import View

_PHASE_ORDER = (
    model.StartOfTurn,
    model.AtFork,
    model.Buying,
    model.Confiscating,
    model.Eliminating,
    model.ChoosingIdentity,
    model.GameOver,
)
_PHASES = dict(zip(_PHASE_ORDER, map(bytes, np.eye(7, dtype=np.float32)), strict=True))
_LOCATIONS = list(map(bytes, np.eye(len(SPACES), dtype=np.float32)))

# The counts at which a number reaches 1. Money and habits can go higher, and are cut off.
_CARDS, _GIFTS, _WILD_CARDS = len(MOVE_CARDS), len(FREE_GIFTS), FREE_GIFTS.count(WILD_CARD)
_COPIES_OF_A_CARD, _MONEY, _HABITS, _TAKEOVERS = 6, 250, 10, 5

_pack_piles, _pack_counts, _pack_one = Struct("2f").pack, Struct("5f").pack, Struct("f").pack
_NO, _YES = _pack_one(0), _pack_one(1)


def observation_size(players: int) -> int:
    return 27 + 99 * players


def observation(view: View, seat: int) -> NDArray[np.float32]:
    """`seat` is needed because the view of a player who is out is a spectator's."""
    spies, phase = view.players, view.phase
    me = spies[seat - 1]
    parts = [
        _secrets(me.identity, me.move_cards, view.out_of_play),
        _PHASES[type(phase)],
        _pack_piles(view.move_pile_size / _CARDS, view.gift_pile_size / _GIFTS),
    ]
    for spy in spies[seat - 1 :] + spies[: seat - 1]:
        counts = _pack_counts(
            spy.active,
            spy.seat == phase.seat,
            spy.money / _MONEY if spy.money < _MONEY else 1,
            spy.wild_cards / _WILD_CARDS,
            spy.move_card_count / _CARDS,
        )
        parts += counts, _LOCATIONS[spy.location], _items(spy.equipment), _dossier(spy.dossier)
    return np.frombuffer(bytearray().join(parts), np.float32)


@lru_cache(maxsize=4096)
def _secrets(identity: str | None, hand: tuple[int, ...] | None, gone: frozenset[str]) -> bytes:
    cards = array("f", [(hand or ()).count(card) / _COPIES_OF_A_CARD for card in STEPS])
    return _nationalities(frozenset([identity])) + cards.tobytes() + _nationalities(gone)


@lru_cache(maxsize=256)
def _items(equipment: frozenset[Item]) -> bytes:
    return _among(ITEM_ORDER, equipment)


@lru_cache(maxsize=256)
def _dossier(dossier: Dossier) -> bytes:
    habits = dossier.habits
    tallies = habits.bought, habits.passed_up, habits.headed_for, habits.turned_away
    guesses = _nationalities(dossier.ruled_out) + _nationalities(dossier.named)
    return guesses + b"".join(map(_tally, tallies)) + _pack_one(len(dossier.takeovers) / _TAKEOVERS)


@lru_cache(maxsize=4096)
def _tally(counts: Tally) -> bytes:
    return array("f", [count / _HABITS if count < _HABITS else 1 for count in counts]).tobytes()


@lru_cache(maxsize=128)
def _nationalities(chosen: frozenset[str | None]) -> bytes:
    return _among(NATIONALITIES, chosen)


def _among(choices: Iterable[object], chosen: Container[object]) -> bytes:
    return b"".join([_YES if choice in chosen else _NO for choice in choices])
