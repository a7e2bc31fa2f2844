"""What a game tells `fogtable eval` about itself. The defaults serve any game."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Protocol, Self

from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt

from fogtable.core.action_schemas import action_schemas
from fogtable.core.answers.notation import Notation
from fogtable.core.bots import bot_names
from fogtable.core.chance import Chance
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import Match, new_match
from fogtable.core.position import Move

MAX_MOVES = 100_000

Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class Suite:
    """Deals and opponents. One that has been released never changes: a change gets a new name."""

    name: str
    game: AnyGame
    """It need not be installed, so a suite may be of a game that nobody can host."""
    config: Json
    max_moves: int
    """The default cap on an agent's moves in one game."""
    baseline: str | None = None
    """The bot that plays the same deals, for comparison."""
    opening: Json | None = None
    """A move that is made for the agent."""
    opponents: tuple[str, ...] = ()
    seed: str = "0"
    """That of a run which asks for none."""

    @property
    def evaluation(self) -> "Evaluation":
        return evaluation_of(self.game)

    @property
    def seats(self) -> int:
        return len(self.opponents) + 1

    def seat(self, index: int) -> int:
        return index % self.seats + 1

    def deal(self, seed: str, index: int) -> Match:
        """Game `index` of a run, which depends on nothing else."""
        match = new_match(self.game, self.config, Chance(seed, f"deal/{index}").seed())
        if self.opening:
            match.act(self.opening)
        return match


@dataclass(frozen=True)
class Measure:
    """One figure of a game, for summaries, CSV files, reports, Inspect and `compare`."""

    name: str
    label: str
    combine: Literal["mean", "share", "total"] = "mean"
    """How games make a run's figure. A share is a mean from 0 to 1, and is shown in percent."""
    better: Literal["higher", "lower"] = "higher"
    span: tuple[float, float] = (0, 1)
    """What one game can give. Intervals allow for an unmet game at either end of this, or of the
    values seen where those reach further."""
    unit: str = ""


class Mistake(BaseModel, extra="allow"):
    """Any further fields are the game's own, for its drawing."""

    action: NonNegativeInt
    """Its place among the record's actions, from 1."""
    verdict: str
    cost: float
    """From 0 to 1: how much of the game it threw away."""
    explanation: str
    chosen_after: NonNegativeInt | None = None
    """In a batch, how many actions the player had seen. The referee fills it in."""


class Figures(BaseModel, extra="allow"):
    """What a finished game says about one seat. None is unknown, or no part of this game."""

    __pydantic_extra__: dict[str, int | FiniteFloat | None] = Field(init=False)
    """The values of the game's own measures."""

    ending: str
    lost_by: str | None = None
    """The verdict on the move that lost the game."""
    blunders: NonNegativeInt
    graded: NonNegativeInt
    worst_mistake: Mistake | None = None
    account: list[str] | None = None
    """How the seat's game went, in sentences."""
    reward: Share | None = None
    """For a game that is scored, and not just won or lost."""
    blind_reward: Share | None = None
    """What a blind guess earns on average."""
    level: str | None = None
    """Rewards are also summed up by this."""
    details: Json | None = None
    """Whatever the game's own `Section`s need."""

    def plus(self, **measured: float | None) -> Self:
        """These figures, with a value for some of the game's measures."""
        return self.model_copy(update=measured)


class Refused(NamedTuple):
    after: int
    """How many actions had been played."""
    action: Json
    """As it was sent, so it may hold anything."""


class Scene(NamedTuple):
    """A mistake and where it was made."""

    mistake: Mistake
    action: Any
    faced: Any
    """The view from which the player chose it."""
    view: Any
    """The view that it was played on. In a batch, this may be a later one."""


class Drawing(NamedTuple):
    svg: str
    """Markup, which the report takes as it is."""
    caption: str


class Section(Protocol):
    """A game's own part of a report. It is shown each result once, and should keep little."""

    def add(self, index: int, figures: Figures) -> None: ...

    def html(self) -> str:
        """Markup, which the report takes as it is."""


class Luck(Protocol):
    """Follows a game of one seat, for the luck-free score."""

    weight: float
    """The chance of having survived so far."""

    def spare(self, state: Any, action: Any) -> Json | None:
        """Charges a legal action for its risk, and gives new secrets if it needs any to survive."""


class Grader(Protocol):
    """Follows a game, for `TextEnv`. It is shown every seat's actions, in order."""

    def grade(self, move: Move) -> Json:
        """The action's grade, with its dense `reward`. It must hold no seat's secret."""


class Evaluation:
    """A game names its subclass in `Game.evaluation`."""

    config: ClassVar[Json] = {}
    """What `--suite KIND` plays."""
    measures: ClassVar[Sequence[Measure]] = ()
    """The game's own figures, to which `figures` gives their values."""
    findings: ClassVar[Mapping[str, Callable[[Json], str | None]]] = {}
    """Habits that `compare` looks for in a summary. Each gives a sentence if it is there."""
    blunders: ClassVar[tuple[str, ...]] = ()
    """The verdicts that are blunders."""
    is_puzzle: ClassVar[bool] = False
    """A puzzle is one question: `Game.text` is the whole prompt, and the first answer counts."""
    css: ClassVar[str] = ""
    """For its drawings and sections."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    # What is played

    def suites(self) -> Sequence[Suite]:
        return ()

    def plain_suite(self) -> Suite:
        """What `--suite KIND` plays: the game's first bot is the opponents and the baseline."""
        game = self.game
        config, bot = game.read_config(self.config), next(iter(game.bots), None)
        opponents = (bot_names(game)[0],) * (game.seats(config) - 1)
        max_moves = min(game.max_actions(config), MAX_MOVES)
        return Suite(game.kind, game, self.config, max_moves, bot, opponents=opponents)

    def configure(self, suite: Suite, changes: Json) -> Suite:
        """The suite with `--config` applied, or `Rejected`."""
        config = {**suite.config, **changes}
        others = self.game.seats(self.game.read_config(config)) - 1
        bots = suite.opponents or (bot_names(self.game)[0],)
        return replace(suite, config=config, opponents=(bots * others)[:others])

    def check_entrants(self, agents: Sequence[str]) -> None:
        """Raises `Rejected` if a tournament would not rank the agents of these names fairly."""

    # Refereeing

    def action_schemas(self) -> dict[str, Json]:
        """Each kind of action with the JSON schema of its other fields: a model's tools."""
        return action_schemas(self.game.action_type, self.game.action_key)

    def notation(self) -> Notation:
        """The ways in which a model may write a move, beside JSON."""
        return Notation(self.game.action_key, tuple(self.action_schemas()))

    def explain_no_effect(self, view: Any, action: Any) -> str:
        return "That move changes nothing. Choose one that does."

    def repeatable(self, view: Any) -> Hashable | None:
        """What a player who is going round in circles would meet again and again."""
        return None

    def luck(self, config: Any, chance: Chance) -> Luck | None:
        """None where the exact odds of a move are not known."""
        return None

    def grader(self, config: Any, opening: Sequence[Move], luck_free: bool) -> Grader | None:
        """None where moves cannot be graded at once. `opening` came before any agent's turn."""
        return None

    # Afterwards

    def figures(self, match: Match, seat: int, refused: Sequence[Refused]) -> Figures:
        """The ending, and the review's counts. `Figures.plus` adds the game's `measures`."""
        assert match.outcome
        summary = match.review()["summary"]
        if "seats" in summary:
            summary = summary["seats"][seat - 1]
        elif len(match.outcome.ranks) > 1:
            summary = {}  # It counts the other seats' moves too.
        blunders, graded = summary.get("blunders", 0), summary.get("graded", 0)
        return Figures(ending=match.outcome.reason, blunders=blunders, graded=graded)

    def draw(self, scene: Scene) -> Drawing | None:
        """Without a drawing, the report shows `Game.text`."""
        return None

    def sections(self) -> Sequence[Section]:
        return ()


def evaluation_of(game: AnyGame) -> Evaluation:
    return (game.evaluation or Evaluation)(game)
