"""Where the agent went wrong, each with the position that it saw."""

import json
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from fogtable.core.errors import Rejected
from fogtable.core.match import new_match
from fogtable.core.position import Move
from fogtable.core.record import verify
from fogtable.evals.runs.result import Mistake, Result
from fogtable.evals.runs.run import Run
from fogtable.games.minesweeper.view import View

_SHOWN = 6


class Scene(NamedTuple):
    game: int
    mistake: Mistake
    move: Move
    board: View | None
    """Minesweeper is drawn, and Spy Alley is shown as `text`."""
    text: str


def worst(run: Run) -> list[Scene]:
    """The costliest mistakes, one a game. Of equals, those that threw most away come first."""
    flawed = ((each, each.worst_mistake) for each in run.results() if each.worst_mistake)
    chosen = nlargest(_SHOWN, flawed, key=lambda pair: (pair[1].cost, pair[0].cleared or 0))
    return [scene for result, mistake in chosen if (scene := _scene(run, result, mistake))]


def refusals(run: Run) -> list[Result]:
    return list(islice((each for each in run.results() if each.illegal_moves), _SHOWN))


def _scene(run: Run, result: Result, mistake: Mistake) -> Scene | None:
    try:
        record = json.loads(run.record_path(result.index).read_bytes())
        moves = verify(record).moves
    except (OSError, ValueError, Rejected):
        return None  # Records are bulky, so people delete them. The figures do not need them.
    match = new_match(record["kind"], record["config"], record["seed"])
    for move, stored in zip(moves, record["moves"], strict=True):
        if move.type == "action" and match.last_action_id + 1 == mistake.action:
            board = match.view() if run.suite.is_minesweeper else None
            return Scene(result.index, mistake, move, board, match.text())
        match.position, _ = match.position.redo(stored)
    return None
