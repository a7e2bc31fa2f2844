"""A game in progress: the players, the two piles, and whose decision it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.rules.board import (
    FREE_GIFTS,
    MAX_PLAYERS,
    MONEY_PER_PLAYER,
    MOVE_CARDS,
    NATIONALITIES,
    START,
    Item,
    Nationality,
)

Victory = Literal["by_embassy", "by_elimination"]


class Operative(NamedTuple):
    """A player, secrets and all. A view shows one as a `Spy`."""

    id: int
    seat: int
    identity: Nationality
    money: int
    location: int = START
    move_cards: tuple[int, ...] = ()
    """Sorted."""
    equipment: frozenset[Item] = frozenset()
    wild_cards: int = 0
    active: bool = True

    def posing_as(self, identity: Nationality) -> "Operative":
        id, seat, _, money, location, hand, held, wild_cards, active = self
        return Operative(id, seat, identity, money, location, hand, held, wild_cards, active)

    def changed(
        self,
        *,
        gain: int = 0,
        location: int | None = None,
        move_cards: tuple[int, ...] | None = None,
        equipment: frozenset[Item] | None = None,
    ) -> "Operative":
        """What most actions do to a player, at half the cost of `_replace`."""
        id, seat, identity, money, was_at, hand, held, wild_cards, active = self
        location = was_at if location is None else location
        hand = hand if move_cards is None else move_cards
        held = held if equipment is None else equipment
        money += gain
        return Operative(id, seat, identity, money, location, hand, held, wild_cards, active)


@dataclass(frozen=True, slots=True)
class StartOfTurn:
    seat: int


@dataclass(frozen=True, slots=True)
class AtFork:
    seat: int
    options: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Buying:
    seat: int
    options: tuple[Item, ...]
    limit: int


@dataclass(frozen=True, slots=True)
class Confiscating:
    seat: int
    targets: tuple[tuple[int, tuple[Item, ...]], ...]
    """Each seat, with what may be taken from it."""


@dataclass(frozen=True, slots=True)
class Eliminating:
    seat: int
    targets: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class ChoosingIdentity:
    seat: int
    options: tuple[Nationality, ...]
    """The survivor's identity, then the eliminated player's. Empty in everyone else's view."""
    parent: StartOfTurn | Eliminating


@dataclass(frozen=True, slots=True)
class GameOver:
    seat: int
    reason: Victory


Phase = StartOfTurn | AtFork | Buying | Confiscating | Eliminating | ChoosingIdentity | GameOver
"""The `game_state` of the JSON board. Its seat is the one to move, or the winner."""


class GameBoard(NamedTuple):
    players: tuple[Operative, ...]
    """In seat order."""
    move_pile: tuple[int, ...]
    gift_pile: tuple[Item, ...]
    phase: Phase

    @property
    def actor(self) -> Operative:
        return self.at(self.phase.seat)

    @property
    def active_ids(self) -> dict[int, int]:
        """The id of each player who is still in, by seat."""
        return {player.seat: player.id for player in self.players if player.active}

    def at(self, seat: int) -> Operative:
        for player in self.players:
            if player.seat == seat:
                return player
        raise LookupError(f"nobody sits at seat {seat}")

    def opponents(self, seat: int) -> list[Operative]:
        return [player for player in self.players if player.active and player.seat != seat]

    def with_player(self, changed: Operative, phase: Phase | None = None) -> "GameBoard":
        return self.with_players((changed,), phase or self.phase)

    def with_players(self, changed: Iterable[Operative], phase: Phase) -> "GameBoard":
        players = list(self.players)
        for player in changed:
            place = 0
            while players[place].seat != player.seat:
                place += 1
            players[place] = player
        return GameBoard(tuple(players), self.move_pile, self.gift_pile, phase)

    def with_phase(self, phase: Phase) -> "GameBoard":
        return GameBoard(self.players, self.move_pile, self.gift_pile, phase)

    def with_move_pile(self, move_pile: tuple[int, ...]) -> "GameBoard":
        return GameBoard(self.players, move_pile, self.gift_pile, self.phase)

    def turn_after(self, seat: int) -> StartOfTurn:
        for player in self.players:
            if player.seat > seat and player.active:
                return _TURNS[player.seat]
        return self.turn_after(0)

    def end_turn(self, seat: int) -> "GameBoard":
        return self.with_phase(self.turn_after(seat))


_TURNS = {seat: StartOfTurn(seat) for seat in range(1, MAX_PLAYERS + 1)}


def deal(ids_by_seat: Mapping[int, int], chance: Chance) -> GameBoard:
    money = MONEY_PER_PLAYER * len(ids_by_seat)
    identities = chance.shuffled(NATIONALITIES)
    players = [
        Operative(ids_by_seat[seat], seat, identities[place], money)
        for place, seat in enumerate(sorted(ids_by_seat))
    ]
    move_pile, gift_pile = chance.shuffled(MOVE_CARDS), chance.shuffled(FREE_GIFTS)
    return GameBoard(tuple(players), tuple(move_pile), tuple(gift_pile), _TURNS[players[0].seat])
