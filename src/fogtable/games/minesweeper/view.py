"""What the player and spectators know, which in Minesweeper is the same, as data and in words.

The words are for a model that is apt to mix up x and y.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from fogtable.core.game import Event
from fogtable.games.minesweeper.rules.board import COVERED, EXPLODED, FLAG, WRONG_FLAG, grid
from fogtable.games.minesweeper.rules.config import FirstClick
from fogtable.games.minesweeper.rules.play import Action, Ending, State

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


RULES = """\
Minesweeper. Open every cell that has no mine. Opening a mine loses.

Coordinates. x is the COLUMN, counted from 0 at the left. y is the ROW, counted from 0 at the top.
To name a cell, read y from the start of its line and x from the header above it. In this board
the F is at x=2, y=0:

x=   0 1 2
y=0  0 1 F
y=1  0 1 #

Cells. # is unopened and F is your flag. A number from 0 to 8 counts the mines among the eight
cells around it, diagonals included. After a defeat, X is the mine that went off, M is another
mine and ! is a wrong flag.

Moves.
- {"type": "open", "x": 2, "y": 1} opens a # cell. The first open is never a mine. A 0 opens its
  neighbours too, apart from flagged ones.
- {"type": "flag", "x": 2, "y": 0} puts a flag on a # cell, or takes it off an F. You have as many
  flags as there are mines. Flags are optional, and the game does not say whether one is right.
- {"type": "chord", "x": 1, "y": 0} on a number with exactly that many flags around it opens all
  its other neighbours. If a flag was wrong, this loses.

Winning. Open every safe cell. Unless the game says otherwise, flagging every mine wins too.

Grading. Afterwards each move is graded against the exact odds. Opening a provable mine, or
guessing while a provably safe cell exists, is a blunder. A guess that you had to make is not.
"""

_ENDINGS = {
    "cleared": "You won: every safe cell is open.",
    "flagged": "You won: every mine is flagged.",
    "mine": "You lost. X is the mine that went off, M another mine, ! a wrong flag.",
    "forfeit": "The game was given up. M is a mine, ! a wrong flag.",
}


NARROW = 10
"""A board that is wider has bars, or a reader would count a long run of # to find a column."""


def describe(view: View) -> str:
    width, height, mines, cells, flag_win, ending = view[:6]
    heading, prompt = _frame(width, height, mines, flag_win)
    board = labelled_board(cells, width, height, bars=width > NARROW)
    if ending:
        return f"{heading}\n{_last_move(view)}{board}\n{_ENDINGS[ending]}"
    flags = cells.count(FLAG)
    safe = cells.count(COVERED) + flags - mines
    return (
        f"{heading} Flags left: {mines - flags}. Safe cells left: {safe}.\n"
        f"{_last_move(view)}{board}\n{prompt}"
    )


def narrate(event: Event, player: str) -> str | None:
    if "x" not in event:
        return None
    hit = any(cell["value"] == EXPLODED for cell in event["changed_cells"])
    return f"{player} {event['type']} ({event['x']}, {event['y']}){' and hit a mine' * hit}."


def labelled_board(
    cells: str, width: int, height: int, left: int = 0, top: int = 0, *, bars: bool = False
) -> str:
    """The board, or the part from `left` and `top`, with x above columns and y before rows."""
    blank, rows = _axes(width, height, left, top, bars)
    text, marks = bytearray(blank), bytearray(cells, "ascii")
    for places, row in rows:
        text[places] = marks[row]
    return text.decode()


def _last_move(view: View) -> str:
    if view.last_action is None:
        return ""
    kind, x, y, _ = view.last_action
    shown = view.cells[y * view.width + x]
    if kind == "flag":
        result = "is now flagged" if shown == FLAG else "is no longer flagged"
    else:
        result = f"shows {shown}; cells opened: {view.last_opened}"
    return f"Last move: {kind} (x={x}, y={y}), which {result}.\n"


@lru_cache(maxsize=16)
def _frame(width: int, height: int, mines: int, flag_win: bool) -> tuple[str, str]:
    heading = f"Minesweeper, {width} wide and {height} high. Mines: {mines}."
    bars = " A | comes before x=5, x=10 and so on." * (width > NARROW)
    prompt = (
        f"x is the column (0-{width - 1}), y is the row (0-{height - 1}). # unopened, F flag."
        f"{bars}\n"
        "Now: open a # cell, flag a # or unflag an F, or chord a number whose flags are all down."
    )
    return heading, prompt if flag_win else prompt + " Flags alone do not win this game."


@lru_cache(maxsize=16)
def _axes(
    width: int, height: int, left: int, top: int, bars: bool
) -> tuple[bytes, list[tuple[slice, slice]]]:
    """The labels round an empty board and, for each row, its places there and its cells."""
    xs, ys = range(left, left + width), range(top, top + height)
    digits, margin = len(str(xs[-1])), len(f"y={ys[-1]} ")
    # A bar takes the place of a space before every fifth column, so the text does not grow.
    gaps = ["|" if bars and x and x % 5 == 0 else " " for x in xs]
    header = "".join(gap + str(x).rjust(digits) for gap, x in zip(gaps, xs, strict=True))
    empty = "".join(gap + " " * digits for gap in gaps)
    lines = ["x=".ljust(margin) + header, *(f"y={y}".ljust(margin) + empty for y in ys)]
    line = len(lines[0]) + 1
    places = [
        slice(n * line + margin + digits, (n + 1) * line, digits + 1) for n in range(height + 1)
    ]
    rows = [(places[n + 1], slice(n * width, (n + 1) * width)) for n in range(height)]
    return "\n".join(lines).encode(), rows
