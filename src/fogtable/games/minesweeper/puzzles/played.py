"""Positions from play, by a player who reads one number or two, and is lucky when those fail."""

from collections.abc import Iterator
from typing import NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.odds.settle import members
from fogtable.games.minesweeper.puzzles.levels import Level, Position
from fogtable.games.minesweeper.puzzles.puzzle import Task
from fogtable.games.minesweeper.rules.board import COVERED, grid
from fogtable.games.minesweeper.view import View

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


def played_positions(level: Level, task: Task, chance: Chance) -> Iterator[Position]:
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
            position = Position(View(_SIDE, _SIDE, _MINES, cells, flag_win=False))
            if opened in stage:
                yield position
            # Only `single` needs the steps between one stall and the next.
            plain = position.answers(level) if level == "single" else members(position.settled.safe)
            plain = plain or position.answers("pair")
            opening = list(plain) or [next(cell for cell in lucky if cells[cell] == COVERED)]
