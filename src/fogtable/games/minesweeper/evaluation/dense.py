"""Dense rewards: what each move earns, from its exact grade.

Half of a game's reward is spread evenly over the safe cells that the player has to open, and the
other half is paid for the win. A move that takes more risk than the safest cell had multiplies its
own pay, and all later pay, by (1 - excess)⁴. Nothing else pays, and nothing is taken back.

Cells are paid for, and not moves, so there is nothing to gain by making more moves or fewer. With
no fines, there is nothing to escape by ending the game.
"""

from collections.abc import Sequence

from fogtable.core.game import Json
from fogtable.core.position import Move
from fogtable.games.minesweeper.review.grader import Reviewer
from fogtable.games.minesweeper.rules.config import Config

_FOR_THE_WIN = 0.5
_STRICTNESS = 4
"""A needless risk of one in six halves the pay. A lower power tells players apart more slowly."""


class Grader:
    """Follows one game of Minesweeper."""

    def __init__(self, config: Config, opening: Sequence[Move], luck_free: bool) -> None:
        self._reviewer, self._luck_free = Reviewer(config), luck_free
        self._left = config.width * config.height - config.mines
        for move in opening:
            self._reviewer.grade(move.action, move.events)
            self._left -= _opened(move)
        self._for_a_cell = (1 - _FOR_THE_WIN) / max(self._left, 1)
        self._weight = 1.0

    def grade(self, move: Move) -> Json:
        grade = self._reviewer.grade(move.action, move.events)
        if self._reviewer.lost_by:
            return {**grade, "reward": 0.0}  # A chord may open safe cells as it hits a mine.
        self._weight *= (1 - (grade["excess_risk"] or 0)) ** _STRICTNESS
        if self._luck_free:  # It was sure to survive, so it is paid its chance of having done so.
            self._weight *= 1 - (grade["risk"] or 0)
        opened = _opened(move)
        self._left -= opened
        pay = opened * self._for_a_cell + (0 if self._left else _FOR_THE_WIN)
        return {**grade, "reward": self._weight * pay}


def _opened(move: Move) -> int:
    return sum(cell["value"].isdigit() for event in move.events for cell in event["changed_cells"])
