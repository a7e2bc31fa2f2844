"""Deep positions, which play hardly ever reaches.

The numbers of a layout are shown one at a time, and any that makes a cell safe is taken back.
If all that it made safe had long proofs, the board as it stood is offered first.
"""

from collections.abc import Iterator

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.puzzles.levels import Position, in_reach
from fogtable.games.minesweeper.puzzles.search import Cells, Search, cells_of, each
from fogtable.games.minesweeper.rules.board import COVERED, Grid, grid
from fogtable.games.minesweeper.view import View

DEPTH = 12
"""A cell that the numbers prove safe has this many or more that no proof can do without."""

_SIDE, _MINES = 12, 40


def built_positions(chance: Chance) -> Iterator[Position]:
    """Board after board, without end."""
    shape = grid(_SIDE, _SIDE)
    while True:
        deck = chance.shuffled(range(shape.size))
        layout, site = shape.layout(deck[:_MINES]), _Site(shape, deck[:_MINES], deck[_MINES:])
        for number in deck[_MINES:]:
            if layout[number] != "0" and (opened := site.show(number)):
                cells = [shown if opened >> at & 1 else COVERED for at, shown in enumerate(layout)]
                yield Position(View(_SIDE, _SIDE, _MINES, "".join(cells), flag_win=False))


class _Site:
    """A board on which no cell is safe. For each, it keeps a layout with a mine there."""

    def __init__(self, shape: Grid, mines: list[int], spared: list[int]) -> None:
        self._shape, self._spared = shape, cells_of(spared)
        self._search = Search(shape, cells_of(mines))
        self._witnesses = [cells_of(mines) | 1 << cell for cell in spared]
        self._opened = 0

    def show(self, number: int) -> Cells:
        """Tries one more number. Gives the open cells if the board with it is deep, else 0."""
        opened = doubtful = self._opened | 1 << number
        witnesses = [layout for layout in self._witnesses if self._search.fits(layout, number)]
        for layout in witnesses:
            doubtful |= layout
        is_deep = False
        # A short proof is likeliest next to the new number, and one settles the matter.
        for cell in sorted(each(self._spared & ~doubtful), key=lambda at: self._gap(at, number)):
            if doubtful >> cell & 1:
                continue
            layout, reasons = self._search.with_mine(cell, opened, opened)
            if layout:
                witnesses.append(layout)
                doubtful |= layout
            elif not (is_deep := self._has_no_short_proof(cell, opened, reasons)):
                return 0
        if is_deep:
            return opened
        self._opened, self._witnesses = opened, witnesses
        return 0

    def _has_no_short_proof(self, cell: int, opened: Cells, proof: Cells) -> bool:
        """What no proof can do without is in every proof, so each new one narrows the field."""
        nearby = cells_of(number for number in each(opened) if in_reach(self._shape, cell, number))
        if proof.bit_count() < DEPTH or not self._search.with_mine(cell, opened, nearby).layout:
            return False
        needed = 0
        while needed.bit_count() < DEPTH <= proof.bit_count():
            number = 1 << (proof & ~needed).bit_length() - 1
            layout, reasons = self._search.with_mine(cell, opened, opened ^ number)
            if layout:
                needed |= number
            else:
                proof &= reasons
        return needed.bit_count() == DEPTH

    def _gap(self, cell: int, other: int) -> int:
        (x, y), (other_x, other_y) = self._shape.xy(cell), self._shape.xy(other)
        return abs(x - other_x) + abs(y - other_y)
