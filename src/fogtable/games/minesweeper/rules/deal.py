"""Where the mines go, once the first click is known.

For a board that logic alone clears, the deal is played, and mines are moved wherever logic stalls.
The logic is a person's: one number, two numbers that overlap, and the mine total at the end. None
of these is undone by moving mines among the cells that are still unknown, so a stall is repaired on
the spot. Stored games replay through this file: its output must never change, which is why it
shares nothing with the odds or the bots.
"""

from collections.abc import Collection, Iterator
from itertools import islice

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.games.minesweeper.rules.board import Grid, grid
from fogtable.games.minesweeper.rules.config import Config


def deal_mines(config: Config, seed: str, first_click: int) -> list[int]:
    """The first cells of one shuffle, skipping those that the click protects.

    So a seed gives nearly the same board wherever the player starts.
    """
    shape = grid(config.width, config.height)
    protected = {first_click}
    if config.first_click == "opening":
        protected.update(shape.neighbours(first_click))
    order = Chance(seed).deal(range(shape.size))
    mines = list(islice((cell for cell in order if cell not in protected), config.mines))
    if config.no_guess:
        return _remove_guesses(shape, mines, first_click, Chance(seed, "no_guess"))
    return mines


_MOST_PASSES, _FEWEST_PASSES, _CELLS_FOR_PASSES = 200, 12, 200_000


def _remove_guesses(shape: Grid, mines: list[int], first_click: int, chance: Chance) -> list[int]:
    """The mines of a board that is like this one and needs no guess after the first click."""
    passes = max(_FEWEST_PASSES, min(_MOST_PASSES, _CELLS_FOR_PASSES // shape.size))
    opening = [first_click, *shape.neighbours(first_click)]
    elsewhere = [cell for cell in range(shape.size) if cell not in opening]
    layout = set(mines)
    for _ in range(passes):
        if not (unknown := _Pass(shape, layout, chance).play(opening)):
            return sorted(layout)
        # Walled in, or down to a coin toss. Cells that are all mines are found by the total.
        gaps = [cell for cell in unknown if cell not in layout]
        spare = sorted(layout.difference(unknown))
        if 2 * len(gaps) <= len(spare):
            layout.difference_update(islice(chance.deal(spare), len(gaps)))
            layout.update(gaps)
        else:
            layout = set(islice(chance.deal(elsewhere), len(mines)))

    # On a very narrow board almost any mine is a wall, so they go to the far ends.
    x, y = shape.xy(first_click)
    elsewhere.sort(key=lambda cell: -max(abs(cell % shape.width - x), abs(cell // shape.width - y)))
    layout = set(elsewhere[: len(mines)])
    if _Pass(shape, layout, chance, density=1).play(opening):
        raise malformed("No no-guess board was found for this first click. Open another cell.")
    return sorted(layout)


class _Pass:
    """One play of a board, which changes `layout` as it goes.

    It tests the layout itself where a player would test numbers: a number's unknown cells are
    all alike exactly when the number says so.
    """

    def __init__(
        self, shape: Grid, layout: set[int], chance: Chance, density: float | None = None
    ) -> None:
        self._steps, self._layout, self._chance = shape.steps, layout, chance
        self._density = len(layout) / shape.size if density is None else density
        self._known = bytearray(shape.size)
        self._left = [shape.size - len(layout), len(layout)]
        """How many of the unknown cells are safe, and how many are mines."""
        self._pools = [[cell for cell in range(shape.size) if cell not in layout], sorted(layout)]
        """Likewise the cells themselves, along with some that have since become known."""
        self._numbers: dict[int, list[int]] = {}
        """The unknown cells around each open number that has any."""
        self._changed: dict[int, None] = {}
        self._to_compare: dict[int, None] = {}

    def play(self, opening: list[int]) -> list[int]:
        """Gives the cells that stay unknown."""
        self._learn(opening)
        while all(self._left):
            if self._changed:
                self._read(self._changed.popitem()[0])
            elif self._to_compare:
                self._compare(self._to_compare.popitem()[0])
            elif not self._repair():
                return [cell for cell, known in enumerate(self._known) if not known]
        return []

    def _read(self, number: int) -> None:
        cells = self._numbers[number]
        if self._layout.isdisjoint(cells) or self._layout.issuperset(cells):
            self._learn(cells.copy())
        else:
            self._to_compare[number] = None

    def _compare(self, number: int) -> None:
        """Two numbers settle the cells that they do not share, if they differ by all they can."""
        ours, layout = self._numbers[number], self._layout
        for other in dict.fromkeys(near for cell in ours for near in self._numbers_at(cell)):
            theirs = self._numbers[other]
            only_ours = [cell for cell in ours if cell not in theirs]
            only_theirs = [cell for cell in theirs if cell not in ours]
            for mines, safe in (only_ours, only_theirs), (only_theirs, only_ours):
                if (mines or safe) and layout.issuperset(mines) and layout.isdisjoint(safe):
                    self._changed[number] = None
                    self._learn(mines + safe)
                    return

    def _repair(self) -> bool:
        """Makes the cells around some number all mines or all safe, by trading with others."""
        # Taking mines from a crowded rest, and giving them to a sparse one, keeps the board even.
        crowded = self._left[True] > self._density * sum(self._left)
        for mined in crowded, not crowded:
            for cells in self._numbers.values():
                if len(cells) <= self._left[mined]:
                    self._trade(cells.copy(), mined)
                    return True
        return False

    def _trade(self, cells: list[int], mined: bool) -> None:
        wrong = [cell for cell in cells if (cell in self._layout) != mined]
        others = list(islice(self._draw(mined, cells), len(wrong)))
        self._layout.symmetric_difference_update(wrong + others)
        self._pools[not mined] += others
        for cell in others:
            self._changed.update(dict.fromkeys(self._numbers_at(cell)))
        self._learn(cells)

    def _draw(self, mined: bool, apart_from: Collection[int]) -> Iterator[int]:
        pool = self._pools[mined]
        while True:
            pick = self._chance.below(len(pool))
            pool[pick], pool[-1] = pool[-1], pool[pick]
            if not self._known[cell := pool.pop()] and cell not in apart_from:
                yield cell

    def _learn(self, cells: list[int]) -> None:
        known, numbers, changed = self._known, self._numbers, self._changed
        for cell in cells:
            known[cell] = True
            is_mine = cell in self._layout
            self._left[is_mine] -= 1
            unknown = []
            for step in self._steps[cell]:
                if not known[near := cell + step]:
                    unknown.append(near)
                elif near in numbers:
                    numbers[near].remove(cell)
                    changed[near] = None
                    if not numbers[near]:
                        del numbers[near], changed[near]
                        self._to_compare.pop(near, None)
            if unknown and not is_mine:
                numbers[cell], changed[cell] = unknown, None

    def _numbers_at(self, cell: int) -> list[int]:
        return [cell + step for step in self._steps[cell] if cell + step in self._numbers]
