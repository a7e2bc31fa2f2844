"""Joining the pieces of the frontier and the cells outside it under the mine total."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, perm
from operator import mul
from typing import NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.odds.budget import Budget, product_steps
from fogtable.games.minesweeper.odds.sweep import Box, Clue, Piece, pick


class Risks(NamedTuple):
    """A cell's chance of a mine is its weight over `total`."""

    total: int
    boxes: list[tuple[Box, int]]
    outside: int
    """The weight of each cell that no clue touches."""


class Count:
    """The ways to put `mines` mines in `cells` cells so that every piece is satisfied."""

    def __init__(self, pieces: Sequence[Piece], cells: int, mines: int, budget: Budget) -> None:
        # Pieces with one possible total go first, while the running tallies are short.
        self.pieces = sorted(pieces, key=lambda piece: len(piece.tallies))
        self.cells, self.mines = cells, mines
        self.outside = cells - sum([len(piece.cells) for piece in pieces])
        self._spare = mines - sum([piece.fewest for piece in pieces])
        self.total = 0
        """In proportion to the layouts, and 0 if there is none."""
        if pieces and not self.pieces[0].tallies:
            return

        self._running = [tallies := [1]]
        for piece in self.pieces:
            sizes = max(tallies).bit_length(), len(piece.cells)
            budget.spend(5 + len(tallies) * len(piece.tallies) * product_steps(*sizes))
            self._running.append(tallies := _convolve(tallies, piece.tallies))

        # With n more mines on the frontier, the outside has comb(outside, spare - n) layouts.
        # Those are huge on a large board and only their ratios matter, so they are scaled down.
        most, least = min(self._spare, self.outside), max(0, self._spare - len(tallies) + 1)
        if most < least:
            return
        bits = (most - least + 1) * self.outside.bit_length()
        budget.spend(len(tallies) * (3 + product_steps(bits, max(tallies).bit_length() + 60)))
        self._least, self._scale = least, perm(most, most - least) * (self.outside or 1)
        self._weights, weight = [0] * len(tallies), self._scale
        for outside_mines in range(least, most + 1):
            self._weights[self._spare - outside_mines] = weight
            weight = weight * (self.outside - outside_mines) // (outside_mines + 1)
        self.total = sum(map(mul, tallies, self._weights))

    @cached_property
    def layouts(self) -> int:
        return self.total and self.total * comb(self.outside, self._least) // self._scale

    def share_of(self, whole: "Count") -> Fraction:
        """The part of `whole`'s layouts that this count, which was `given` more, keeps."""
        if not self.total:
            return Fraction(0)
        # The ratio of the two binomials, from the few factors by which they differ.
        ours, theirs = self.total * whole._scale, whole.total * self._scale
        for upper, lower in (
            (self.outside, whole.outside),
            (whole._least, self._least),
            (whole.outside - whole._least, self.outside - self._least),
        ):
            ours *= perm(upper, max(0, upper - lower))
            theirs *= perm(lower, max(0, lower - upper))
        return Fraction(ours, theirs)

    def given(self, clues: Sequence[Clue], budget: Budget) -> "Count":
        """The count with more clues. Only the pieces that they touch are swept again."""
        cells = {cell for clue in clues for cell in clue[0]}
        joined, kept = list(clues), []
        for piece in self.pieces:
            if piece.cells.isdisjoint(cells):
                kept.append(piece)
            else:
                joined += piece.clues
        return Count([*kept, Piece(joined, budget)], self.cells, self.mines, budget)

    def risks(self, budget: Budget) -> Risks:
        boxes = []
        bits = self.total.bit_length()
        later = self._weights
        for piece, earlier in zip(self.pieces[::-1], self._running[-2::-1], strict=True):
            mined, span = piece.mined(budget), len(piece.tallies)
            budget.spend(
                2 * span * len(earlier) * product_steps(max(earlier).bit_length(), bits)
                + len(mined) * span * product_steps(len(piece.cells), bits)
            )
            # What the rest of the board weighs, for each count of mines in this piece.
            rest = [sum(map(mul, earlier, later[extra:])) for extra in range(span)]
            boxes += [(box, sum(map(mul, tallies, rest))) for box, tallies in mined]
            later = [sum(map(mul, piece.tallies, later[n : n + span])) for n in range(len(earlier))]
        on_frontier = sum([len(box) * weight for box, weight in boxes])
        outside = (self.mines * self.total - on_frontier) // (self.outside or 1)
        return Risks(self.total, boxes, outside)

    def draw_frontier(self, chance: Chance) -> list[int]:
        """The mines that a uniformly drawn layout has on the frontier."""
        drawn = []
        extra = pick(list(map(mul, self._running[-1], self._weights)), chance)
        for piece, earlier in zip(self.pieces[::-1], self._running[-2::-1], strict=True):
            weights = [
                tally * earlier[extra - here] if 0 <= extra - here < len(earlier) else 0
                for here, tally in enumerate(piece.tallies)
            ]
            here = pick(weights, chance)
            drawn += piece.draw(piece.fewest + here, chance)
            extra -= here
        return drawn


def _convolve(first: list[int], second: list[int]) -> list[int]:
    sums = [0] * (len(first) + len(second) - 1)
    for offset, factor in enumerate(second):
        for index, tally in enumerate(first, offset):
            sums[index] += tally * factor
    return sums
