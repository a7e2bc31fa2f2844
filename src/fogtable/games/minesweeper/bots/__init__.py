"""Players that see only the view. None of them places a flag."""

from collections.abc import Callable

from fogtable.core.chance import Chance
from fogtable.core.game import BotFactory
from fogtable.games.minesweeper.bots.guess import best_guess, safest_guess
from fogtable.games.minesweeper.odds import Budget, Odds, OverBudget
from fogtable.games.minesweeper.odds.exact import settled_odds
from fogtable.games.minesweeper.odds.settle import Settled, members
from fogtable.games.minesweeper.rules.board import COVERED, FLAG, find, grid
from fogtable.games.minesweeper.rules.play import Action
from fogtable.games.minesweeper.view import View

_COUNTING_STEPS = 1_000_000
_NUMBERS_ONLY = bytes(255 * (symbol in b"012345678") for symbol in range(256))


class _Reckless:
    """Opens any covered cell."""

    def __init__(self, chance: Chance) -> None:
        self._chance = chance

    def __call__(self, view: View) -> Action:
        return _open(view, self._chance.choice(find(view.cells, COVERED) or find(view.cells, FLAG)))


class _Logician:
    """Opens every certainly safe cell, and asks `guess` when there is none."""

    def __init__(self, guess: Callable[[Odds], int]) -> None:
        self._guess = guess
        self._safe: list[int] = []
        self._board = (0, 0, 0)
        self._numbers = self._opened = self._mines = 0

    def __call__(self, view: View) -> Action:
        symbols = view.cells.encode()
        # What was proved holds only while the view still shows the numbers that proved it.
        shown = int.from_bytes(symbols, "little")
        if view[:3] != self._board or shown & self._opened != self._numbers:
            self._safe, self._mines = [], 0
        while self._safe and view.cells[self._safe[-1]].isdigit():
            self._safe.pop()
        if self._safe:
            return _open(view, self._safe[-1])
        self._board = view[:3]
        self._opened = int.from_bytes(symbols.translate(_NUMBERS_ONLY), "little")
        self._numbers = shown & self._opened
        return _open(view, self._think(view))

    def _think(self, view: View) -> int:
        if view.first_click == "opening" and not self._opened:
            # A zero is promised, and it shows the most a little way in from a corner.
            inset = 3 if view.width > 16 else 2
            return min(inset, view.height // 2) * view.width + min(inset, view.width // 2)
        settled = Settled(grid(view.width, view.height), view.cells, Budget(), self._mines)
        self._mines = settled.mines
        if settled.safe:
            self._safe = members(settled.safe)
            return self._safe[-1]
        try:
            odds = settled_odds(view, settled, Budget(_COUNTING_STEPS))
        except OverBudget:
            return _rough_guess(view, settled)
        self._safe = odds.safe_cells()
        return self._safe[-1] if self._safe else self._guess(odds)


def _rough_guess(view: View, settled: Settled) -> int:
    """Without the odds: the cell whose most worrying number is the least worrying."""
    unknown = members(settled.unknown)
    density = (view.mines - settled.mines.bit_count()) / len(unknown)
    worry: dict[int, float] = {}
    for cells, mines in settled.clues(Budget()):
        for cell in cells:
            worry[cell] = max(worry.get(cell, 0), mines / len(cells))
    return min(unknown, key=lambda cell: worry.get(cell, density))


def _open(view: View, cell: int) -> Action:
    """Opens the cell, or first takes off somebody's flag."""
    y, x = divmod(cell, view.width)
    return Action("flag", x, y, False) if view.cells[cell] == FLAG else Action("open", x, y)


BOTS: dict[str, BotFactory[View, Action]] = {
    "random": _Reckless,
    "safest": lambda chance: _Logician(safest_guess),
    "solver": lambda chance: _Logician(best_guess),
}
