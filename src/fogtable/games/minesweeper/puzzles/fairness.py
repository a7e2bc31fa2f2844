"""Turning away the questions that could be answered without reasoning.

A hunch is how a cell looks at a glance, to someone who never holds two numbers against each other.
"""

from collections.abc import Collection
from fractions import Fraction
from math import prod
from typing import NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.odds.settle import members
from fogtable.games.minesweeper.puzzles.levels import StudiedBoard

_CERTAIN = 840_000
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


def _glances(position: StudiedBoard, finding_mines: bool) -> dict[int, Glance]:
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
        number: _CERTAIN * (shown[number] - len(near & found)) // len(rest)
        for number, near in covered.items()
        if (rest := near - found)
    }

    def glance(cell: int, numbers: list[int]) -> Glance:
        shares = [_CERTAIN] if cell in found else [share[number] for number in numbers]
        mine = _USUALLY_MINES * prod([each * _USUALLY_SAFE for each in shares])
        safe = _USUALLY_SAFE * prod([(_CERTAIN - each) * _USUALLY_MINES for each in shares])
        mean = sum(shares) // len(shares)
        return Glance(
            mean_share=mean,
            naive_bayes=_CERTAIN * mine // (mine + safe),
            hemmed_in=_CERTAIN if alone.issuperset(numbers) else mean,
            lowest_number=min([shown[number] for number in numbers]),
            most_numbers=-len(numbers),
        )

    return {cell: glance(cell, numbers) for cell, numbers in position.frontier.items()}


ASKED = 5
PENALTY = 4
"""The reward for odds is 1 less this many times the mean error."""

_PICKS_FOR_A_HIT = 5
"""No hunch is right more often than once in this many, on any one puzzle."""
_CLEAR_LEAD = Fraction(1, 100)
"""By how much the best guess beats the next, so that it takes judgement and not long division."""
_BLIND_ERROR = _CERTAIN * ASKED * 7 // (10 * PENALTY) + ASKED
"""The total error that earns 0.3, and room for rounding. No constant or glance may have less."""
_FEWEST_UNCERTAIN = 3


def hides_its_best(position: StudiedBoard) -> bool:
    """Whether the best cells are on the frontier, and a small part of it."""
    frontier = position.frontier
    if position.settled.safe.bit_count() * _PICKS_FOR_A_HIT > len(frontier):
        return False  # as below, without counting layouts
    return position.best <= frontier.keys() and _mostly_miss(position, suspects(position))


def has_clear_best(position: StudiedBoard) -> bool:
    odds = position.odds
    if not (lowest := odds.best_risk()):
        return True
    others = [weight for cell, weight in odds.frontier.items() if cell not in position.best]
    others.append(odds.outside_weight if odds.count.outside else odds.total)
    return Fraction(min(others), odds.total) - lowest >= _CLEAR_LEAD


def defeats_hunches(position: StudiedBoard) -> bool:
    """Whether each rule of thumb misses, even if it is told which cells are certain mines."""
    cells = suspects(position)
    # Where one number shows a safe cell, setting the found mines aside is the reasoning asked for.
    looks = _glances(position, finding_mines=not position.settled.safe)
    for values in zip(*(looks[cell] for cell in cells), strict=True):
        lowest = min(values)
        picks = [cell for cell, value in zip(cells, values, strict=True) if value == lowest]
        if not _mostly_miss(position, picks):
            return False
    return True


def cells_to_ask(position: StudiedBoard, chance: Chance) -> list[int] | None:
    """Frontier cells whose risks are far from any one number, and from how they look.

    They are drawn at random and swapped only until they pass. If the most misleading were taken,
    a model could learn to say the opposite of what it sees.
    """
    total, weights = position.odds.total, _weights(position)
    looks = _glances(position, finding_mines=True)
    uncertain = {cell for cell, weight in weights.items() if 0 < weight < total}
    risk = {cell: _CERTAIN * weight // total for cell, weight in weights.items()}
    by_mean = {cell: abs(look.mean_share - risk[cell]) for cell, look in looks.items()}
    by_bayes = {cell: abs(look.naive_bayes - risk[cell]) for cell, look in looks.items()}

    def least_error(cells: list[int]) -> int:
        if (lacking := _FEWEST_UNCERTAIN - len(uncertain.intersection(cells))) > 0:
            return -lacking
        lowest, low, _, high, highest = sorted(map(risk.__getitem__, cells))
        by_median = highest + high - low - lowest  # which is the best constant
        return min(by_median, *(sum(map(by.__getitem__, cells)) for by in (by_mean, by_bayes)))

    deck = chance.shuffled(position.frontier)
    asked = deck[:ASKED]
    for spare in deck[ASKED:]:
        if least_error(asked) >= _BLIND_ERROR:
            return chance.shuffled(asked)
        swaps = ([*asked[:out], spare, *asked[out + 1 :]] for out in range(ASKED))
        asked = max(asked, *swaps, key=least_error)
    return None


def _weights(position: StudiedBoard) -> dict[int, int]:
    """Each frontier cell's risk, times the odds' `total`."""
    odds, settled = position.odds, position.settled
    mines, safe = members(settled.mines), members(settled.safe)
    return odds.frontier | dict.fromkeys(mines, odds.total) | dict.fromkeys(safe, 0)


def suspects(position: StudiedBoard) -> list[int]:
    """The frontier, without its certain mines."""
    return [cell for cell, weight in _weights(position).items() if weight < position.odds.total]


def _mostly_miss(position: StudiedBoard, picks: Collection[int]) -> bool:
    return len(position.best.intersection(picks)) * _PICKS_FOR_A_HIT <= len(picks)
