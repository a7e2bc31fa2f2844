"""Any two-player, zero-sum OpenSpiel game that begins by dealing each player a secret hand.

OpenSpiel keeps the rules. A state here is only the list of its actions, chance's included.
"""

import json
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

import pyspiel
from pydantic import BaseModel

from fogtable import Chance, Evaluation, Game, Match, Measure, Outcome, Rejected

Event = dict[str, Any]
SEATS = (1, 2)

_load = cache(pyspiel.load_game)


class Config(BaseModel, frozen=True, extra="forbid"):
    """There is nothing to choose."""


@dataclass(frozen=True)
class State:
    history: tuple[int, ...]
    quitter: int | None = None


@dataclass(frozen=True)
class View:
    seat: int | None
    hands: dict[int, list[str]]
    """By seat: the viewer's own, or both once the game is over."""
    played: list[Event]
    """Every move and every card turned up, in order."""
    legal: list[Event]
    """The viewer's moves, if it is their turn."""


class SpielEvaluation(Evaluation):
    measures = (Measure("bluffs", "Bluffs", "mean", span=(0, 2), unit="a game"),)

    def figures(self, match: Match, seat: int, refused: Sequence[Any]) -> Any:
        bluffs = match.game.count_bluffs(match.position.state, seat)
        return super().figures(match, seat, refused).plus(bluffs=bluffs)


class SpielGame(Game[Config, State, Any, View]):
    spiel: ClassVar[str]
    """OpenSpiel's name for the game, with any parameters."""
    hand_size: ClassVar[int] = 1
    faces: ClassVar[Sequence[str]]
    """What each of chance's outcomes shows, by OpenSpiel's number for it."""
    moves: ClassVar[Sequence[BaseModel]]
    """Each move, by OpenSpiel's number for it."""
    config_type, state_type, view_type = Config, State, View
    evaluation = SpielEvaluation

    @abstractmethod
    def is_bluff(self, view: View, move: Any) -> bool: ...

    def seats(self, config: Config) -> int:
        return len(SEATS)

    def setup(self, config: Config, chance: Chance) -> State:
        return self._after_chance(self._replay(()), chance)

    def to_move(self, state: State) -> int | None:
        spiel = self._replay(state.history)
        return None if state.quitter or spiel.is_terminal() else spiel.current_player() + 1

    def legal_actions(self, state: State) -> list[BaseModel]:
        return [self.moves[number] for number in self._replay(state.history).legal_actions()]

    def apply(self, state: State, action: BaseModel, chance: Chance) -> tuple[State, list[Event]]:
        if action not in (legal := self.legal_actions(state)):
            allowed = json.dumps(list(map(self.dump_action, legal)))
            raise Rejected("invalid_move", f"Choose one of {allowed}.", reason="not_allowed")
        after = self._after_chance(self._replay((*state.history, self.moves.index(action))), chance)
        return after, self._played(after)[len(self._played(state)) :]

    def forfeit(self, state: State, seat: int, chance: Chance) -> tuple[State, list[Event]]:
        return replace(state, quitter=seat), []

    def outcome(self, state: State) -> Outcome | None:
        if state.quitter:
            # The most that can be lost, or quitting would beat playing a bad hand out.
            worst = _load(self.spiel).min_utility()
            payoffs = tuple(worst if seat == state.quitter else -worst for seat in SEATS)
        elif (spiel := self._replay(state.history)).is_terminal():
            payoffs = tuple(spiel.returns())
        else:
            return None
        ranks = tuple(1 + (payoff < max(payoffs)) for payoff in payoffs)
        winner = ranks.index(1) + 1 if 2 in ranks else None
        return Outcome(winner, "forfeit" if state.quitter else "played_out", ranks, payoffs)

    def view(self, state: State, viewer: int | None) -> View:
        mover = self.to_move(state)
        hands = {
            seat: [self.faces[card] for card in self._hand(state, seat)]
            for seat in SEATS
            if seat == viewer or not mover
        }
        legal = self.legal_actions(state) if mover and viewer == mover else []
        return View(viewer, hands, self._played(state), list(map(self.dump_action, legal)))

    def text(self, view: View) -> str:
        names = {seat: "You" if seat == view.seat else f"Seat {seat}" for seat in SEATS}
        lines = [f"You are in seat {view.seat}."] if view.seat else []
        lines += [f"Seat {seat} holds: {', '.join(hand)}." for seat, hand in view.hands.items()]
        lines += [self.narrate(event, names) for event in view.played] or ["Nobody has moved."]
        return "\n".join(lines + [f"Your moves: {json.dumps(view.legal)}"] * bool(view.legal))

    def narrate(self, event: Event, names: Any) -> str:
        if event["type"] == "turned_up":
            return f"The shared card is a {event['card']}."
        details = "".join(f", {k} {v}" for k, v in event.items() if k not in ("type", "seat"))
        return f"{names[event['seat']]}: {event['type']}{details}."

    def shuffle_secrets(self, state: State, viewer: int | None, chance: Chance) -> State:
        public = state.history[len(SEATS) * self.hand_size :]
        while True:
            dealt = self.setup(Config(), chance)
            hands = (self._hand(state if seat == viewer else dealt, seat) for seat in SEATS)
            if self._is_possible(history := sum(hands, ()) + public):
                return replace(state, history=history)

    def count_bluffs(self, state: State, seat: int) -> int:
        return sum(
            self.is_bluff(self.view(State(state.history[:at]), seat), self.moves[number])
            for at, mover, number in self._steps(state)
            if mover == seat
        )

    def _replay(self, history: Sequence[int]) -> Any:
        spiel = _load(self.spiel).new_initial_state()
        for number in history:
            spiel.apply_action(number)
        return spiel

    def _is_possible(self, history: Sequence[int]) -> bool:
        return all(
            number in self._replay(history[:at]).legal_actions()
            for at, number in enumerate(history)
        )

    def _after_chance(self, spiel: Any, chance: Chance) -> State:
        while spiel.is_chance_node():
            numbers, odds = zip(*spiel.chance_outcomes(), strict=True)
            assert min(odds) == max(odds), "a game whose chance is uneven needs a weighted draw"
            spiel.apply_action(chance.choice(numbers))
        return State(tuple(spiel.history()))

    def _hand(self, state: State, seat: int) -> tuple[int, ...]:
        return state.history[(seat - 1) * self.hand_size : seat * self.hand_size]

    def _steps(self, state: State) -> Iterator[tuple[int, int | None, int]]:
        """After the deal: each place in the history, its seat or None for chance, its action."""
        steps = list(enumerate(self._replay(state.history).full_history()))
        for at, step in steps[len(SEATS) * self.hand_size :]:
            yield at, step.player + 1 if step.player >= 0 else None, step.action

    def _played(self, state: State) -> list[Event]:
        return [
            {**self.dump_action(self.moves[number]), "seat": seat}
            if seat
            else {"type": "turned_up", "card": self.faces[number]}
            for _, seat, number in self._steps(state)
        ]
