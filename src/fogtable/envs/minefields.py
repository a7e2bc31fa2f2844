"""Many Minesweeper boards in two arrays, and the rules for opening a cell on each at once."""

import numpy as np
from numpy.typing import NDArray

from fogtable.envs.tiles import SYMBOLS
from fogtable.games.minesweeper.rules import board
from fogtable.games.minesweeper.rules.config import Config

Codes = NDArray[np.int8]
Indexes = NDArray[np.intp]
Marks = NDArray[np.bool_]

COVERED, _EXPLODED, _MINE = map(SYMBOLS.index, (board.COVERED, board.EXPLODED, board.MISSED))
_LAST_LOT = np.iinfo(np.uint32).max


class Minefields:
    """Each board is one row of an array, in the codes of an observation."""

    def __init__(self, config: Config, count: int) -> None:
        self._config, self._size = config, config.width * config.height
        self.shown: Codes = np.full((count, self._size), COVERED, np.int8)
        self.covered = np.full(count, self._size)
        """How many cells of each board have not been safely opened."""
        self.layouts: Codes = np.zeros_like(self.shown)
        """Secret. Dealt at each board's first click."""
        y, x = np.divmod(np.arange(self._size), config.width)
        # Across, then down: the step to a neighbour, and the cells that have one before them.
        self._axes = [
            (step, np.tile(inner, count), _packed(np.tile(inner, count)))
            for step, inner in ((1, x > 0), (config.width, y > 0))
        ]

    def cover(self, boards: Indexes) -> None:
        self.shown[boards], self.covered[boards] = COVERED, self._size

    def open(self, boards: Indexes, cells: Indexes, random: np.random.Generator) -> Indexes:
        """Opens a covered cell on each of the boards, and gives those on which it was a mine."""
        first = self.covered[boards] == self._size
        self.layouts[boards[first]] = self._numbered(self._deal(cells[first], random))
        spots = boards * self._size + cells
        found = self.layouts.take(spots)
        hit, zero = found == _MINE, found == 0
        lost: Indexes = boards[hit]
        # A mine's code is above a covered cell's, and a number's is below.
        self.shown[lost] = np.maximum(self.shown[lost], self.layouts[lost])
        self.shown.put(spots, np.where(hit, _EXPLODED, found))
        self.covered[boards] -= ~hit
        self._spread(boards[zero], cells[zero])
        return lost

    def _deal(self, clicks: Indexes, random: np.random.Generator) -> Marks:
        """For each click, the mines: the cells that draw the lowest lots."""
        count, mines, spared = len(clicks), self._config.mines, self._marked(clicks)
        if self._config.first_click == "opening":
            spared = self._in_blocks(spared).astype(bool)
        words = random.bit_generator.random_raw((spared.size + 1) // 2)
        lots = words.view(np.uint32)[: spared.size].reshape(spared.shape)
        lots[spared] = _LAST_LOT
        dealt: Marks = lots < np.partition(lots, mines, axis=1)[:, mines, None]
        if np.count_nonzero(dealt) < count * mines:  # lots tied for the last mine
            short = dealt.sum(axis=1) < mines
            dealt[short] = self._deal(clicks[short], random)
        return dealt

    def _numbered(self, mines: Marks) -> Codes:
        return np.maximum(self._in_blocks(mines), mines.view(np.int8) * _MINE)

    def _in_blocks(self, marks: Marks) -> Codes:
        """How many marks are in each cell's 3x3 block."""
        sums = marks.view(np.int8).ravel()
        for step, inner, _ in self._axes:
            joined, before, sums = inner[step : sums.size].view(np.int8), sums, sums.copy()
            sums[step:] += before[:-step] * joined
            sums[:-step] += before[step:] * joined
        return sums.reshape(marks.shape)

    def _spread(self, boards: Indexes, cells: Indexes) -> None:
        """Opens outward from a zero on each board.

        It takes many rounds of little work, so all the boards go in one integer, a bit a cell.
        """
        layouts = self.layouts[boards]
        zeros, opened, before = _packed(layouts == 0), _packed(self._marked(cells)), 0
        while opened != before:
            before, opened = opened, opened & zeros
            for step, _, inner in self._axes:
                opened |= opened << step & inner | (opened & inner) >> step
        marks = _unpacked(opened, layouts.size).reshape(layouts.shape)
        shown = self.shown[boards]
        shown += (layouts - shown) * marks
        self.shown[boards] = shown
        self.covered[boards] = (shown == COVERED).sum(axis=1, dtype=np.int32)

    def _marked(self, cells: Indexes) -> Marks:
        marks = np.zeros((len(cells), self._size), bool)
        marks[np.arange(len(cells)), cells] = True
        return marks


def _packed(marks: Marks) -> int:
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")


def _unpacked(bits: int, count: int) -> Codes:
    packed = np.frombuffer(bits.to_bytes(-(-count // 8), "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.int8)
