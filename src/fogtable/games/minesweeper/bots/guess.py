"""Which cell to open when none is certainly safe.

Where few layouts are left, play is perfect: list them all, and search every line. A set of layouts
is one integer with a bit for each, so an open splits it with a few ANDs.

Otherwise a guess is scored by its risk and by the position that each number it might show would
leave. A score estimates the logarithm of the chance of winning, up to a constant, so 0.01 is worth
a hundredth of that chance. The weights are a least-squares fit to expert games in which close
guesses were chosen at random.
"""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from math import comb, log

from fogtable.games.minesweeper.bots.dilemma import Dilemma, Tosses, find_tosses
from fogtable.games.minesweeper.odds import Budget, Odds, OverBudget
from fogtable.games.minesweeper.odds.count import Clue, Count
from fogtable.games.minesweeper.odds.settle import members

_ENDGAME_LAYOUTS, _ENDGAME_CELLS = 1000, 100
_ENDGAME_STEPS = 150_000
_LOOKAHEAD_STEPS = 600_000


def safest_guess(odds: Odds) -> int:
    """The lowest risk. Of equals, the fewest neighbours, which most often shows a zero."""
    weight, outside, steps = odds.frontier.get, odds.outside_weight, odds.settled.shape.steps
    unknown = members(odds.settled.unknown)
    return min(unknown, key=lambda cell: (weight(cell, outside), len(steps[cell])))


def best_guess(odds: Odds) -> int:
    """A search where that is small enough, then any toss that is due, then the best score.

    A reckless guess is never made, though once in many hundred games it would be the best.
    """
    budget = Budget(_LOOKAHEAD_STEPS)
    scores: dict[int, float] = {}
    with suppress(OverBudget):
        dilemma = Dilemma(odds, budget)
        for cells, clues, mines in islice(_endgames(dilemma), 2):
            with suppress(OverBudget):
                cell = _perfect_guess(dilemma, cells, clues, mines, Budget(_ENDGAME_STEPS))
                if not dilemma.is_reckless(cell):  # an island with no other guess can wait
                    return cell
        tosses = find_tosses(dilemma, budget)
        for cell in tosses.due(dilemma):
            if not dilemma.is_reckless(cell):
                return cell
        cells = _candidates(dilemma, tosses)
        if len(cells) == 1:
            return cells[0]
        for cell in cells:
            scores[cell] = _score(dilemma, tosses, cell, budget)
    return max(scores, key=scores.__getitem__) if scores else safest_guess(odds)


def _endgames(dilemma: Dilemma) -> Iterator[tuple[list[int], Sequence[Clue], int]]:
    """What is small enough to search: the whole board, or an island that nothing else bears on."""
    count = dilemma.count
    if count.cells <= _ENDGAME_CELLS and count.layouts <= _ENDGAME_LAYOUTS:
        clues = [clue for piece in count.pieces for clue in piece.clues]
        yield list(dilemma.risk), clues, count.mines
    for piece in count.pieces:
        if len(piece.tallies) > 1 or len(piece.cells) > _ENDGAME_CELLS:
            continue
        if piece.tallies[0] <= _ENDGAME_LAYOUTS and all(
            near in piece.cells for at in piece.cells for near in dilemma.around(at)
        ):
            yield list(piece.cells), piece.clues, piece.fewest


Option = tuple[int, int, list[int]]
"""How many layouts survive a cell, the cell, and the survivors split by the number it shows."""


def _perfect_guess(
    dilemma: Dilemma, cells: Sequence[int], clues: Sequence[Clue], mines: int, budget: Budget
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
        for near in filter(None, map(mined.get, dilemma.shape.neighbours(cell))):
            pairs = zip([*by_number, 0], [0, *by_number], strict=True)
            by_number = [same & ~near | one_more & near for same, one_more in pairs]
        options.append((0, cell, by_number))
    best = _Search(budget).best(every, options, set(filter(dilemma.is_reckless, cells)))[1]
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


def _candidates(dilemma: Dilemma, tosses: Tosses) -> list[int]:
    """The few cells that are worth a closer look, the most promising first."""
    rough, far_kinds = {}, set()
    for cell, risk in dilemma.risk.items():
        if dilemma.is_reckless(cell):
            continue
        around = dilemma.around(cell)
        new = len([near for near in around if near not in dilemma.frontier])
        if cell not in dilemma.frontier and new == len(around):
            # Far from the frontier, cells differ only in how many neighbours they have.
            if new in far_kinds:
                continue
            far_kinds.add(new)
        spent = log(1 - tosses.inside.get(cell, 0)) + 0.7 * log(1 - tosses.beside.get(cell, 0))
        rough[cell] = log(1 - risk) - spent - 0.008 * new
    best = sorted(rough, key=lambda cell: (-rough[cell], cell))[:_CANDIDATES]
    return [cell for cell in best if rough[cell] > rough[best[0]] - _CANDIDATE_SPREAD]


def _score(dilemma: Dilemma, tosses: Tosses, cell: int, budget: Budget) -> float:
    around, sides = dilemma.around(cell), len(dilemma.shape.steps[cell])
    on_frontier = len([near for near in around if near in dilemma.frontier])
    outcomes = list(_outcomes(dilemma, cell, budget))
    afterwards = sum(
        chance * (_prospects(dilemma, cell, count, budget) - _SURPRISE * log(chance))
        for chance, count in outcomes
    )
    return (
        afterwards / sum(chance for chance, _ in outcomes)
        + _SAFETY * log(1 - dilemma.risk[cell])
        - _INSIDE_TOSS * log(1 - tosses.inside.get(cell, 0))
        - _BESIDE_TOSS * log(1 - tosses.beside.get(cell, 0))
        + _FRONTIER_NEIGHBOUR * on_frontier
        + _NO_NEW_NEIGHBOUR * (on_frontier == len(around))
        + _FAR_FROM_FRONTIER * (not on_frontier and cell not in dilemma.frontier)
        + _EDGE * (sides == 5)
        + _EARLY_CORNER * (sides == 3) * (dilemma.unknown_share - 0.5)
    )


def _outcomes(dilemma: Dilemma, cell: int, budget: Budget) -> Iterator[tuple[float, Count]]:
    """For each number that the cell may show if it is safe: its chance, and the new count."""
    around, safety, covered = dilemma.around(cell), 1 - dilemma.risk[cell], 0.0
    for mines in range(len(around) + 1):
        clues: list[Clue] = [((cell,), 0), (around, mines)]
        count = dilemma.count.given(clues if around else clues[:1], budget)
        if chance := count.share_of(dilemma.count) / safety:
            yield chance, count
            if (covered := covered + chance) > _ENOUGH_OUTCOMES:
                return


def _prospects(dilemma: Dilemma, opened: int, count: Count, budget: Budget) -> float:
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
            _NEXT_RISK_IF_DANGEROUS * dilemma.best_risk
            + _NEXT_RISK_IF_EARLY * dilemma.unknown_share
        )
        return value + (_NEXT_RISK + slope) * next_risk + _SECOND_RISK * second_risk

    # A safe cell is mute if it has no neighbour in doubt, and telling if few are new to us.
    mute, telling, seen = not safe_outside, False, dilemma.around(opened)
    for cell in safe:
        if in_doubt := [near for near in dilemma.around(cell) if near not in certain]:
            mute = False
            if sum(near not in dilemma.frontier and near not in seen for near in in_doubt) <= 1:
                telling = True
                break
    return (
        value
        + _RISK_AFTER_ONE_SAFE * (len(safe) + safe_outside == 1) * next_risk
        + _RISK_AFTER_MUTE_SAFE * mute * next_risk
        + _THREE_SAFE * (len(safe) + safe_outside >= 3)
        + _TELLING_SAFE * telling
    )
