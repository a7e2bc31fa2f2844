"""The odds of a position, cell by cell."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from math import nextafter

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.games.minesweeper.odds.count import Budget, Count, Piece, split
from fogtable.games.minesweeper.odds.proof import describe_clash
from fogtable.games.minesweeper.odds.settle import Settled, cell_set, holds, members
from fogtable.games.minesweeper.rules.board import MINE, grid
from fogtable.games.minesweeper.view import View

_JUST_OVER_0, _JUST_UNDER_1 = nextafter(0, 1), nextafter(1, 0)


def exact_odds(view: View, budget: Budget | None = None) -> "Odds":
    """The odds of `View(width, height, mines, cells)`.

    Flags and the marks of a defeat are no evidence, and count as covered cells; `*` is a mine.
    Raises `OverBudget`, or `Rejected` with the clash if no layout fits.
    """
    budget = budget or Budget()
    shape = grid(view.width, view.height)
    settled = Settled(shape, view.cells, budget, cell_set(view.cells, MINE))
    return settled_odds(view, settled, budget)


def settled_odds(view: View, settled: Settled, budget: Budget) -> "Odds":
    """As `exact_odds`, for a caller that has already tried the simple logic."""
    if settled.broken:
        raise malformed(describe_clash(view, settled, None))
    pieces = [Piece(clues, budget) for clues in split(settled.clues(budget))]
    mines_left = view.mines - settled.mines.bit_count()
    count = Count(pieces, settled.unknown.bit_count(), mines_left, budget)
    if not count.total:
        raise malformed(describe_clash(view, settled, count))
    return Odds(settled, count, budget)


class Odds:
    """Cell (x, y) is `y * width + x`. An open cell has no risk."""

    def __init__(self, settled: Settled, count: Count, budget: Budget) -> None:
        self.settled, self.count = settled, count
        self.total, boxes, self.outside_weight = count.risks(budget)
        self.frontier = {cell: weight for box, weight in boxes for cell in box}
        """Each frontier cell's risk, times `total`."""

    @property
    def layouts(self) -> int:
        """How many layouts fit the position."""
        return self.count.layouts

    def risk(self, cell: int) -> Fraction:
        if holds(self.settled.unknown, cell):
            return Fraction(self.frontier.get(cell, self.outside_weight), self.total)
        return Fraction(holds(self.settled.mines, cell))

    def best_risk(self) -> Fraction:
        """The lowest risk of any covered cell."""
        if self.settled.safe:
            return Fraction(0)
        outside = self.outside_weight if self.count.outside else self.total
        return Fraction(min([outside, *self.frontier.values()]), self.total)

    def safe_cells(self) -> list[int]:
        """The covered cells that are certainly safe."""
        safe = [cell for cell, weight in self.frontier.items() if not weight]
        outside = [] if self.outside_weight else self.outside_cells()
        return sorted(members(self.settled.safe) + safe + outside)

    def outside_cells(self) -> list[int]:
        """The covered cells that touch no number. They all have one risk."""
        return [cell for cell in members(self.settled.unknown) if cell not in self.frontier]

    def probabilities(self) -> list[float | None]:
        """Row by row, with None for an open cell. Only a certainty is 0 or 1."""
        settled = self.settled
        by_kind = (None, as_float(self.outside_weight, self.total), 1.0, 0.0)
        kinds = settled.unknown + 2 * settled.mines + 3 * settled.safe
        chances = [by_kind[kind] for kind in kinds.to_bytes(settled.shape.size, "little")]
        for cell, weight in self.frontier.items():
            chances[cell] = as_float(weight, self.total)
        return chances

    def risk_of_any(self, cells: Iterable[int], budget: Budget | None = None) -> Fraction:
        """The chance that one or more of the cells is a mine, as for a chord."""
        risks = {cell: risk for cell in cells if (risk := self.risk(cell))}
        if len(risks) < 2 or 1 in risks.values():
            return max(risks.values(), default=Fraction(0))
        spared = self.count.given([((cell,), 0) for cell in risks], budget or Budget())
        return 1 - spared.share_of(self.count)

    def given_safe(self, cells: Iterable[int], budget: Budget | None = None) -> "Odds":
        """The odds among the layouts that have no mine in these cells."""
        budget, cells = budget or Budget(), list(cells)
        clues = [((cell,), 0) for cell in cells if holds(self.settled.unknown, cell)]
        count = self.count.given(clues, budget)
        if not count.total or any(holds(self.settled.mines, cell) for cell in cells):
            raise malformed("Every layout that fits has a mine in one of those cells.")
        return Odds(self.settled, count, budget)

    def draw(self, chance: Chance) -> list[int]:
        """The mines of a layout that fits. Every such layout is equally likely."""
        drawn = self.count.draw_frontier(chance)
        drawn += islice(chance.deal(self.outside_cells()), self.count.mines - len(drawn))
        return sorted(members(self.settled.mines) + drawn)


def as_float(weight: int, total: int) -> float:
    """The nearest float, except that a doubt is never rounded to a certainty."""
    chance = weight / total
    if 0 < chance < 1 or weight in (0, total):
        return chance
    return _JUST_UNDER_1 if chance else _JUST_OVER_0
