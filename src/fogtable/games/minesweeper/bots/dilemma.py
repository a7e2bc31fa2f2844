"""A position that needs a guess, laid out for the solver, and the coin tosses in it.

A toss is two ways to place some mines that no number will ever tell apart. If the cells that could
tell them apart are all mines, the toss must be made sooner or later and one side of it is lost
whatever the player does. That part of a guess's risk is already spent.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from math import prod
from typing import NamedTuple

from fogtable.games.minesweeper.odds import Budget, Odds
from fogtable.games.minesweeper.odds.count import Clue, Count, Piece, split
from fogtable.games.minesweeper.odds.exact import as_float
from fogtable.games.minesweeper.odds.settle import members


class Dilemma:
    """The certain mines are set aside, which splits the frontier into smaller pieces."""

    def __init__(self, odds: Odds, budget: Budget) -> None:
        budget.spend(5 * odds.count.cells)
        self.shape, self.count = odds.settled.shape, odds.count
        found = {cell for cell, weight in odds.frontier.items() if weight == odds.total}
        if found:
            pieces = [Piece(clues, budget) for clues in split(_without(found, odds.count))]
            cells, mines = odds.count.cells - len(found), odds.count.mines - len(found)
            self.count = Count(pieces, cells, mines, budget)
        self.mines = found.union(members(odds.settled.mines))
        self.frontier = {
            cell: as_float(weight, odds.total)
            for cell, weight in odds.frontier.items()
            if cell not in found
        }
        outside = as_float(odds.outside_weight, odds.total)
        self.risk = self.frontier | dict.fromkeys(odds.outside_cells(), outside)
        self.best_risk = min(self.risk.values())
        self.unknown_share = len(self.risk) / self.shape.size

    def is_reckless(self, cell: int) -> bool:
        """More likely a mine than not, though another cell is safer."""
        return self.risk[cell] > max(0.5, self.best_risk)

    def around(self, cell: int) -> tuple[int, ...]:
        """The unknown neighbours."""
        return tuple(
            [near for step in self.shape.steps[cell] if (near := cell + step) in self.risk]
        )


def _without(mines: set[int], count: Count) -> list[Clue]:
    return [
        (rest, need - len(cells) + len(rest))
        for piece in count.pieces
        for cells, need in piece.clues
        if (rest := tuple(cell for cell in cells if cell not in mines))
    ]


_MOST_WITNESSES = 3
_LEAST_CHANCE = 0.02


class Tosses(NamedTuple):
    """For each cell, the chance that is lost to tosses."""

    inside: dict[int, float]
    """Those that it is part of."""
    beside: dict[int, float]
    """Those that it would settle if it were safe."""

    def due(self, dilemma: Dilemma) -> list[int]:
        """The cells whose whole risk is lost anyway."""
        return [cell for cell, lost in self.inside.items() if lost >= dilemma.risk[cell] - 1e-9]


def find_tosses(dilemma: Dilemma, budget: Budget) -> Tosses:
    inside: dict[int, float] = {}
    beside: dict[int, float] = {}
    for heads, tails in _swaps(dilemma, budget):
        budget.spend(10 * len(heads))
        witnesses = _witnesses(dilemma, heads, tails)
        if witnesses is None or len(witnesses) > _MOST_WITNESSES:
            continue
        if prod(dilemma.risk[cell] for cell in witnesses) < _LEAST_CHANCE:
            continue
        clues: list[Clue] = [
            ((cell,), int(cell not in tails)) for cell in heads + tails + witnesses
        ]
        lost = float(dilemma.count.given(clues, budget).share_of(dilemma.count))
        for chances, cells in (inside, heads + tails), (beside, witnesses):
            for cell in cells:
                chances[cell] = min(chances.get(cell, 0) + lost, dilemma.risk[cell])
    return Tosses(inside, beside)


def _swaps(dilemma: Dilemma, budget: Budget) -> Iterator[tuple[list[int], list[int]]]:
    """Groups of cells that might trade their mines: chains, pairs and the diagonals of a square."""
    for piece in dilemma.count.pieces:
        boxes = piece.mined(budget)
        if piece.tallies == [2] and len(piece.cells) > 2:
            one_way = Piece([((boxes[0][0][0],), 1), *piece.clues], budget)
            heads = [cell for box, mined in one_way.mined(budget) if any(mined) for cell in box]
            if 2 * len(heads) == len(piece.cells):
                yield heads, [cell for cell in piece.cells if cell not in heads]
        else:
            for box, _ in boxes:
                yield from (([one], [other]) for one, other in combinations(box, 2))
    width, risk = dilemma.shape.width, dilemma.risk
    for cell in sorted({corner for at in dilemma.frontier for corner in (at, at - width - 1)}):
        heads, tails = [cell, cell + width + 1], [cell + 1, cell + width]
        if (cell + 1) % width and all(corner in risk for corner in heads + tails):
            yield heads, tails


def _witnesses(dilemma: Dilemma, heads: list[int], tails: list[int]) -> list[int] | None:
    """The unknown cells whose number would differ, or None if one that is open already does."""
    seen = Counter(near for cell in heads for near in dilemma.shape.neighbours(cell))
    seen.subtract(near for cell in tails for near in dilemma.shape.neighbours(cell))
    differing = [at for at, gap in seen.items() if gap and at not in heads and at not in tails]
    if any(cell not in dilemma.risk and cell not in dilemma.mines for cell in differing):
        return None
    return [cell for cell in differing if cell in dilemma.risk]
