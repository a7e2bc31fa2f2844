"""The endless, numbered supply of puzzles for a seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, overload

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.validation import fold, quote
from fogtable.games.minesweeper.puzzles.built import built_positions
from fogtable.games.minesweeper.puzzles.fairness import (
    cells_to_ask,
    defeats_hunches,
    has_clear_best,
    hides_its_best,
)
from fogtable.games.minesweeper.puzzles.levels import LEVELS, Level, Position
from fogtable.games.minesweeper.puzzles.played import played_positions
from fogtable.games.minesweeper.puzzles.puzzle import Puzzle, Task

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
        built_positions(chance) if level == "deep" else played_positions(level, task, chance)
    )
    while True:
        position = next(positions)
        if not (position.has_level(level) and hides_its_best(position)):
            continue
        if task == "safest" and has_clear_best(position) and defeats_hunches(position):
            return _puzzle(task, level, position, [])
        if task == "odds" and (asked := cells_to_ask(position, chance)):
            return _puzzle(task, level, position, asked)


def _puzzle(task: Task, level: Level, position: Position, asked: list[int]) -> Puzzle:
    view, xy, plain = position.view, position.shape.xy, position.answers(level)
    chances = [float(position.odds.risk(cell)) for cell in asked]
    best = [*sorted(plain), *sorted(position.best - plain)]
    return Puzzle(task, level, view.rows, view.mines, [*map(xy, asked)], chances, [*map(xy, best)])
