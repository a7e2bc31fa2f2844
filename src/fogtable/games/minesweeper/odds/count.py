"""Counting layouts within a budget: each piece of the frontier, then all under the mine total.

The budget is counted, not timed, so that it gives one answer on every machine.

A piece is swept box by box. A box is a group of cells that touch the same numbers, so only its
count of mines matters. A state is what the unfinished numbers still need, five bits each in one
integer. Partial layouts with the same state have the same future, so they share a tally: how many
there are for each count of mines, again packed in one integer. Merging is then an addition, and a
mine is a shift.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, perm
from operator import mul
from typing import NamedTuple

from fogtable.core.chance import Chance

POSITION_STEPS = 3_000_000


class OverBudget(Exception):
    """The exact answer would take more work than was allowed."""


class Budget:
    """Steps left to spend. A step is under a microsecond of work, and keeps under 100 bytes."""

    __slots__ = ("_whole", "left")

    def __init__(self, steps: int = POSITION_STEPS, within: "Budget | None" = None) -> None:
        self.left = steps
        self._whole = within

    def spend(self, steps: int) -> None:
        """Pays for work before it is done."""
        if steps > self.left:
            raise OverBudget
        if self._whole:
            self._whole.spend(steps)
        self.left -= steps


def _product_steps(bits: int, other_bits: int) -> int:
    """What it costs to multiply two integers of these sizes, and to keep the result."""
    return 1 + (bits + other_bits >> 10) + (bits * other_bits >> 19)


Clue = tuple[tuple[int, ...], int]
"""Some cells, and how many of them are mines."""
Box = list[int]

_FIELD = 5
_SIGN = 1 << _FIELD - 1
_WAYS = [[comb(size, mines) for mines in range(size + 1)] for size in range(9)]


class Piece:
    """Clues that share cells, counted. `tallies[n]` layouts have `fewest + n` mines."""

    __slots__ = ("_bits", "_mined", "_stages", "cells", "clues", "fewest", "tallies")

    def __init__(self, clues: Sequence[Clue], budget: Budget) -> None:
        budget.spend(20 * len(clues))
        touched: dict[int, tuple[int, ...]] = {}
        for index, (cells, _) in enumerate(clues):
            for cell in cells:
                touched[cell] = (*touched.get(cell, ()), index)
        self.clues, self.cells = clues, touched.keys()
        self._bits = bits = len(touched) + 1
        self._stages: list[tuple[Box, list[tuple[int, int, int, int]], dict[int, int]]] = []
        self._mined: list[tuple[Box, list[int]]] | None = None

        layer = {0: 1}
        for box, opening, unit, room, signs in _route(clues, touched):
            choices = [
                (opening - mines * unit, mines * bits, ways, mines)
                for mines, ways in enumerate(_WAYS[len(box)])
            ]
            size = max(layer.values()).bit_length() + len(box) * bits + signs.bit_length()
            budget.spend(10 + len(layer) * len(choices) * (1 + (size >> 10)))
            self._stages.append((box, choices, layer))
            merged: dict[int, int] = {}
            for state, tally in layer.items():
                for change, shift, ways, _ in choices:
                    after = state + change
                    # A sign bit shows a number with too many mines, or too little room left.
                    if not (after | room - after) & signs:
                        merged[after] = merged.get(after, 0) + (tally * ways << shift)
            if not (layer := merged):
                break
        total = layer.get(0, 0)
        self.fewest = max(0, (total & -total).bit_length() - 1) // bits
        self.tallies = self._unpack(total, budget)

    def mined(self, budget: Budget) -> list[tuple[Box, list[int]]]:
        """For each box, the part of `tallies` in which a given cell of it is a mine."""
        if self._mined is None:
            found, futures = [], {0: 1}
            for box, choices, layer in reversed(self._stages):
                sizes = max(layer.values()).bit_length(), max(futures.values()).bit_length()
                budget.spend(5 + len(layer) * (len(choices) + _product_steps(*sizes)))
                earlier, mines_in_box = {}, 0
                for state, tally in layer.items():
                    future = weighted = 0
                    for change, shift, ways, mines in choices:
                        if after := futures.get(state + change):
                            after = after * ways << shift
                            future += after
                            weighted += after * mines
                    if future:
                        earlier[state] = future
                        mines_in_box += tally * weighted
                found.append((box, self._unpack(mines_in_box // len(box), budget)))
                futures = earlier
            self._mined = found
        return self._mined

    def draw(self, mines: int, chance: Chance) -> list[int]:
        """One of the layouts with this many mines, each as likely as any other."""
        drawn: list[int] = []
        state, mask = 0, (1 << self._bits) - 1
        for box, choices, layer in reversed(self._stages):
            weights = [
                ways * (layer.get(state - change, 0) >> (mines - here) * self._bits & mask)
                for change, _, ways, here in choices[: mines + 1]
            ]
            here = _pick(weights, chance)
            drawn += chance.shuffled(box)[:here]
            state, mines = state - choices[here][0], mines - here
        return drawn

    def _unpack(self, tally: int, budget: Budget) -> list[int]:
        bits, tallies = self._bits, []
        tally >>= self.fewest * bits
        if (size := tally.bit_length()) > 2048:
            budget.spend(size // bits * (size >> 12))
        mask = (1 << bits) - 1
        while tally:
            tallies.append(tally & mask)
            tally >>= bits
        return tallies


def split(clues: Iterable[Clue]) -> list[list[Clue]]:
    """The clues in groups that share no cell, without repeats."""
    waiting = dict.fromkeys(clues)
    on_cell: dict[int, list[Clue]] = {}
    for clue in waiting:
        for cell in clue[0]:
            on_cell.setdefault(cell, []).append(clue)
    groups = []
    while waiting:
        group = [waiting.popitem()[0]]
        for cells, _ in group:
            for cell in cells:
                for clue in on_cell.pop(cell, ()):
                    if clue in waiting:
                        del waiting[clue]
                        group.append(clue)
        # The last clue reached is at one end of the piece, which is the place to start.
        groups.append(group[::-1])
    return groups


def _pick(weights: Sequence[int], chance: Chance) -> int:
    """An index, drawn in proportion to its weight."""
    index, ticket = 0, chance.below(sum(weights))
    while (ticket := ticket - weights[index]) >= 0:
        index += 1
    return index


def _route(
    clues: Sequence[Clue], touched: dict[int, tuple[int, ...]]
) -> Iterator[tuple[Box, int, int, int, int]]:
    """The boxes, in an order that keeps few clues unfinished at once.

    With each comes, packed as a state is: the need of the clues that it starts, a 1 for each
    clue that it touches, the room that each clue has left after it, and the sign bits.
    """
    boxes: dict[tuple[int, ...], Box] = {}
    for cell, indexes in touched.items():
        boxes.setdefault(indexes, []).append(cell)
    units = [0] * len(clues)
    free_units: list[int] = []
    unfinished: dict[int, int] = {}
    room = signs = 0
    for index in range(len(clues)):
        while not units[index] or unfinished:
            nearest_done = min(unfinished, key=unfinished.__getitem__) if unfinished else index
            for cell in clues[nearest_done][0]:
                if not (box := boxes.pop(touched[cell], None)):
                    continue
                opening = unit = 0
                for each in touched[cell]:
                    if not units[each]:
                        units[each] = free_units.pop() if free_units else 1 << signs.bit_length()
                        signs |= _SIGN * units[each]
                        unfinished[each] = len(clues[each][0])
                        room += unfinished[each] * units[each]
                        opening += clues[each][1] * units[each]
                    unit += units[each]
                room -= len(box) * unit
                for each in touched[cell]:
                    unfinished[each] -= len(box)
                    if not unfinished[each]:
                        del unfinished[each]
                        free_units.append(units[each])
                yield box, opening, unit, room, signs


class Risks(NamedTuple):
    """A cell's chance of a mine is its weight over `total`."""

    total: int
    boxes: list[tuple[Box, int]]
    outside: int
    """The weight of each cell that no clue touches."""


class Count:
    """The ways to put `mines` mines in `cells` cells so that every piece is satisfied."""

    def __init__(self, pieces: Sequence[Piece], cells: int, mines: int, budget: Budget) -> None:
        # Pieces with one possible total go first, while the running tallies are short.
        self.pieces = sorted(pieces, key=lambda piece: len(piece.tallies))
        self.cells, self.mines = cells, mines
        self.outside = cells - sum([len(piece.cells) for piece in pieces])
        self._spare = mines - sum([piece.fewest for piece in pieces])
        self.total = 0
        """In proportion to the layouts, and 0 if there is none."""
        if pieces and not self.pieces[0].tallies:
            return

        self._running = [tallies := [1]]
        for piece in self.pieces:
            sizes = max(tallies).bit_length(), len(piece.cells)
            budget.spend(5 + len(tallies) * len(piece.tallies) * _product_steps(*sizes))
            self._running.append(tallies := _convolve(tallies, piece.tallies))

        # With n more mines on the frontier, the outside has comb(outside, spare - n) layouts.
        # Those are huge on a large board and only their ratios matter, so they are scaled down.
        most, least = min(self._spare, self.outside), max(0, self._spare - len(tallies) + 1)
        if most < least:
            return
        bits = (most - least + 1) * self.outside.bit_length()
        budget.spend(len(tallies) * (3 + _product_steps(bits, max(tallies).bit_length() + 60)))
        self._least, self._scale = least, perm(most, most - least) * (self.outside or 1)
        self._weights, weight = [0] * len(tallies), self._scale
        for outside_mines in range(least, most + 1):
            self._weights[self._spare - outside_mines] = weight
            weight = weight * (self.outside - outside_mines) // (outside_mines + 1)
        self.total = sum(map(mul, tallies, self._weights))

    @cached_property
    def layouts(self) -> int:
        return self.total and self.total * comb(self.outside, self._least) // self._scale

    def share_of(self, whole: "Count") -> Fraction:
        """The part of `whole`'s layouts that this count, which was `given` more, keeps."""
        if not self.total:
            return Fraction(0)
        # The ratio of the two binomials, from the few factors by which they differ.
        ours, theirs = self.total * whole._scale, whole.total * self._scale
        for upper, lower in (
            (self.outside, whole.outside),
            (whole._least, self._least),
            (whole.outside - whole._least, self.outside - self._least),
        ):
            ours *= perm(upper, max(0, upper - lower))
            theirs *= perm(lower, max(0, lower - upper))
        return Fraction(ours, theirs)

    def given(self, clues: Sequence[Clue], budget: Budget) -> "Count":
        """The count with more clues. Only the pieces that they touch are swept again."""
        cells = {cell for clue in clues for cell in clue[0]}
        joined, kept = list(clues), []
        for piece in self.pieces:
            if piece.cells.isdisjoint(cells):
                kept.append(piece)
            else:
                joined += piece.clues
        return Count([*kept, Piece(joined, budget)], self.cells, self.mines, budget)

    def risks(self, budget: Budget) -> Risks:
        boxes = []
        bits = self.total.bit_length()
        later = self._weights
        for piece, earlier in zip(self.pieces[::-1], self._running[-2::-1], strict=True):
            mined, span = piece.mined(budget), len(piece.tallies)
            budget.spend(
                2 * span * len(earlier) * _product_steps(max(earlier).bit_length(), bits)
                + len(mined) * span * _product_steps(len(piece.cells), bits)
            )
            # What the rest of the board weighs, for each count of mines in this piece.
            rest = [sum(map(mul, earlier, later[extra:])) for extra in range(span)]
            boxes += [(box, sum(map(mul, tallies, rest))) for box, tallies in mined]
            later = [sum(map(mul, piece.tallies, later[n : n + span])) for n in range(len(earlier))]
        on_frontier = sum([len(box) * weight for box, weight in boxes])
        outside = (self.mines * self.total - on_frontier) // (self.outside or 1)
        return Risks(self.total, boxes, outside)

    def draw_frontier(self, chance: Chance) -> list[int]:
        """The mines that a uniformly drawn layout has on the frontier."""
        drawn = []
        extra = _pick(list(map(mul, self._running[-1], self._weights)), chance)
        for piece, earlier in zip(self.pieces[::-1], self._running[-2::-1], strict=True):
            weights = [
                tally * earlier[extra - here] if 0 <= extra - here < len(earlier) else 0
                for here, tally in enumerate(piece.tallies)
            ]
            here = _pick(weights, chance)
            drawn += piece.draw(piece.fewest + here, chance)
            extra -= here
        return drawn


def _convolve(first: list[int], second: list[int]) -> list[int]:
    sums = [0] * (len(first) + len(second) - 1)
    for offset, factor in enumerate(second):
        for index, tally in enumerate(first, offset):
            sums[index] += tally * factor
    return sums
