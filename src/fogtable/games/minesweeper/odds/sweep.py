"""Counting the layouts of one piece of the frontier, box by box.

A box is a group of cells that touch the same numbers, so only its count of mines matters. A
state is what the unfinished numbers still need, five bits each in one integer. Partial layouts
with the same state have the same future, so they share a tally: how many there are for each
count of mines, again packed in one integer. Merging is then an addition, and a mine is a shift.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import comb

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.odds.budget import Budget, product_steps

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
                budget.spend(5 + len(layer) * (len(choices) + product_steps(*sizes)))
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
            here = pick(weights, chance)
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


def pick(weights: Sequence[int], chance: Chance) -> int:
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
