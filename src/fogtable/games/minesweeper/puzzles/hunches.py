"""How a cell looks at a glance, to someone who never holds two numbers against each other."""

from math import prod
from typing import NamedTuple

from fogtable.games.minesweeper.puzzles.levels import Position

CERTAIN = 840_000
"""Chances here are whole numbers out of this, which any count of neighbours divides."""

_USUALLY_MINES, _USUALLY_SAFE = 2, 5
_ALONE = 7
"""How many covered cells are round a number that stands alone."""


class Glance(NamedTuple):
    """Each field is a hunch: that the cell with the lowest value is the safest."""

    mean_share: int
    """A number's share is its mines over its covered cells."""
    naive_bayes: int
    """The risk if each number were a separate piece of evidence."""
    hemmed_in: int
    """The mean share, but never a cell whose numbers all stand alone, where proofs are rare."""
    lowest_number: int
    most_numbers: int
    """Negative."""


def glances(position: Position, finding_mines: bool) -> dict[int, Glance]:
    """For the frontier. `finding_mines` first sets aside those that one number proves."""
    covered: dict[int, set[int]] = {}
    for cell, numbers in position.frontier.items():
        for number in numbers:
            covered.setdefault(number, set()).add(cell)
    shown = {number: int(position.view.cells[number]) for number in covered}
    full = [near for number, near in covered.items() if len(near) == shown[number]]
    found = set().union(*full) if finding_mines else set()
    alone = {number for number, near in covered.items() if len(near) >= _ALONE}
    share = {
        number: CERTAIN * (shown[number] - len(near & found)) // len(rest)
        for number, near in covered.items()
        if (rest := near - found)
    }

    def glance(cell: int, numbers: list[int]) -> Glance:
        shares = [CERTAIN] if cell in found else [share[number] for number in numbers]
        mine = _USUALLY_MINES * prod([each * _USUALLY_SAFE for each in shares])
        safe = _USUALLY_SAFE * prod([(CERTAIN - each) * _USUALLY_MINES for each in shares])
        mean = sum(shares) // len(shares)
        return Glance(
            mean_share=mean,
            naive_bayes=CERTAIN * mine // (mine + safe),
            hemmed_in=CERTAIN if alone.issuperset(numbers) else mean,
            lowest_number=min([shown[number] for number in numbers]),
            most_numbers=-len(numbers),
        )

    return {cell: glance(cell, numbers) for cell, numbers in position.frontier.items()}
