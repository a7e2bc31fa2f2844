"""Perfect play where few layouts are left: list them all, and search every line.

A set of layouts is one integer with a bit for each, so an open splits it with a few ANDs.
"""

from collections.abc import Container, Sequence
from itertools import combinations
from math import comb

from fogtable.games.minesweeper.bots.table import Table
from fogtable.games.minesweeper.odds import Budget
from fogtable.games.minesweeper.odds.sweep import Clue

Option = tuple[int, int, list[int]]
"""How many layouts survive a cell, the cell, and the survivors split by the number it shows."""


def perfect_guess(
    table: Table, cells: Sequence[int], clues: Sequence[Clue], mines: int, budget: Budget
) -> int:
    """The guess that wins the most layouts of `cells`, which hold exactly `mines` mines.

    It is reckless only if all of them are.
    """
    layouts = _list_layouts(cells, clues, mines, budget)
    budget.spend(len(cells) * (20 + len(layouts) // 8))
    columns = zip(*(f"{layout:0{len(cells)}b}"[::-1] for layout in layouts), strict=True)
    mined = {cell: int("".join(column), 2) for cell, column in zip(cells, columns, strict=True)}
    every = (1 << len(layouts)) - 1
    options = []
    for cell in cells:
        by_number = [every ^ mined[cell]]
        for near in filter(None, map(mined.get, table.shape.neighbours(cell))):
            pairs = zip([*by_number, 0], [0, *by_number], strict=True)
            by_number = [same & ~near | one_more & near for same, one_more in pairs]
        options.append((0, cell, by_number))
    best = _Search(budget).best(every, options, set(filter(table.is_reckless, cells)))[1]
    return min(cells, key=lambda cell: mined[cell].bit_count()) if best is None else best


class _Search:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._wins: dict[int, int] = {}

    def best(
        self, layouts: int, earlier: list[Option], barred: Container[int] = ()
    ) -> tuple[int, int | None]:
        """How many of the layouts can be won, and with which cell if it matters."""
        self._budget.spend(10 + 2 * len(earlier))
        options = []
        for _, cell, groups in earlier:
            # A cell that can show only one number teaches nothing, now or later.
            if len(groups := [part for group in groups if (part := group & layouts)]) > 1:
                options.append((-sum(groups).bit_count(), cell, groups))
        options.sort()
        most, best, everything = 1, None, layouts.bit_count()
        for negated, cell, groups in options:
            if (wins := -negated) <= most:
                break
            if cell in barred:
                continue
            for group in groups:
                if (size := group.bit_count()) > 1:
                    if group not in self._wins:
                        self._wins[group] = self.best(group, options)[0]
                    if (wins := wins - size + self._wins[group]) <= most:
                        break
            else:
                most, best = wins, cell
            if -negated == everything:  # a safe cell costs nothing, so no other can be better
                break
        return most, best


def _list_layouts(
    cells: Sequence[int], clues: Sequence[Clue], mines: int, budget: Budget
) -> list[int]:
    """Each layout as an integer with a bit for each of `cells`."""
    bit = {cell: 1 << index for index, cell in enumerate(cells)}
    layouts, decided = [0], 0
    for clue_cells, need in [*clues, (tuple(cells), mines)]:
        mask = sum(bit[cell] for cell in clue_cells)
        fresh = [bit[cell] for cell in clue_cells if not bit[cell] & decided]
        longer = []
        for layout in layouts:
            missing = need - (layout & mask).bit_count()
            if 0 <= missing <= mines - layout.bit_count():
                budget.spend(2 + comb(len(fresh), missing))
                longer += [layout + sum(more) for more in combinations(fresh, missing)]
        layouts, decided = longer, decided | mask
    return layouts
