"""The luck-free score: charge each guess its exact risk, and let the player survive it.

A game starts with a weight of 1, and a guess with risk p multiplies it by 1 - p. If the cell holds
a mine, the mines are drawn again, uniformly among the layouts that fit the board and spare the
cell. The player cannot tell that from a lucky guess, so the mean weight of won games, counting
lost ones as 0, is the win rate.
"""

from fogtable.core.chance import Chance
from fogtable.core.game import Json
from fogtable.games.minesweeper.odds import Odds, OverBudget, exact_odds
from fogtable.games.minesweeper.rules.board import COVERED, MINE, find, grid
from fogtable.games.minesweeper.rules.play import Action, State
from fogtable.games.minesweeper.view import View


class Luck:
    """Follows one game of Minesweeper."""

    def __init__(self, chance: Chance) -> None:
        self.weight = 1.0
        self._chance = chance
        self._proven_safe: set[int] = set()

    def spare(self, state: State, action: Action) -> Json | None:
        """Charges a legal action for its risk, and gives the new mines if it needs any.

        A chord counts as its opens, one after another. A certain mine stays where it is, and so
        does one whose odds pass the work budget: that move is left to luck.
        """
        if action.type == "flag" or not state.layout:
            return None
        width, height, mines = state.config[:3]
        shape, layout, cells = grid(width, height), state.layout, state.cells
        aimed = action.y * width + action.x
        for cell in shape.neighbours(aimed) if action.type == "chord" else [aimed]:
            if cells[cell] != COVERED:
                continue
            spared = self._charge(View(width, height, mines, cells), cell)
            if layout[cell] == MINE:
                if spared is None:
                    break
                layout = shape.layout(spared.draw(self._chance))
            cells, _ = shape.spread(layout, cells, [cell])
        if layout == state.layout:
            return None
        return {"mines": [list(shape.xy(mine)) for mine in find(layout, MINE)]}

    def _charge(self, view: View, cell: int) -> Odds | None:
        """For a guess, the odds once it has survived."""
        if cell in self._proven_safe:
            return None
        try:
            odds = exact_odds(view)
            self._proven_safe.update(odds.safe_cells())
            if not 0 < (risk := odds.risk(cell)) < 1:
                return None
            # Worked out even if no mine is there, so that the budget cannot depend on luck.
            spared = odds.given_safe([cell])
        except OverBudget:
            return None
        self.weight *= float(1 - risk)
        return spared
