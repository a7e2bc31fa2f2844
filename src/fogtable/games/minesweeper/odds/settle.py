"""What single numbers prove: a number that has all its mines, or only just room for them.

A set of cells is one integer with a byte a cell, so each pass reads the whole board at once.
"""

from functools import lru_cache

from fogtable.games.minesweeper.odds.count import Budget, Clue
from fogtable.games.minesweeper.rules.board import Grid

_MAX_PASSES = 32
"""Longer chains of reasoning are rare, and the sweep finishes them."""

_IS_OPEN = bytes(symbol in b"012345678" for symbol in range(256))
_NUMBER = bytes(symbol - ord("0") if _IS_OPEN[symbol] else 0 for symbol in range(256))


class Settled:
    """A board whose covered cells are sorted into `mines`, `safe` and `unknown`.

    Any symbol but a number is a covered cell. `known_mines` is a head start, such as the
    `mines` of an earlier position. `broken` holds any numbers that cannot be met.
    """

    def __init__(self, shape: Grid, cells: str, budget: Budget, known_mines: int = 0) -> None:
        self.shape = shape
        lanes, symbols = _lanes(shape.width, shape.height), cells.encode()
        ones, top, around, touching = lanes.ones, lanes.top, lanes.around, lanes.touching
        opened = int.from_bytes(symbols.translate(_IS_OPEN), "little")
        numbers = int.from_bytes(symbols.translate(_NUMBER), "little")
        mines, unknown = known_mines, ones ^ opened ^ known_mines
        self.plainest_safe = 0
        """The safe cells that take the fewest steps to prove."""
        for passes_left in reversed(range(_MAX_PASSES)):
            budget.spend(20 + shape.size // 32)
            # Each byte is 128 more than its count, so its top bit says "not negative".
            need = (numbers | top) - around(mines)
            spare = (around(mines | unknown) | top) - numbers
            self.broken = opened ^ (opened & (need & spare) >> 7)
            safe = unknown & touching(opened ^ (opened & need - ones >> 7))
            mined = unknown & touching(opened ^ (opened & spare - ones >> 7))
            if self.broken or not passes_left or not (safe or mined):
                break
            self.plainest_safe = self.plainest_safe or safe
            mines |= mined
            unknown ^= safe | mined
        self.mines, self.unknown, self.safe = mines, unknown, ones ^ opened ^ mines ^ unknown
        self._unfinished, self._need = opened & touching(unknown), need

    def clues(self, budget: Budget) -> list[Clue]:
        """What the numbers still say about the unknown cells."""
        budget.spend(5 * self._unfinished.bit_count())
        size, steps = self.shape.size, self.shape.steps
        unknown, need = self.unknown.to_bytes(size, "little"), self._need.to_bytes(size, "little")
        return [
            (tuple([cell + step for step in steps[cell] if unknown[cell + step]]), need[cell] - 128)
            for cell in members(self._unfinished)
        ]

    def unfinished(self) -> list[int]:
        """The number behind each of the `clues`."""
        return members(self._unfinished)


def members(cells: int) -> list[int]:
    """The cells of a set, in order."""
    marks, found = cells.to_bytes(cells.bit_length() + 7 >> 3, "little"), []
    cell = marks.find(1)
    while cell >= 0:
        found.append(cell)
        cell = marks.find(1, cell + 1)
    return found


def holds(cells: int, cell: int) -> bool:
    return bool(cells >> 8 * cell & 1)


def cell_set(cells: str, symbol: str) -> int:
    """The set of the cells that show `symbol`."""
    table = bytes(ord(symbol)) + b"\1" + bytes(255 - ord(symbol))
    return int.from_bytes(cells.encode().translate(table), "little")


class _Lanes:
    """Arithmetic on every cell of one shape of board at once."""

    def __init__(self, width: int, height: int) -> None:
        self.ones = int.from_bytes(b"\1" * width * height, "little")
        self.top = self.ones << 7
        self._below_top = self.top - self.ones
        self._board = self.ones * 255
        self._not_first = int.from_bytes(b"\0".ljust(width, b"\1") * height, "little")
        self._row = 8 * width

    def around(self, cells: int) -> int:
        """How many of the set are in each cell's 3x3 block."""
        across = cells + (cells << 8 & self._not_first) + ((cells & self._not_first) >> 8)
        return across + (across << self._row) + (across >> self._row) & self._board

    def touching(self, cells: int) -> int:
        return self.around(cells) + self._below_top >> 7 & self.ones


_lanes = lru_cache(maxsize=16)(_Lanes)
