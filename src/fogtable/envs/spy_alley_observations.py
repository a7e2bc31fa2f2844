"""What a seat knows, as numbers from 0 to 1, with the players in turn order from that seat.

Little changes from one step to the next, so each part is packed once, as float32, and kept.
A step takes twice as long with a plain list of numbers, and 1.4 times with cached arrays.
Trained policies depend on this order, so a change to it needs a new version of the environment.
"""

from array import array
from collections.abc import Container, Iterable
from functools import lru_cache
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from fogtable.envs.spy_alley_actions import ITEM_ORDER
from fogtable.games.spy_alley.rules import game_board
from fogtable.games.spy_alley.rules.board import (
    FREE_GIFTS,
    MOVE_CARDS,
    NATIONALITIES,
    SPACES,
    STEPS,
    WILD_CARD,
    Item,
)
from fogtable.games.spy_alley.rules.game_board import GameOver, Operative
from fogtable.games.spy_alley.rules.memory import Dossier, Habits, Tally
from fogtable.games.spy_alley.rules.state import State

_PHASE_ORDER = (
    game_board.StartOfTurn,
    game_board.AtFork,
    game_board.Buying,
    game_board.Confiscating,
    game_board.Eliminating,
    game_board.ChoosingIdentity,
    game_board.GameOver,
)
_PHASES = dict(zip(_PHASE_ORDER, map(bytes, np.eye(7, dtype=np.float32)), strict=True))
_LOCATIONS = list(map(bytes, np.eye(len(SPACES), dtype=np.float32)))

# The counts at which a number reaches 1. Money and habits can go higher, and are cut off.
_CARDS, _GIFTS, _WILD_CARDS = len(MOVE_CARDS), len(FREE_GIFTS), FREE_GIFTS.count(WILD_CARD)
_COPIES_OF_A_CARD, _MONEY, _HABITS, _TAKEOVERS = 6, 250, 10, 5

_OWN_SIZE, _PLAYER_SIZE, _TO_MOVE = 27, 99, 1

_pack_piles, _pack_counts, _pack_one = Struct("2f").pack, Struct("5f").pack, Struct("f").pack
_NO, _YES = _pack_one(0), _pack_one(1)
_FLOAT = np.dtype(np.float32)


def observation_size(players: int) -> int:
    return _OWN_SIZE + _PLAYER_SIZE * players


class Observer:
    """Observes one table. It reads the state, as making a `View` would take longer than the rest.

    Only `_secrets` may read what is hidden. What it packs of each player is public, and is packed
    again only when that player changes.
    """

    def __init__(self, players: int) -> None:
        self._state: State | None = None
        self._players: list[Operative | None] = [None] * players
        self._dossiers: list[Dossier | None] = [None] * players
        self._parts = [b""] * (2 * players)  # each seat's player, then its dossier
        self._table = b""

    def observe(self, state: State, seat: int) -> NDArray[np.float32]:
        if state is not self._state:
            self._catch_up(state)
        parts, own = self._parts, 2 * (seat - 1)
        packed = bytearray().join([_secrets(state, seat), self._table, *parts[own:], *parts[:own]])
        mover = (state.board.phase.seat - seat) % len(self._players)
        numbers = np.frombuffer(packed, _FLOAT)
        numbers[_OWN_SIZE + _PLAYER_SIZE * mover + _TO_MOVE] = 1.0
        return numbers

    def _catch_up(self, state: State) -> None:
        players, move_pile, gift_pile, phase = state.board
        for place, dossier in enumerate(state.memory.dossiers):
            if (player := players[place]) is not self._players[place]:
                self._players[place], self._parts[2 * place] = player, _player(player)
            if dossier is not self._dossiers[place]:
                self._dossiers[place], self._parts[2 * place + 1] = dossier, _dossier(dossier)
        piles = _pack_piles(len(move_pile) / _CARDS, len(gift_pile) / _GIFTS)
        self._state, self._table = state, _PHASES[type(phase)] + piles


def _secrets(state: State, seat: int) -> bytes:
    """A player who is out knows what a spectator does: nothing, until the game is over."""
    players = state.board.players
    me = players[seat - 1]
    if not me.active:
        return _own(me.identity if isinstance(state.board.phase, GameOver) else None, ())
    takeovers = state.memory.dossiers[seat - 1].takeovers
    if not takeovers:
        return _own(me.identity, me.move_cards)
    gone = frozenset([players[loser - 1].identity for loser, _ in takeovers])
    return _own(me.identity, me.move_cards, gone)


@lru_cache(maxsize=4096)
def _own(identity: str | None, hand: tuple[int, ...], gone: frozenset[str] = frozenset()) -> bytes:
    cards = array("f", [hand.count(card) / _COPIES_OF_A_CARD for card in STEPS])
    return _nationalities(frozenset([identity])) + cards.tobytes() + _nationalities(gone)


def _player(player: Operative) -> bytes:
    _, _, _, money, location, hand, equipment, wild_cards, active = player
    wealth = money / _MONEY if money < _MONEY else 1
    counts = _pack_counts(active, False, wealth, wild_cards / _WILD_CARDS, len(hand) / _CARDS)
    return counts + _LOCATIONS[location] + _items(equipment)


@lru_cache(maxsize=256)
def _items(equipment: frozenset[Item]) -> bytes:
    return _among(ITEM_ORDER, equipment)


def _dossier(dossier: Dossier) -> bytes:
    habits, named, _, ruled_out, takeovers = dossier
    guesses = _nationalities(ruled_out) + _nationalities(named)
    return guesses + _habits(habits) + _pack_one(len(takeovers) / _TAKEOVERS)


@lru_cache(maxsize=64)
def _habits(habits: Habits) -> bytes:
    tallies = habits.bought, habits.passed_up, habits.headed_for, habits.turned_away
    return b"".join(map(_tally, tallies))


@lru_cache(maxsize=4096)
def _tally(counts: Tally) -> bytes:
    return array("f", [count / _HABITS if count < _HABITS else 1 for count in counts]).tobytes()


@lru_cache(maxsize=128)
def _nationalities(chosen: frozenset[str | None]) -> bytes:
    return _among(NATIONALITIES, chosen)


def _among(choices: Iterable[object], chosen: Container[object]) -> bytes:
    return b"".join([_YES if choice in chosen else _NO for choice in choices])
