"""One puzzle: its question, its exact answer, and what a reply earns.

The wording is part of the puzzle, so it never changes either.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, get_args

import pydantic
from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.answers import read_moves
from fogtable.core.answers.notation import Notation
from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote, read
from fogtable.games.minesweeper.puzzles.fairness import ASKED, PENALTY
from fogtable.games.minesweeper.puzzles.levels import Level
from fogtable.games.minesweeper.rules.play import NOTATION, Action, read_action
from fogtable.games.minesweeper.view import View, labelled_board

_BOARD = """\
This Minesweeper board is {width} wide and {height} high, and holds {mines} mines in all.
# is an unopened cell. A number is an open cell, and counts the mines among the eight cells around \
it, diagonals included. Every layout of the mines that fits the numbers and the total is equally \
likely.
x is the column, counted from 0 at the left. y is the row, counted from 0 at the top.

{board}

"""
_ENDING = "Think first if you wish, then end your reply with one line in this form:\nANSWER: "
# Neither form is an answer as it stands, so a reply that repeats the question earns nothing.
_SAFEST = "Which unopened cell is least likely to be a mine? If several tie, name any one.\n"
_SAFEST_FORM = '{"x": <column>, "y": <row>}'
_ODDS = "What is the chance of a mine, from 0 to 1, in each of these five cells?\n"
_ODDS_FORM = '{"chances": [<first>, <second>, <third>, <fourth>, <fifth>]}'


def write_prompt(view: View, asked: Sequence[tuple[int, int]]) -> str:
    """With no cell `asked` about, the question is which is safest."""
    board = labelled_board(view.cells, view.width, view.height)
    position = _BOARD.format(width=view.width, height=view.height, mines=view.mines, board=board)
    if not asked:
        return position + _SAFEST + _ENDING + _SAFEST_FORM
    places = ", ".join(f"(x={x}, y={y})" for x, y in asked)
    return f"{position}{_ODDS}{places}\n{_ENDING}{_ODDS_FORM}"


Task = Literal["safest", "odds"]
TASKS: tuple[Task, ...] = get_args(Task)
NOTATIONS = {"safest": NOTATION, "odds": Notation(numbers="chances")}
Place = tuple[int, int]
"""x and y."""
Chances = Annotated[
    list[Annotated[float, Field(ge=0, le=1, strict=True)]],
    Field(min_length=ASKED, max_length=ASKED),
]


@dataclass(frozen=True)
class Puzzle:
    task: Task
    level: Level
    rows: list[str]
    mines: int
    asked: list[Place]
    """For `odds`, the cells in question."""
    chances: list[float]
    """Secret: their exact chances of a mine."""
    best: list[Place]
    """Secret: the cells with the lowest risk. The level's own reasoning finds the first."""

    @property
    def view(self) -> View:
        cells = "".join(self.rows)
        return View(len(self.rows[0]), len(self.rows), self.mines, cells, flag_win=False)

    @property
    def prompt(self) -> str:
        return write_prompt(self.view, self.asked)

    @property
    def answer(self) -> str:
        """A reply that earns 1."""
        x, y = self.best[0]
        said = {"chances": self.chances} if self.task == "odds" else {"x": x, "y": y}
        return f"ANSWER: {json.dumps(said)}"

    def reward(self, reply: object, prompt: str = "") -> float:
        """From 0 to 1. A reply with no answer that can be read earns 0.

        Give the `prompt` as the model had it, if its chat template may have opened reasoning.
        """
        try:
            moves = (
                read_moves(reply, NOTATIONS[self.task], prompt) if isinstance(reply, str) else []
            )
            said = moves[0] if len(moves) == 1 else None
            if self.task == "odds":
                return odds_reward(self, read_chances(said))
            return safest_reward(self, read_pick(said))
        except Rejected:
            return 0.0

    def to_json(self) -> Json:
        """A line of a data set. Every column is text, so that files of both tasks load as one."""
        return {
            "prompt": self.prompt,
            "answer": self.answer,
            "level": self.level,
            "task": self.task,
            "puzzle": json.dumps(asdict(self)),
        }


class _Estimate(TypedDict):
    chances: Chances


_COLUMN: TypeAdapter[Puzzle] = TypeAdapter(pydantic.Json[Puzzle])
_ESTIMATE = TypeAdapter(_Estimate)


def read_puzzle(data: object) -> Puzzle:
    """From the data set's column, or a puzzle itself."""
    puzzle = data if isinstance(data, Puzzle) else read(_COLUMN, data, "puzzle")
    asked = ASKED if puzzle.task == "odds" else 0
    if not (puzzle.best and len(puzzle.asked) == len(puzzle.chances) == asked):
        raise malformed("puzzle lacks some of its cells or chances. Pass it as it was written.")
    return puzzle


def read_pick(said: object) -> Action:
    if not isinstance(said, Mapping):
        raise malformed(f"The answer must be an object with x and y, not {quote(said)}.")
    action = read_action({"type": "open", **said})
    if action.type != "open":
        raise illegal("not_an_open", "The answer must name one cell to open.")
    return action


def read_chances(said: object) -> list[float]:
    return read(_ESTIMATE, said, "answer")["chances"]


def safest_reward(puzzle: Puzzle, pick: Action) -> float:
    return float((pick.x, pick.y) in puzzle.best)


def odds_reward(puzzle: Puzzle, chances: list[float]) -> float:
    error = sum(abs(said - true) for said, true in zip(chances, puzzle.chances, strict=True))
    return max(0.0, 1 - PENALTY * error / ASKED)
