"""A position that needs a guess, laid out for the solver."""

from fogtable.games.minesweeper.odds import Budget, Odds
from fogtable.games.minesweeper.odds.count import Count
from fogtable.games.minesweeper.odds.exact import as_float
from fogtable.games.minesweeper.odds.settle import members
from fogtable.games.minesweeper.odds.sweep import Clue, Piece, split


class Table:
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
