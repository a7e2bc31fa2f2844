"""The protocol that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, cast

from pydantic import GetCoreSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema, core_schema
from typing_extensions import ReadOnly, TypedDict, TypeVar

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.lessons import Lessons
from fogtable.core.picture import Picture
from fogtable.core.validation import checked_number, read

MOVER = 0
"""Among the names that `Game.narrate` gets, the key for whoever made the move."""


class Grade(TypedDict):
    verdict: ReadOnly[str]


class Totals(TypedDict):
    """A one-seat game's leaderboards add these up."""

    blunders: ReadOnly[int]
    graded: ReadOnly[int]


class Review(TypedDict):
    """What every game's review has. A game's own type adds to each part."""

    moves: ReadOnly[Sequence[Grade]]
    """One for each action."""
    summary: ReadOnly[Totals]


Config = TypeVar("Config")
State = TypeVar("State")
Action = TypeVar("Action")
View = TypeVar("View")
Graded = TypeVar("Graded", bound=Review, default=Any)

Json = dict[str, Any]
Event = Json
"""Something that happened, as JSON with a `type`. It may hold secrets until `view_event`."""
Viewer = int | None
"""A seat, counted from 1, or None for a spectator."""
Lineup = tuple[Json, tuple[str, ...]]
"""A config, and the house bots that sit at its table."""
BotFactory = Callable[[Chance], Callable[[View], Action]]
"""Makes a player for one game. It may remember things, but must be able to start mid-game."""
FinishedMatch = Any
"""A `Match` that is over. That class is built on this module, so only a subclass can name it."""


class Outcome(NamedTuple):
    winner: int | None
    reason: str
    ranks: tuple[int, ...]
    """Each seat's place, in seat order. The best is 1, and ties share a place."""
    payoffs: tuple[float, ...] | None = None
    """Each seat's chips or points, in seat order. Runs and tournaments then rank by them."""

    def to_json(self) -> Json:
        data: Json = {"winner": self.winner, "reason": self.reason, "ranks": list(self.ranks)}
        return data if self.payoffs is None else data | {"payoffs": list(self.payoffs)}

    @classmethod
    def from_json(cls, data: Json) -> "Outcome":
        payoffs = tuple(data["payoffs"]) if "payoffs" in data else None
        return cls(data["winner"], data["reason"], tuple(data["ranks"]), payoffs)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        """In a state or a view, an outcome without payoffs is a list of three."""
        written = core_schema.plain_serializer_function_ser_schema(
            lambda outcome: outcome[: 3 if outcome.payoffs is None else 4]
        )
        return core_schema.no_info_after_validator_function(
            lambda outcome: outcome, handler(source), serialization=written
        )


class Game(ABC, Generic[Config, State, Action, View, Graded]):
    """The rules of one game, as pure functions of immutable values.

    A subclass names its four types, with a fifth if it has its own `Review`, and writes the
    abstract methods. Reading, writing and schemas derive from the types.
    `fogtable.testing.check_game` tests the contracts below.
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    rules: ClassVar[str]
    """The rules on one page, for a model."""
    rules_version: ClassVar[int] = 1
    """Rises when a seed and a list of actions would give another game."""
    earlier_rules: ClassVar[tuple[type["AnyGame"], ...]] = ()
    """The game as it was under each older `rules_version`, for its records and running games."""

    config_type: ClassVar[Any]
    state_type: ClassVar[Any]
    action_type: ClassVar[Any]
    view_type: ClassVar[Any]
    """The type that describes what `dump_view` gives."""

    action_key: ClassVar[str] = "type"
    """The field of an action that names it."""
    requires_last_action_id: ClassVar[bool] = False
    leaderboards: ClassVar[Mapping[str, Lineup]] = {}
    """Each leaderboard's name, and the table that a player meets there."""
    demos: ClassVar[tuple[Lineup, ...]] = ()
    """Tables for `serve --demo`, with a bot in every seat."""
    picture: ClassVar[Picture | None] = None
    lessons: ClassVar[Lessons] = Lessons()
    """Its causes of a loss and kinds of mistake, for a player's page."""
    evaluation: ClassVar[type[Any] | None] = None
    """A subclass of `fogtable.Evaluation`: suites, measures and drawings of its own."""

    # The rules

    @abstractmethod
    def seats(self, config: Config) -> int:
        """How many play."""

    @abstractmethod
    def setup(self, config: Config, chance: Chance) -> State:
        """The first state."""

    @abstractmethod
    def to_move(self, state: State) -> int | None:
        """The seat to move, or None once the game is over."""

    @abstractmethod
    def legal_actions(self, state: State) -> Sequence[Action]:
        """Every action by which the seat to move changes the state."""

    @abstractmethod
    def apply(self, state: State, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        """The next state and what happened, or `Rejected`.

        An action that is allowed but does nothing returns `state` itself, and is not logged.
        """

    @abstractmethod
    def forfeit(self, state: State, seat: int, chance: Chance) -> tuple[State, list[Event]]:
        """A seat resigns or runs out of time, in or out of turn.

        For a seat that is already out, this returns `state` itself.
        """

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None:
        """The result, once there is one."""

    def config_for(self, config: Json, seats: int) -> Json:
        """A caller's config with any default that follows from having `seats` players in mind."""
        return config

    def max_actions(self, config: Config) -> int:
        """The length at which a server stops the game: far beyond any real one."""
        return 10_000

    def ranks(self, state: State, seats: int) -> tuple[int, ...]:
        """Each seat's place, if the game were stopped now."""
        return (1,) * seats

    def is_heavy(self, state: State) -> bool:
        """Whether the next action may take milliseconds, so that a server runs it elsewhere."""
        return False

    # Who knows what

    @abstractmethod
    def view(self, state: State, viewer: Viewer) -> View:
        """What the viewer may know. Build it by adding what is public, never by deleting."""

    def view_event(self, event: Event, viewer: Viewer) -> Event | None:
        """The part of an event that the viewer may know. Their next view must show it too."""
        return event

    @abstractmethod
    def text(self, view: View) -> str:
        """The view for a model: the position, what just happened and what may be sent now."""

    def text_version(self, config: Config) -> int:
        """Raise it when `text` or `rules` changes, so that a comparison of models can warn."""
        return 1

    def narrate(self, event: Event, names: Mapping[int, str]) -> str | None:
        """One of the game's events, after `view_event`, as a sentence.

        `names` is by seat. If a seat moved, it has `MOVER` too, for an event that names nobody.
        """
        name = event["type"].replace("_", " ").capitalize()
        facts = ", ".join(f"{key} {value}" for key, value in event.items() if key != "type")
        return f"{name}: {facts}." if facts else f"{name}."

    @abstractmethod
    def shuffle_secrets(self, state: State, viewer: Viewer, chance: Chance) -> State:
        """The same game with all that is hidden from the viewer dealt again, for `check_game`."""

    def set_secrets(self, state: State, secrets: Json, /) -> State:
        """The same game with the given hidden facts, which must fit all that has been seen."""
        raise malformed(f"{self.title} cannot be dealt again during play.")

    # Bots, grades and ratings

    @property
    def bots(self) -> Mapping[str, BotFactory[View, Action]]:
        return {}

    def review(self, match: FinishedMatch) -> Graded:
        """A verdict for each action, and a summary."""
        moves = [{"verdict": "ungraded"} for move in match.moves if move.type == "action"]
        return cast(Graded, {"moves": moves, "summary": {"blunders": 0, "graded": 0}})

    def review_text(self, review: Graded) -> str:
        """A review, in short, for a model or a terminal."""
        return f"{self.title} has no grader."

    def debrief(self, match: FinishedMatch, review: Graded, seat: Viewer) -> str:
        """What one seat, or a spectator, can learn from a finished match and its review."""
        return self.review_text(review)

    def odds(self, view: View) -> Json | None:
        """What the exact odds say about a view, for spectators."""
        return None

    def odds_of_many(self, views: Iterable[View]) -> Iterator[Json | None]:
        """`odds` for one view after another. It may stop early, to bound the work of them all."""
        return map(self.odds, views)

    def rate(self, config: Json, bots: Sequence[str]) -> tuple[Config, str]:
        """The config that a rated game is played with and its leaderboard, or `Rejected`."""
        raise malformed(f"{self.title} has no rated games.")

    # The edge: JSON in and out

    def read_config(self, data: object) -> Config:
        return read(self._config, data, "config")

    def dump_config(self, config: Config) -> Json:
        return _dump(self._config, config)

    def read_action(self, state: State, data: Mapping[str, Any]) -> Action:
        """Called only for the seat to move, so errors may speak of that seat's secrets."""
        return read(self._action, data)

    def quoted_action_id(self, data: Mapping[str, Any]) -> int | None:
        """The `last_action_id` that an action quotes. A game that requires it may read more."""
        quoted = data.get("last_action_id")
        return None if quoted is None else checked_number(quoted, "last_action_id")

    def dump_action(self, action: Action) -> Json:
        return _dump(self._action, action)

    def load_state(self, data: Json) -> State:
        """The inverse of `dump_state`. Databases hold this form, so old ones must keep loading."""
        return self._state.validate_python(data)

    def dump_state(self, state: State) -> Json:
        return _dump(self._state, state)

    def dump_view(self, view: View) -> Json:
        """The fields that this game adds to the `game` object."""
        return _dump(self._view, view)

    @cached_property
    def _config(self) -> TypeAdapter[Config]:
        return TypeAdapter(self.config_type)

    @cached_property
    def _state(self) -> TypeAdapter[State]:
        return TypeAdapter(self.state_type)

    @cached_property
    def _action(self) -> TypeAdapter[Action]:
        return TypeAdapter(self.action_type)

    @cached_property
    def _view(self) -> TypeAdapter[View]:
        return TypeAdapter(self.view_type)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        # A game has no state of its own, so a worker process just makes another.
        return type(self), ()


AnyGame = Game[Any, Any, Any, Any, Any]


def has_grader(game: AnyGame) -> bool:
    """Without one a review is empty, and no text may promise it."""
    return type(game).review is not Game.review


def _dump(adapter: TypeAdapter[Any], value: object) -> Json:
    dumped: Json = adapter.dump_python(value, mode="json")
    return dumped
