"""What the player could have known, worked out only as far as each move needs."""

from fogtable.games.minesweeper.odds import Budget, Odds, OverBudget
from fogtable.games.minesweeper.odds.exact import settled_odds
from fogtable.games.minesweeper.odds.settle import Settled, members
from fogtable.games.minesweeper.rules.board import COVERED, grid
from fogtable.games.minesweeper.view import View

# For a whole game. They are apart so that simple logic goes on when counting has run out.
_LOGIC_STEPS = 8_000_000
_COUNTING_STEPS = 12_000_000


class Knowledge:
    """Follows a game. Anything but `show` may raise `OverBudget`."""

    def __init__(self, width: int, height: int, mines: int) -> None:
        self.shape, self.mines = grid(width, height), mines
        self.board = bytearray(COVERED * self.shape.size, "ascii")
        self.counting = Budget(_COUNTING_STEPS)
        self._logic = Budget(_LOGIC_STEPS)
        self._proven: dict[int, bool] = {}
        self._known_mines = self._known_safe = 0
        self._settled: tuple[View, Settled] | None = None
        self._odds: Odds | None = None
        self._too_hard = False

    def show(self, cell: int, symbol: str) -> None:
        self.board[cell] = ord(symbol)
        if symbol.isdigit():
            self._settled, self._odds, self._too_hard = None, None, False

    def is_mine(self, cell: int) -> bool | None:
        """None if the numbers leave it open. A proof holds for good, so most cost nothing."""
        if cell not in self._proven:
            self.settled()
        if cell not in self._proven and (risk := self.odds().risk(cell)) in (0, 1):
            return bool(risk)
        return self._proven.get(cell)

    def safe_cells(self) -> list[int]:
        """Of the cells that are certainly safe, those that are plainest to see."""
        cells = members(self.settled()[1].plainest_safe) or self.odds().safe_cells()
        self._logic.spend(len(cells) + self.shape.size // 32)
        return cells

    def settled(self) -> tuple[View, Settled]:
        if self._settled is None:
            shape = self.shape
            self._logic.spend(shape.size // 128)
            view = View(shape.width, shape.height, self.mines, self.board.decode())
            settled = Settled(shape, view.cells, self._logic, self._known_mines)
            self._proven.update(dict.fromkeys(members(settled.mines & ~self._known_mines), True))
            self._proven.update(dict.fromkeys(members(settled.safe & ~self._known_safe), False))
            self._known_mines, self._known_safe = settled.mines, settled.safe
            self._settled = view, settled
        return self._settled

    def odds(self) -> Odds:
        if self._too_hard:
            raise OverBudget
        if self._odds is None:
            try:
                self._odds = odds = settled_odds(*self.settled(), Budget(within=self.counting))
            except OverBudget:
                self._too_hard = True
                raise
            self._proven.update({cell: False for cell, risk in odds.frontier.items() if not risk})
        return self._odds
