"""How much reasoning it takes to find a safe cell."""

import sys
from functools import cached_property
from itertools import compress, permutations
from typing import Literal, get_args

from fogtable.games.minesweeper.odds import Budget, Odds
from fogtable.games.minesweeper.odds.count import Clue, Piece, split
from fogtable.games.minesweeper.odds.exact import settled_odds
from fogtable.games.minesweeper.odds.settle import Settled, members
from fogtable.games.minesweeper.rules.board import Grid, grid
from fogtable.games.minesweeper.view import View

Level = Literal["single", "pair", "chain", "deep", "count", "guess"]
LEVELS: tuple[Level, ...] = get_args(Level)

_REACH = 4
"""How far from its cell a `chain` may look, across and down."""


def in_reach(shape: Grid, cell: int, number: int) -> bool:
    (x, y), (number_x, number_y) = shape.xy(cell), shape.xy(number)
    return abs(x - number_x) <= _REACH and abs(y - number_y) <= _REACH


class StudiedBoard:
    """A board, and what follows from it. Each part is worked out when it is first asked for."""

    def __init__(self, view: View) -> None:
        self.view, self.shape = view, grid(view.width, view.height)
        self.budget = Budget(sys.maxsize)
        self.settled = Settled(self.shape, view.cells, self.budget)

    @cached_property
    def odds(self) -> Odds:
        return settled_odds(self.view, self.settled, self.budget)

    @cached_property
    def frontier(self) -> dict[int, list[int]]:
        """The covered cells that touch a number, in reading order, each with those numbers."""
        is_open, steps = [shown.isdigit() for shown in self.view.cells], self.shape.steps
        beside: dict[int, list[int]] = {}
        for number in compress(range(self.shape.size), is_open):
            for step in steps[number]:
                if not is_open[number + step]:
                    beside.setdefault(number + step, []).append(number)
        return dict(sorted(beside.items()))

    @cached_property
    def clues(self) -> dict[int, Clue]:
        """What each number still says, once single numbers have proved all that they can."""
        return dict(zip(self.settled.unfinished(), self.settled.clues(self.budget), strict=True))

    @cached_property
    def best(self) -> set[int]:
        """The covered cells with the lowest risk."""
        odds = self.odds
        if safe := odds.safe_cells():
            return set(safe)
        weights = dict.fromkeys(odds.outside_cells(), odds.outside_weight) | odds.frontier
        lowest = min(weights.values(), default=0)
        return {cell for cell, weight in weights.items() if weight == lowest}

    def has_level(self, level: Level) -> bool:
        earlier = list(LEVELS[: LEVELS.index(level)])
        if "deep" in earlier:
            earlier.remove("chain")  # all the numbers find what some of them do, and sooner
        return not any(map(self.answers, earlier)) and bool(self.answers(level))

    def answers(self, level: Level) -> set[int]:
        """The cells that this level's reasoning finds, given that no earlier level finds any."""
        match level:
            case "single":
                return set(members(self.settled.plainest_safe))
            case "pair":
                return self._by_two_numbers
            case "chain":
                return set(filter(self._follows_nearby, self._by_all_numbers))
            case "deep":
                return self._by_all_numbers
            case "count":
                return set(self.odds.safe_cells())
            case "guess":
                return self.best

    @cached_property
    def _by_two_numbers(self) -> set[int]:
        """One number must put so many mines among another's cells that it can have no more."""
        clues = [(set(cells), mines) for cells, mines in set(self.clues.values())]
        safe: set[int] = set()
        for (cells, mines), (others, others_mines) in permutations(clues, 2):
            if not cells.isdisjoint(others) and mines - len(cells - others) == others_mines:
                safe |= others - cells
        return safe

    @cached_property
    def _by_all_numbers(self) -> set[int]:
        boxes = [box for piece in self.odds.count.pieces for box in piece.mined(self.budget)]
        return {cell for cells, tallies in boxes if not any(tallies) for cell in cells}

    def _follows_nearby(self, cell: int) -> bool:
        nearby = [clue for at, clue in self.clues.items() if in_reach(self.shape, cell, at)]
        is_mine: Clue = ((cell,), 1)
        return not all(Piece(clues, self.budget).tallies for clues in split([is_mine, *nearby]))
