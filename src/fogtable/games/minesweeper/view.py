"""What the player and spectators know, which in Minesweeper is the same."""

from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from fogtable.games.minesweeper.rules.actions import Action
from fogtable.games.minesweeper.rules.board import FLAG, WRONG_FLAG, grid
from fogtable.games.minesweeper.rules.config import FirstClick
from fogtable.games.minesweeper.rules.play import Ending, State

Symbol = Literal["#", "F", "0", "1", "2", "3", "4", "5", "6", "7", "8", "X", "M", "!"]


class View(NamedTuple):
    width: int
    height: int
    mines: int
    cells: str
    """The board as one string, row by row."""
    flag_win: bool = True
    ending: Ending | None = None
    last_action: Action | None = None
    last_opened: int = 0
    first_click: FirstClick = "safe"

    @property
    def rows(self) -> list[str]:
        return grid(self.width, self.height).rows(self.cells)

    @property
    def board(self) -> list[list[str]]:
        """`board[y][x]`."""
        cells, width = list(self.cells), self.width
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    @property
    def flags_left(self) -> int:
        return self.mines - self.cells.count(FLAG) - self.cells.count(WRONG_FLAG)


class MinesweeperView(TypedDict):
    """What Minesweeper adds to a game. The board is `board[y][x]`."""

    board: list[list[Symbol]]
    width: int
    height: int
    mines: int
    flags_left: int


def view_of(state: State) -> View:
    config, _, _, cells, ending, last_action, last_opened = state
    width, height, mines, first_click, _, flag_win = config
    return View(
        width, height, mines, cells, flag_win, ending, last_action, last_opened, first_click
    )
