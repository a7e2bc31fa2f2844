"""Deep positions, which play hardly ever reaches.

The numbers of a layout are shown one at a time, and any that makes a cell safe is taken back. If
all that it made safe had long proofs, the board as it stood is offered first.

The search looks for a layout with a mine on a given cell, by mending the true one. Counting every
layout would answer this too, but a board under construction asks a thousand times, and most answers
are a few mines away. The search is complete, so its order of trying decides which layout it finds
and never whether it finds one.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.puzzles.levels import StudiedBoard, in_reach
from fogtable.games.minesweeper.rules.board import COVERED, Grid, grid
from fogtable.games.minesweeper.view import View

Cells = int
"""A set, with a bit for each cell."""


def cells_of(cells: Iterable[int]) -> Cells:
    return sum(1 << cell for cell in cells)


@lru_cache(maxsize=4096)
def each(cells: Cells) -> tuple[int, ...]:
    """In reading order."""
    found = []
    while cells:
        found.append((cells & -cells).bit_length() - 1)
        cells &= cells - 1
    return tuple(found)


class Finding(NamedTuple):
    layout: Cells
    """0 if there is none."""
    reasons: Cells = 0
    """If there is none, numbers that are enough to rule them all out."""


class Search:
    """Layouts that fit some numbers of the true layout, `mines`, whatever their total."""

    def __init__(self, shape: Grid, mines: Cells) -> None:
        self._mines = mines
        self._around = [cells_of(shape.neighbours(cell)) for cell in range(shape.size)]
        self._shown = [(near & mines).bit_count() for near in self._around]

    def fits(self, layout: Cells, number: int) -> bool:
        mines = (layout & self._around[number]).bit_count()
        return mines == self._shown[number] and not layout >> number & 1

    def with_mine(self, cell: int, opened: Cells, numbers: Cells) -> Finding:
        """A layout with a mine on `cell`, that fits the `numbers` among the `opened` cells."""
        self._numbers = numbers
        self._dead_ends = [1] * len(self._around)
        self._because = [0] * len(self._around)
        """For each cell that is not free, the numbers and the chosen cells that fixed it."""
        mine = 1 << cell
        layout, blamed = self._mend(
            self._mines | mine, ~(opened | mine), self._around[cell] & numbers, 0
        )
        return Finding(layout, blamed & numbers)

    def _mend(self, layout: Cells, free: Cells, unread: Cells, wrong: Cells) -> tuple[Cells, Cells]:
        """A layout that differs only in `free` cells, or else 0 and what is to blame.

        Any number that is neither `unread` nor `wrong` is met.
        """
        around, numbers = self._around, self._numbers
        while unread:
            number = unread.bit_length() - 1
            near, bit = around[number] & free, 1 << number
            room = near.bit_count()
            need = self._shown[number] - (around[number] & layout & ~free).bit_count()
            if not 0 <= need <= room:
                return 0, self._blame(number, ~free & (layout if need < 0 else ~layout))
            if room and need in (0, room):
                blamed = self._blame(number, ~free & (~layout if need else layout))
                layout, free = layout | near if need else layout & ~near, free ^ near
                for cell in each(near):
                    self._because[cell] = blamed
                    unread |= around[cell] & numbers
            unread ^= bit
            wrong = wrong & ~bit if (near & layout).bit_count() == need else wrong | bit
        if not wrong:
            return layout, 0

        number, changes = self._narrowest_choice(layout, free, wrong)
        blamed = self._blame(number, ~free)
        for cell in changes:
            free, unread = free ^ 1 << cell, unread | around[cell] & numbers
            self._because[cell] = 1 << cell
            mended, failure = self._mend(layout ^ 1 << cell, free, unread, wrong)
            if mended or not failure >> cell & 1:
                return mended, failure  # If this choice is not to blame, no other will help.
            self._because[cell] = failure ^ 1 << cell  # and so it stays as it is
            blamed |= self._because[cell]
        self._dead_ends[number] += 1
        return 0, blamed

    def _blame(self, number: int, fixed: Cells) -> Cells:
        """The number, and all that fixed those of its cells."""
        blamed = 1 << number
        for cell in each(self._around[number] & fixed):
            blamed |= self._because[cell]
        return blamed

    def _narrowest_choice(self, layout: Cells, free: Cells, wrong: Cells) -> tuple[int, list[int]]:
        """A wrong number, and cells of which one must change, the most promising first.

        Numbers that were dead ends come early, so that a hopeless choice is soon found out.
        """
        around, crowded, choices = self._around, 0, []
        for number in each(wrong):
            excess = (around[number] & layout).bit_count() - self._shown[number]
            crowded |= (excess > 0) << number
            changes = around[number] & free & (layout if excess > 0 else ~layout)
            tries = changes.bit_count() - abs(excess) + 1
            choices.append((tries / self._dead_ends[number], number, changes, tries))
        _, number, changes, tries = min(choices)
        alike = crowded if crowded >> number & 1 else wrong ^ crowded

        def harm(cell: int) -> int:
            touched, helped = around[cell] & self._numbers, around[cell] & alike
            return touched.bit_count() - 2 * helped.bit_count()

        return number, sorted(each(changes), key=harm)[:tries]


DEPTH = 12
"""A cell that the numbers prove safe has this many or more that no proof can do without."""

_SIDE, _MINES = 12, 40


def built_positions(chance: Chance) -> Iterator[StudiedBoard]:
    """Board after board, without end."""
    shape = grid(_SIDE, _SIDE)
    while True:
        deck = chance.shuffled(range(shape.size))
        layout, site = shape.layout(deck[:_MINES]), _Site(shape, deck[:_MINES], deck[_MINES:])
        for number in deck[_MINES:]:
            if layout[number] != "0" and (opened := site.show(number)):
                cells = [shown if opened >> at & 1 else COVERED for at, shown in enumerate(layout)]
                yield StudiedBoard(View(_SIDE, _SIDE, _MINES, "".join(cells), flag_win=False))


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
