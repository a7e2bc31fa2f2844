"""The endless, numbered supply of puzzles for a seed.

All but the deep ones come from play, by a player who reads one number or two, and is lucky when
those fail.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar, overload

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.validation import fold, quote
from fogtable.games.minesweeper.odds.settle import members
from fogtable.games.minesweeper.puzzles.built import built_positions
from fogtable.games.minesweeper.puzzles.fairness import (
    cells_to_ask,
    defeats_hunches,
    has_clear_best,
    hides_its_best,
)
from fogtable.games.minesweeper.puzzles.levels import LEVELS, Level, StudiedBoard
from fogtable.games.minesweeper.puzzles.puzzle import Puzzle, Task
from fogtable.games.minesweeper.rules.board import COVERED, grid
from fogtable.games.minesweeper.view import View

Name = TypeVar("Name", bound=str)


@dataclass(frozen=True)
class Puzzles(Sequence[Puzzle]):
    """Each is made when it is read, and not kept."""

    numbers: range
    seed: str
    level: Level | None
    task: Task

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> "Puzzles": ...
    def __getitem__(self, index: int | slice) -> "Puzzle | Puzzles":
        if isinstance(index, slice):
            return replace(self, numbers=self.numbers[index])
        return make_puzzle(self.seed, self.level, self.task, self.numbers[index])


def read_choice(value: object, field: str, names: Sequence[Name]) -> Name:
    for name in names:
        if name == fold(value):
            return name
    raise malformed(f"{field} must be one of {', '.join(names)}, not {quote(value)}.")


def make_puzzle(seed: str, level: Level | None, task: Task, number: int) -> Puzzle:
    """With no level, the six take turns."""
    level = level or LEVELS[number % len(LEVELS)]
    chance = Chance(seed, f"puzzle/{level}/{task}/{number}")
    positions = (
        built_positions(chance) if level == "deep" else _played_positions(level, task, chance)
    )
    while True:
        position = next(positions)
        if not (position.has_level(level) and hides_its_best(position)):
            continue
        if task == "safest" and has_clear_best(position) and defeats_hunches(position):
            return _puzzle(task, level, position, [])
        if task == "odds" and (asked := cells_to_ask(position, chance)):
            return _puzzle(task, level, position, asked)


def _puzzle(task: Task, level: Level, position: StudiedBoard, asked: list[int]) -> Puzzle:
    view, xy, plain = position.view, position.shape.xy, position.answers(level)
    chances = [float(position.odds.risk(cell)) for cell in asked]
    best = [*sorted(plain), *sorted(position.best - plain)]
    return Puzzle(task, level, view.rows, view.mines, [*map(xy, asked)], chances, [*map(xy, best)])


_SIDE, _MINES = 10, 25


class _Stage(NamedTuple):
    """The part of a game in which a level is looked for."""

    head_start: int
    """How many lucky clicks are made at once, to begin with."""
    opened: range


_STAGES: dict[Level, _Stage] = {
    "single": _Stage(8, range(15, 50)),
    "pair": _Stage(8, range(15, 50)),
    "chain": _Stage(8, range(15, 50)),
    "count": _Stage(20, range(53, 70)),
    "guess": _Stage(8, range(12, 25)),
}
_FIRST_GUESSES = _Stage(8, range(8, 13))
"""For `safest`. Few guesses defeat every hunch, and these are the quickest to count."""


def _played_positions(level: Level, task: Task, chance: Chance) -> Iterator[StudiedBoard]:
    """Game after game, without end. Positions of other levels are among them."""
    shape = grid(_SIDE, _SIDE)
    head_start, stage = _FIRST_GUESSES if (level, task) == ("guess", "safest") else _STAGES[level]
    while True:
        deck = chance.shuffled(range(shape.size))
        layout, cells, lucky = shape.layout(deck[:_MINES]), COVERED * shape.size, deck[_MINES:]
        opening = lucky[:head_start]
        while True:
            cells, _ = shape.spread(layout, cells, opening)
            if (opened := shape.size - cells.count(COVERED)) >= stage.stop:
                break
            position = StudiedBoard(View(_SIDE, _SIDE, _MINES, cells, flag_win=False))
            if opened in stage:
                yield position
            # Only `single` needs the steps between one stall and the next.
            plain = position.answers(level) if level == "single" else members(position.settled.safe)
            plain = plain or position.answers("pair")
            opening = list(plain) or [next(cell for cell in lucky if cells[cell] == COVERED)]
