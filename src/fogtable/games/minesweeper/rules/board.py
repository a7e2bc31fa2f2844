"""The geometry under every kind of Minesweeper here: neighbours, numbers and the spread.

A board is one character a cell, row by row, so cell (x, y) has index y * width + x.
"""

from collections.abc import Iterable
from functools import lru_cache

COVERED, FLAG, MINE = "#", "F", "*"
EXPLODED, MISSED, WRONG_FLAG = "X", "M", "!"

_COVERED, _ZERO = ord(COVERED), ord("0")
_MINE_WEIGHT = 16
_SYMBOLS = b"012345678".ljust(_MINE_WEIGHT, b"?").ljust(256, MINE.encode())


class Grid:
    """A board's shape. Get one from `grid`, which shares them."""

    __slots__ = ("height", "size", "steps", "width")

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.size = width, height, width * height
        # For each cell, what to add to its index to reach each neighbour. There are at most
        # nine different tuples, so even a huge board costs one pointer a cell.
        self.steps: list[tuple[int, ...]] = []
        for downs, rows in _bands(height):
            row: list[tuple[int, ...]] = []
            for rights, columns in _bands(width):
                around = tuple(dy * width + dx for dy in downs for dx in rights if dx or dy)
                row += [around] * columns
            self.steps += row * rows

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def xy(self, cell: int) -> tuple[int, int]:
        return cell % self.width, cell // self.width

    def neighbours(self, cell: int) -> list[int]:
        return [cell + step for step in self.steps[cell]]

    def rows(self, cells: str) -> list[str]:
        return [cells[start : start + self.width] for start in range(0, self.size, self.width)]

    def layout(self, mines: Iterable[int]) -> str:
        """The board with everything showing: `*` for a mine, else the cell's number."""
        width, pitch = self.width, self.width + 1  # a spare column keeps rows from wrapping
        padded = bytearray(pitch * self.height)
        for mine in mines:
            padded[mine + mine // width] = 1
        # With a byte a cell in one integer, a shift moves the whole board at once.
        here = int.from_bytes(padded, "little")
        across = here + (here << 8) + (here >> 8)
        around = across + (across << 8 * pitch) + (across >> 8 * pitch)
        counts = bytearray((around + _MINE_WEIGHT * here).to_bytes(len(padded) + pitch, "little"))
        del counts[len(padded) :]
        del counts[width::pitch]
        return counts.translate(_SYMBOLS).decode()

    def spread(self, layout: str, cells: str, starts: Iterable[int]) -> tuple[str, list[int]]:
        """Opens `starts` and spreads from zeros through covered cells, so flags block it.

        Gives the new board and the cells that were opened. A start that is already an open
        zero spreads again. An opened mine shows as `*`.
        """
        truth, board, steps = layout.encode(), bytearray(cells, "ascii"), self.steps
        opened, zeros = [], []
        for cell in starts:
            if board[cell] == _COVERED:
                board[cell] = truth[cell]
                opened.append(cell)
            if board[cell] == _ZERO:
                zeros.append(cell)
        for zero in zeros:
            for step in steps[zero]:
                if board[cell := zero + step] == _COVERED:
                    board[cell] = number = truth[cell]
                    opened.append(cell)
                    if number == _ZERO:
                        zeros.append(cell)
        return board.decode(), opened


@lru_cache(maxsize=16)
def grid(width: int, height: int) -> Grid:
    return Grid(width, height)


def find(cells: str, symbol: str) -> list[int]:
    """The index of every cell that shows `symbol`."""
    found, cell = [], cells.find(symbol)
    while cell >= 0:
        found.append(cell)
        cell = cells.find(symbol, cell + 1)
    return found


def _bands(length: int) -> list[tuple[tuple[int, ...], int]]:
    """Along one axis: the directions open to the first, middle and last cells, and how many."""
    if length == 1:
        return [((0,), 1)]
    return [((0, 1), 1), ((-1, 0, 1), length - 2), ((-1, 0), 1)]
