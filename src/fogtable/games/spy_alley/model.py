"""A game in progress: the players, the two piles, and whose decision it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.board import (
    FREE_GIFTS,
    MONEY_PER_PLAYER,
    MOVE_CARDS,
    NATIONALITIES,
    START,
    Item,
    Nationality,
)

Victory = Literal["by_embassy", "by_elimination"]


class Player(NamedTuple):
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
    players: tuple[Player, ...]
    """In seat order."""
    move_pile: tuple[int, ...]
    gift_pile: tuple[Item, ...]
    phase: Phase

    @property
    def actor(self) -> Player:
        return self.at(self.phase.seat)

    @property
    def active_ids(self) -> dict[int, int]:
        """The id of each player who is still in, by seat."""
        return {player.seat: player.id for player in self.players if player.active}

    def at(self, seat: int) -> Player:
        for player in self.players:
            if player.seat == seat:
                return player
        raise LookupError(f"nobody sits at seat {seat}")

    def opponents(self, seat: int) -> list[Player]:
        return [player for player in self.players if player.active and player.seat != seat]

    def with_player(self, changed: Player) -> "GameBoard":
        players = [changed if player.seat == changed.seat else player for player in self.players]
        return GameBoard(tuple(players), self.move_pile, self.gift_pile, self.phase)

    def with_phase(self, phase: Phase) -> "GameBoard":
        return GameBoard(self.players, self.move_pile, self.gift_pile, phase)

    def end_turn(self, seat: int) -> "GameBoard":
        for player in self.players:
            if player.active and player.seat > seat:
                return self.with_phase(StartOfTurn(player.seat))
        return self.with_phase(StartOfTurn(min(self.active_ids)))


def deal(ids_by_seat: Mapping[int, int], chance: Chance) -> GameBoard:
    money = MONEY_PER_PLAYER * len(ids_by_seat)
    identities = chance.shuffled(NATIONALITIES)
    players = tuple(
        Player(ids_by_seat[seat], seat, identity, money)
        for seat, identity in zip(sorted(ids_by_seat), identities, strict=False)
    )
    move_pile, gift_pile = chance.shuffled(MOVE_CARDS), chance.shuffled(FREE_GIFTS)
    return GameBoard(players, tuple(move_pile), tuple(gift_pile), StartOfTurn(players[0].seat))
