"""The puzzles in `fogtable eval`.

A puzzle is a game of one move, which gives it runs, reports and Inspect tasks. These games have no
entry point, so no server hosts them.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from fogtable.core.chance import Chance
from fogtable.core.errors import illegal
from fogtable.core.evaluation import Suite
from fogtable.core.game import BotFactory, Event, Game, Json, Outcome, Viewer
from fogtable.core.match import Match, new_match
from fogtable.core.validation import AS_NAME
from fogtable.games.minesweeper.bots import BOTS
from fogtable.games.minesweeper.evaluation.puzzles.grading import OddsEvaluation, SafestEvaluation
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.puzzles.fairness import ASKED
from fogtable.games.minesweeper.puzzles.levels import LEVELS, Level
from fogtable.games.minesweeper.puzzles.puzzle import (
    Chances,
    Place,
    Puzzle,
    Task,
    odds_reward,
    read_chances,
    read_pick,
    safest_reward,
    write_prompt,
)
from fogtable.games.minesweeper.puzzles.supply import make_puzzle
from fogtable.games.minesweeper.rules.board import COVERED, find, grid
from fogtable.games.minesweeper.rules.play import Action, Column, Row, dump_action
from fogtable.games.minesweeper.view import View

Answer = TypeVar("Answer")
Seen = TypeVar("Seen")

_SOLVED = 0.95
"""The reward that counts as a win."""


class PuzzleConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    level: Annotated[Level, AS_NAME] | None = None
    puzzle: Puzzle | None = None
    """Without it, the match's seed makes one. With it, a record replays without making any."""


class State(NamedTuple):
    puzzle: Puzzle
    reward: float | None = None


class PuzzleGame(Game[PuzzleConfig, State, Answer, Seen]):
    task: ClassVar[Task]
    rules = "Answer one question about a Minesweeper board."
    config_type = PuzzleConfig
    state_type = State

    @abstractmethod
    def reward(self, puzzle: Puzzle, answer: Answer) -> float:
        """Or `Rejected`, if it is no answer to this puzzle."""

    def seats(self, config: PuzzleConfig) -> int:
        return 1

    def setup(self, config: PuzzleConfig, chance: Chance) -> State:
        number = chance.below(len(LEVELS))
        return State(config.puzzle or make_puzzle(chance.seed(), config.level, self.task, number))

    def to_move(self, state: State) -> int | None:
        return 1 if state.reward is None else None

    def apply(self, state: State, action: Answer, chance: Chance) -> tuple[State, list[Event]]:
        return State(state.puzzle, self.reward(state.puzzle, action)), [{"type": "answered"}]

    def forfeit(self, state: State, seat: int, chance: Chance) -> tuple[State, list[Event]]:
        return State(state.puzzle, 0.0), []

    def outcome(self, state: State) -> Outcome | None:
        if state.reward is None:
            return None
        solved = state.reward >= _SOLVED
        return Outcome(1, "solved", (1,)) if solved else Outcome(None, "missed", (1,))

    def shuffle_secrets(self, state: State, viewer: Viewer, chance: Chance) -> State:
        return state  # The answer follows from the board, so nothing could be dealt again.


class _Pick(BaseModel):
    type: Literal["open"]
    x: Column
    y: Row


class SafestPuzzle(PuzzleGame[Action, View]):
    kind, title, task = "minesweeper_safest", "Minesweeper puzzle", "safest"
    action_type, view_type = _Pick, View
    evaluation = SafestEvaluation

    def reward(self, puzzle: Puzzle, answer: Action) -> float:
        if answer not in self.legal_actions(State(puzzle)):
            raise illegal("not_covered", "The answer must name an unopened cell of the board.")
        return safest_reward(puzzle, answer)

    def legal_actions(self, state: State) -> Sequence[Action]:
        view = state.puzzle.view
        shape = grid(view.width, view.height)
        return [Action("open", *shape.xy(cell)) for cell in find(view.cells, COVERED)]

    def view(self, state: State, viewer: Viewer) -> View:
        return state.puzzle.view

    def text(self, view: View) -> str:
        return write_prompt(view, [])

    @property
    def bots(self) -> Mapping[str, BotFactory[View, Action]]:
        return BOTS

    def read_action(self, state: State, data: Mapping[str, Any]) -> Action:
        return read_pick(data)

    def dump_action(self, action: Action) -> Json:
        return dump_action(action)


class Estimate(BaseModel):
    type: Literal["estimate"] = "estimate"
    chances: Chances


class OddsView(NamedTuple):
    position: View
    asked: list[Place]


class OddsPuzzle(PuzzleGame[Estimate, OddsView]):
    kind, title, task = "minesweeper_odds", "Minesweeper odds puzzle", "odds"
    action_type, view_type = Estimate, OddsView
    evaluation = OddsEvaluation

    def reward(self, puzzle: Puzzle, answer: Estimate) -> float:
        return odds_reward(puzzle, answer.chances)

    def legal_actions(self, state: State) -> Sequence[Estimate]:
        """There is no end to them, so these are the constants."""
        return [Estimate(chances=[tenths / 10] * ASKED) for tenths in range(11)]

    def view(self, state: State, viewer: Viewer) -> OddsView:
        return OddsView(state.puzzle.view, list(state.puzzle.asked))

    def text(self, view: OddsView) -> str:
        return write_prompt(*view)

    @property
    def bots(self) -> Mapping[str, BotFactory[OddsView, Estimate]]:
        return {"solver": lambda chance: _exact_estimate}

    def read_action(self, state: State, data: Mapping[str, Any]) -> Estimate:
        return Estimate(chances=read_chances(data))


def _exact_estimate(view: OddsView) -> Estimate:
    odds, width = exact_odds(view.position), view.position.width
    return Estimate(chances=[float(odds.risk(y * width + x)) for x, y in view.asked])


_SEED = "evaluation"
"""Not a number, which someone would choose for a training set."""


class PuzzleSuite(Suite):
    def deal(self, seed: str, index: int) -> Match:
        """Item `index` of `puzzles.generate`, for the same seed."""
        assert isinstance(self.game, PuzzleGame)
        puzzle = make_puzzle(seed, self.game.read_config(self.config).level, self.game.task, index)
        return new_match(self.game, {**self.config, "puzzle": puzzle}, seed)


PUZZLE_SUITES = (
    PuzzleSuite("puzzles", SafestPuzzle(), {}, max_moves=1, seed=_SEED),
    PuzzleSuite("puzzles-deep", SafestPuzzle(), {"level": "deep"}, max_moves=1, seed=_SEED),
    PuzzleSuite("puzzles-odds", OddsPuzzle(), {"level": "deep"}, max_moves=1, seed=_SEED),
)
