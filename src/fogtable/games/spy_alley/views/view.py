"""What one seat, or a spectator, knows."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from fogtable.core.game import Event, Json, Viewer
from fogtable.games.spy_alley.formats.wire import dump_phase
from fogtable.games.spy_alley.rules import actions
from fogtable.games.spy_alley.rules.actions import Action
from fogtable.games.spy_alley.rules.board import EMBASSY, NATIONALITIES, Item, Nationality, missing
from fogtable.games.spy_alley.rules.game_board import ChoosingIdentity, GameOver, Phase
from fogtable.games.spy_alley.rules.memory import Dossier, Habits
from fogtable.games.spy_alley.rules.secrets import copy_of, seen_by
from fogtable.games.spy_alley.rules.state import State


class Spy(NamedTuple):
    """A player as the viewer sees them. What is hidden is None."""

    seat: int
    location: int
    money: int
    equipment: frozenset[Item]
    wild_cards: int
    active: bool
    move_card_count: int
    dossier: Dossier
    identity: Nationality | None
    move_cards: tuple[int, ...] | None

    @property
    def winning_space(self) -> int | None:
        """The player's embassy, if the viewer knows that landing on it would win."""
        if self.identity is None or missing(self.identity, self.equipment, self.wild_cards):
            return None
        return EMBASSY[self.identity]


class View(NamedTuple):
    seat: Viewer
    """None for a spectator, and for a player who is out."""
    players: tuple[Spy, ...]
    phase: Phase
    move_pile_size: int
    gift_pile_size: int
    recent: tuple[Event, ...]
    """The viewer's last action and all since. A spectator gets about one round."""
    out_of_play: frozenset[Nationality]
    """The identities that the viewer saw after an elimination, and does not hold."""
    lot: int | None

    @property
    def me(self) -> Spy:
        if self.seat is None:
            raise LookupError("a spectator has no pawn")
        return self.players[self.seat - 1]

    @property
    def opponents(self) -> list[Spy]:
        return [spy for spy in self.players if spy.active and spy.seat != self.seat]

    @property
    def my_turn(self) -> bool:
        return self.seat == self.phase.seat and not isinstance(self.phase, GameOver)

    def legal_actions(self) -> Sequence[Action]:
        if not self.my_turn:
            return []
        return actions.legal_actions(self.phase, self.me.move_cards or (), self._ids())

    def options(self) -> list[Event]:
        if not self.my_turn:
            return []
        return actions.option_events(self.phase, self.me.move_cards or (), self._ids())

    def could_be(self, spy: Spy) -> list[Nationality]:
        """The identities of an active player that the viewer's knowledge leaves open."""
        if spy.identity:
            return [spy.identity]
        closed = spy.dossier.ruled_out | self.out_of_play
        mine = self.me.identity if self.seat else None
        return [each for each in NATIONALITIES if each not in closed and each != mine]

    def possible(self, seat: int) -> list[Nationality]:
        """Those of an opponent's `could_be` that leave every other opponent an identity too."""
        opponents = self.opponents
        index = opponents.index(self.players[seat - 1])
        choices = list(map(self.could_be, opponents))
        if min(map(len, choices)) >= len(choices):  # nobody can be left without one
            return choices[index]
        deals = product(*choices)
        found = {deal[index] for deal in deals if len(set(deal)) == len(deal)}
        return [each for each in NATIONALITIES if each in found]

    def _ids(self) -> dict[int, int]:
        return {spy.seat: spy.seat for spy in self.players if spy.active}


def view_of(state: State, viewer: Viewer) -> View:
    board, memory, lots = state
    seat = viewer if viewer in board.active_ids else None
    phase = board.phase
    over = isinstance(phase, GameOver)
    if isinstance(phase, ChoosingIdentity) and phase.seat != seat:
        phase = ChoosingIdentity(phase.seat, (), phase.parent)
    players = [
        Spy(
            player.seat,
            player.location,
            player.money,
            player.equipment,
            player.wild_cards,
            player.active,
            len(player.move_cards),
            dossier,
            player.identity if over or player.seat == seat else None,
            player.move_cards if over or player.seat == seat else None,
        )
        for player, dossier in zip(board.players, memory.dossiers, strict=True)
    ]
    recent = memory.recent[-memory.news[seat - 1] :] if seat else memory.recent
    takeovers = memory.dossiers[seat - 1].takeovers if seat else ()
    return View(
        seat,
        tuple(players),
        phase,
        len(board.move_pile),
        len(board.gift_pile),
        tuple([seen_by(event, seat) for event in recent]),
        frozenset([board.at(takeover.seat).identity for takeover in takeovers]),
        lots[seat - 1] if seat else None,
    )


def dump_view(view: View) -> Json:
    return {
        "game_board": {
            "players": [_dump_spy(spy) for spy in view.players],
            "move_card_pile_size": view.move_pile_size,
            "free_gift_pile_size": view.gift_pile_size,
            "game_state": dump_phase(view.phase),
        },
        "options": view.options(),
        "dossiers": [_dump_dossier(spy.seat, spy.dossier) for spy in view.players],
        "identities_out_of_play": sorted(view.out_of_play),
        "recent_events": [copy_of(event) for event in view.recent],
    }


def _dump_spy(spy: Spy) -> Json:
    data: Json = {
        "id": spy.seat,
        "seat": spy.seat,
        "location": {"id": spy.location},
        "money": spy.money,
        "move_card_count": spy.move_card_count,
        "equipment": sorted(spy.equipment),
        "wild_cards": spy.wild_cards,
        "active?": spy.active,
    }
    if spy.identity:
        data |= {"spy_identity": spy.identity, "move_cards": list(spy.move_cards or ())}
    return data


def _dump_dossier(seat: int, dossier: Dossier) -> Json:
    return {
        "seat": seat,
        "habits": _dump_habits(dossier.habits),
        "named": sorted(dossier.named),
        "wrongly_called": sorted(dossier.wrongly_called),
        "ruled_out": sorted(dossier.ruled_out),
        "takeovers": [
            {"seat": loser, "habits": _dump_habits(habits)} for loser, habits in dossier.takeovers
        ],
    }


def _dump_habits(habits: Habits) -> Json:
    return {
        name: {nation: count for nation, count in zip(NATIONALITIES, tally, strict=True) if count}
        for name, tally in zip(Habits._fields, habits, strict=True)
    }
