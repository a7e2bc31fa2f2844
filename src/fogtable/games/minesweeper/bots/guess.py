"""Which cell to open when none is certainly safe."""

from fogtable.games.minesweeper.odds import Budget, Odds, OverBudget
from fogtable.games.minesweeper.odds.settle import holds, members


def safest_guess(odds: Odds) -> int:
    """The lowest risk. Of equals, the fewest neighbours, which most often shows a zero."""
    weight, outside, steps = odds.frontier.get, odds.outside_weight, odds.settled.shape.steps
    unknown = members(odds.settled.unknown)
    return min(unknown, key=lambda cell: (weight(cell, outside), len(steps[cell])))


def best_guess(odds: Odds) -> int:
    """The best chance of surviving both this guess and the next."""
    settled, budget = odds.settled, Budget(300_000)
    weight, outside, steps = odds.frontier.get, odds.outside_weight, settled.shape.steps
    cells = sorted(members(settled.unknown), key=lambda at: (weight(at, outside), len(steps[at])))
    best, best_score = cells[0], 0.0
    try:
        for cell in cells[:8]:
            if 1 - odds.risk(cell) <= best_score:
                break
            around = tuple(
                at for at in settled.shape.neighbours(cell) if holds(settled.unknown, at)
            )
            score = 0.0
            for number in range(len(around) + 1 if around else 0):
                after = odds.count.given([((cell,), 0), (around, number)], budget)
                if after.total:
                    total, boxes, rest = after.risks(budget)
                    risks = [risk for box, risk in boxes if box != [cell]]
                    least = min([*risks, rest if after.outside else total])
                    score += after.share_of(odds.count) * (1 - least / total)
            if score > best_score:
                best, best_score = cell, score
    except OverBudget:
        pass
    return best
