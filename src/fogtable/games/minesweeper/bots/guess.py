"""Which cell to open when none is certainly safe."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from fogtable.games.minesweeper.bots import lookahead
from fogtable.games.minesweeper.bots.endgame import perfect_guess
from fogtable.games.minesweeper.bots.table import Table
from fogtable.games.minesweeper.bots.tosses import find_tosses
from fogtable.games.minesweeper.odds import Budget, Odds, OverBudget
from fogtable.games.minesweeper.odds.settle import members
from fogtable.games.minesweeper.odds.sweep import Clue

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
        table = Table(odds, budget)
        for cells, clues, mines in islice(_endgames(table), 2):
            with suppress(OverBudget):
                cell = perfect_guess(table, cells, clues, mines, Budget(_ENDGAME_STEPS))
                if not table.is_reckless(cell):  # an island with no other guess can wait
                    return cell
        tosses = find_tosses(table, budget)
        for cell in tosses.due(table):
            if not table.is_reckless(cell):
                return cell
        cells = lookahead.candidates(table, tosses)
        if len(cells) == 1:
            return cells[0]
        for cell in cells:
            scores[cell] = lookahead.score(table, tosses, cell, budget)
    return max(scores, key=scores.__getitem__) if scores else safest_guess(odds)


def _endgames(table: Table) -> Iterator[tuple[list[int], Sequence[Clue], int]]:
    """What is small enough to search: the whole board, or an island that nothing else bears on."""
    count = table.count
    if count.cells <= _ENDGAME_CELLS and count.layouts <= _ENDGAME_LAYOUTS:
        clues = [clue for piece in count.pieces for clue in piece.clues]
        yield list(table.risk), clues, count.mines
    for piece in count.pieces:
        if len(piece.tallies) > 1 or len(piece.cells) > _ENDGAME_CELLS:
            continue
        if piece.tallies[0] <= _ENDGAME_LAYOUTS and all(
            near in piece.cells for at in piece.cells for near in table.around(at)
        ):
            yield list(piece.cells), piece.clues, piece.fewest
