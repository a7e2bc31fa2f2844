"""Spy Alley behind the game protocol."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.game import MOVER, BotFactory, Event, Game, Json, Outcome, Viewer
from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.core.validation import AS_INTEGER
from fogtable.games.spy_alley.bots import BOTS
from fogtable.games.spy_alley.evaluation import SpyAlleyEvaluation
from fogtable.games.spy_alley.formats.schema import SpyAlleyView
from fogtable.games.spy_alley.lessons import LESSONS
from fogtable.games.spy_alley.library import quoted_action_id
from fogtable.games.spy_alley.picture import PICTURE
from fogtable.games.spy_alley.review import Review, debrief, review_of, review_text, steps_from
from fogtable.games.spy_alley.rules import actions, play, secrets
from fogtable.games.spy_alley.rules.actions import Action, SpyAlleyAction
from fogtable.games.spy_alley.rules.board import MAX_PLAYERS, MIN_PLAYERS, STEPS
from fogtable.games.spy_alley.rules.game_board import GameOver, deal
from fogtable.games.spy_alley.rules.memory import Memory, remember
from fogtable.games.spy_alley.rules.secrets import copy_of, seen_by
from fogtable.games.spy_alley.rules.state import State, dump_state, load_state
from fogtable.games.spy_alley.views import text
from fogtable.games.spy_alley.views.text import RULES, sentence
from fogtable.games.spy_alley.views.view import View, dump_view, view_of

_RATED: Mapping[tuple[str, ...], str] = {
    ("bluffer",) * 3: "spy-alley",
    ("mastermind",) * 3: "spy-alley-masters",
}
"""The leaderboard for each set of opponents."""


class SpyAlleyConfig(BaseModel):
    """The size of the table. With `bots`, it defaults to the caller and the bots."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    players: Annotated[int, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS), AS_INTEGER] = MIN_PLAYERS


class SpyAlley(Game[SpyAlleyConfig, State, Action, View, Review]):
    kind = "spy_alley"
    title = "Spy Alley"
    rules = RULES
    config_type = SpyAlleyConfig
    state_type = State
    action_type = SpyAlleyAction
    view_type = SpyAlleyView
    action_key = "player_action"
    requires_last_action_id = True
    picture = PICTURE
    lessons = LESSONS
    evaluation = SpyAlleyEvaluation
    leaderboards = MappingProxyType({name: ({"players": 4}, bots) for bots, name in _RATED.items()})
    demos = (
        ({"players": 4}, ("detective", "bluffer", "collector", "random")),
        ({"players": 4}, ("bluffer", "detective", "bluffer", "bluffer")),
        ({"players": 4}, ("random", "bluffer", "detective", "detective")),
        ({"players": 4}, ("detective", "mastermind", "mastermind", "mastermind")),
    )

    def seats(self, config: SpyAlleyConfig) -> int:
        return config.players

    def setup(self, config: SpyAlleyConfig, chance: Chance) -> State:
        seats = range(1, config.players + 1)
        board = deal({seat: seat for seat in seats}, chance)
        lots = tuple([chance.bits(secrets.LOT_BITS) for _ in seats])
        return State(board, Memory.blank(config.players), lots)

    def to_move(self, state: State) -> int | None:
        phase = state.board.phase
        return None if isinstance(phase, GameOver) else phase.seat

    def legal_actions(self, state: State) -> Sequence[Action]:
        board = state.board
        return actions.legal_actions(board.phase, board.actor.move_cards, board.active_ids)

    def apply(self, state: State, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        before, memory, lots = state
        board, events = play.apply(before, action, lambda: chance.choice(STEPS))
        phase = before.phase
        memory = remember(memory, phase, board, events, phase.seat)
        return State(board, memory, lots), events

    def forfeit(self, state: State, seat: int, chance: Chance) -> tuple[State, list[Event]]:
        if self.to_move(state) is None or not state.board.at(seat).active:
            return state, []
        events: list[Event] = []
        board = play.resign(state.board, seat, events)
        memory = remember(state.memory, state.board.phase, board, events, None)
        return State(board, memory, state.lots), events

    def outcome(self, state: State) -> Outcome | None:
        phase = state.board.phase
        if not isinstance(phase, GameOver):
            return None
        return Outcome(phase.seat, phase.reason, self.ranks(state, len(state.lots)))

    def ranks(self, state: State, seats: int) -> tuple[int, ...]:
        phase = state.board.phase
        places = [1] * seats
        if isinstance(phase, GameOver):
            places = [2] * seats
            places[phase.seat - 1] = 1
        for order, seat in enumerate(state.memory.eliminated):
            places[seat - 1] = seats - order
        return tuple(places)

    def config_for(self, config: Json, seats: int) -> Json:
        return {"players": max(seats, MIN_PLAYERS), **config}

    def max_actions(self, config: SpyAlleyConfig) -> int:
        return 2_000 * config.players

    def view(self, state: State, viewer: Viewer) -> View:
        return view_of(state, viewer)

    def view_event(self, event: Event, viewer: Viewer) -> Event:
        return copy_of(seen_by(event, viewer))

    def text(self, view: View) -> str:
        return text.describe(view)

    def text_version(self, config: SpyAlleyConfig) -> int:
        return 2

    def narrate(self, event: Event, names: Mapping[int, str]) -> str:
        if event["type"] == "die_rolled" and MOVER in names:
            return f"{names[MOVER]} rolled {event['number_rolled']}."
        return sentence(event, names)

    def shuffle_secrets(self, state: State, viewer: Viewer, chance: Chance) -> State:
        return secrets.shuffle_secrets(state, viewer, chance)

    @property
    def bots(self) -> Mapping[str, BotFactory[View, Action]]:
        return BOTS

    def review(self, match: Match) -> Review:
        assert match.outcome
        first = Position.first(self, match.position.config, match.position.seed)
        return review_of(list(steps_from(first, match.moves)), match.outcome)

    def review_text(self, review: Review) -> str:
        return review_text(review)

    def debrief(self, match: Match, review: Review, seat: Viewer) -> str:
        return debrief(review, seat) if seat else self.review_text(review)

    def rate(self, config: Json, bots: Sequence[str]) -> tuple[SpyAlleyConfig, str]:
        chosen = self.read_config({"players": 4, **config})
        if chosen.players != 4 or tuple(bots) not in _RATED:
            raise malformed(
                'A rated game has four players: you and "bots": ["bluffer", "bluffer", "bluffer"], '
                'or three of "mastermind".'
            )
        return chosen, _RATED[tuple(bots)]

    def read_action(self, state: State, data: Mapping[str, Any]) -> Action:
        return play.read_action(state.board, data)

    def quoted_action_id(self, data: Mapping[str, Any]) -> int | None:
        return quoted_action_id(data)

    dump_action = staticmethod(actions.dump_action)  # called for every legal action, so no detour

    def load_state(self, data: Json) -> State:
        return load_state(data)

    def dump_state(self, state: State) -> Json:
        return dump_state(state)

    def dump_view(self, view: View) -> Json:
        return dump_view(view)
