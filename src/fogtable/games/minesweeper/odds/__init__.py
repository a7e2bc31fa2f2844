"""Each cell's exact chance of a mine, given the open numbers and the mine total.

    odds = exact_odds(view)             # or OverBudget, or Rejected if no layout fits
    odds.risk(cell)                     # a Fraction; cell is y * width + x
    odds.given_safe([cell]).draw(chance)  # the mines of a uniform layout that spares the cell

`settle` finds what single numbers prove. `count` sweeps each independent piece of the frontier
that is left, and joins the pieces under the mine total.
"""

from fogtable.games.minesweeper.odds.count import Budget, OverBudget
from fogtable.games.minesweeper.odds.exact import Odds, exact_odds

__all__ = ["Budget", "Odds", "OverBudget", "exact_odds"]
