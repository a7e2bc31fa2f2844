"""Scoring a guess by its risk and by the position that each number it might show would leave.

A score estimates the logarithm of the chance of winning, up to a constant, so 0.01 is worth a
hundredth of that chance. The weights are a least-squares fit to expert games in which close
guesses were chosen at random.
"""

from collections.abc import Iterator
from math import log

from fogtable.games.minesweeper.bots.table import Table
from fogtable.games.minesweeper.bots.tosses import Tosses
from fogtable.games.minesweeper.odds import Budget
from fogtable.games.minesweeper.odds.count import Count
from fogtable.games.minesweeper.odds.sweep import Clue

_CANDIDATES = 10
_CANDIDATE_SPREAD = 0.12
_ENOUGH_OUTCOMES = 0.995

# The cell itself
_SAFETY = 0.788
"""Less than 1, since surviving a larger risk teaches more."""
_INSIDE_TOSS, _BESIDE_TOSS = 0.682, 0.647
_FRONTIER_NEIGHBOUR = -0.0033
_NO_NEW_NEIGHBOUR = -0.0063
_FAR_FROM_FRONTIER = 0.0097
_EDGE = -0.0045
_EARLY_CORNER = 0.0157

# The position afterwards
_SURPRISE = 0.0098
_DOUBT = -0.0181
_NEXT_RISK, _NEXT_RISK_IF_DANGEROUS, _NEXT_RISK_IF_EARLY = -0.183, -2.09, -0.203
_SECOND_RISK = -0.287
_RISK_AFTER_ONE_SAFE = -0.267
_RISK_AFTER_MUTE_SAFE = -0.657
_THREE_SAFE = 0.0133
_TELLING_SAFE = 0.0100


def candidates(table: Table, tosses: Tosses) -> list[int]:
    """The few cells that are worth a closer look, the most promising first."""
    rough, far_kinds = {}, set()
    for cell, risk in table.risk.items():
        if table.is_reckless(cell):
            continue
        around = table.around(cell)
        new = len([near for near in around if near not in table.frontier])
        if cell not in table.frontier and new == len(around):
            # Far from the frontier, cells differ only in how many neighbours they have.
            if new in far_kinds:
                continue
            far_kinds.add(new)
        spent = log(1 - tosses.inside.get(cell, 0)) + 0.7 * log(1 - tosses.beside.get(cell, 0))
        rough[cell] = log(1 - risk) - spent - 0.008 * new
    best = sorted(rough, key=lambda cell: (-rough[cell], cell))[:_CANDIDATES]
    return [cell for cell in best if rough[cell] > rough[best[0]] - _CANDIDATE_SPREAD]


def score(table: Table, tosses: Tosses, cell: int, budget: Budget) -> float:
    around, sides = table.around(cell), len(table.shape.steps[cell])
    on_frontier = len([near for near in around if near in table.frontier])
    outcomes = list(_outcomes(table, cell, budget))
    afterwards = sum(
        chance * (_prospects(table, cell, count, budget) - _SURPRISE * log(chance))
        for chance, count in outcomes
    )
    return (
        afterwards / sum(chance for chance, _ in outcomes)
        + _SAFETY * log(1 - table.risk[cell])
        - _INSIDE_TOSS * log(1 - tosses.inside.get(cell, 0))
        - _BESIDE_TOSS * log(1 - tosses.beside.get(cell, 0))
        + _FRONTIER_NEIGHBOUR * on_frontier
        + _NO_NEW_NEIGHBOUR * (on_frontier == len(around))
        + _FAR_FROM_FRONTIER * (not on_frontier and cell not in table.frontier)
        + _EDGE * (sides == 5)
        + _EARLY_CORNER * (sides == 3) * (table.unknown_share - 0.5)
    )


def _outcomes(table: Table, cell: int, budget: Budget) -> Iterator[tuple[float, Count]]:
    """For each number that the cell may show if it is safe: its chance, and the new count."""
    around, safety, covered = table.around(cell), 1 - table.risk[cell], 0.0
    for mines in range(len(around) + 1):
        clues: list[Clue] = [((cell,), 0), (around, mines)]
        count = table.count.given(clues if around else clues[:1], budget)
        if chance := count.share_of(table.count) / safety:
            yield chance, count
            if (covered := covered + chance) > _ENOUGH_OUTCOMES:
                return


def _prospects(table: Table, opened: int, count: Count, budget: Budget) -> float:
    """How good a position is: what is safe in it, and what the next guess would cost."""
    total, boxes, outside = count.risks(budget)
    safe, certain, risks, doubt = [], set(), [], 0.0
    for box, weight in boxes:
        if 0 < weight < total:
            risks += [risk := weight / total] * len(box)
            doubt += len(box) * risk * (1 - risk)
        else:
            certain.update(box)
            safe += [cell for cell in box if not weight and cell != opened]
    if 0 < outside < total:
        risks += [outside / total] * min(count.outside, 2)
    safe_outside = 0 if outside else count.outside
    next_risk, second_risk = (2 * sorted(risks)[:2] or [0.0, 0.0])[:2]

    value = _DOUBT * doubt
    if not (safe or safe_outside):
        slope = (
            _NEXT_RISK_IF_DANGEROUS * table.best_risk + _NEXT_RISK_IF_EARLY * table.unknown_share
        )
        return value + (_NEXT_RISK + slope) * next_risk + _SECOND_RISK * second_risk

    # A safe cell is mute if it has no neighbour in doubt, and telling if few are new to us.
    mute, telling, seen = not safe_outside, False, table.around(opened)
    for cell in safe:
        if in_doubt := [near for near in table.around(cell) if near not in certain]:
            mute = False
            if sum(near not in table.frontier and near not in seen for near in in_doubt) <= 1:
                telling = True
                break
    return (
        value
        + _RISK_AFTER_ONE_SAFE * (len(safe) + safe_outside == 1) * next_risk
        + _RISK_AFTER_MUTE_SAFE * mute * next_risk
        + _THREE_SAFE * (len(safe) + safe_outside >= 3)
        + _TELLING_SAFE * telling
    )
