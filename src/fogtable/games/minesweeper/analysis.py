"""The exact odds of any board: `fogtable.analyze`, and the command of that name."""

from typing import NotRequired

from typing_extensions import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.match import Match
from fogtable.core.validation import checked_number
from fogtable.games.minesweeper.parsing.marks import Meanings
from fogtable.games.minesweeper.parsing.readings import Reading, read_position, with_odds
from fogtable.games.minesweeper.rules.board import FLAG, MINE
from fogtable.games.minesweeper.view import View


class Analysis(TypedDict):
    width: int
    height: int
    mines: int
    probabilities: list[float | None] | None
    """Row by row, with None for an open cell. None past the work budget."""
    exact: bool
    symbols: NotRequired[dict[str, str]]
    """What the board's marks were found to mean, in our notation."""


def analyze(
    board: object,
    mines: int | None = None,
    *,
    symbols: str | Meanings = "",
    trust_flags: bool = False,
) -> Analysis:
    """Each covered cell's exact chance of a mine, as `fogtable analyze --json` prints it.

    `board` is text, rows of cells, or a game: a `Match`, its view, or what the API gives.
    `mines` is the total, flagged mines included, if the board does not say. `symbols` says what
    marks mean, as in "■=# □=0". Raises `Rejected` if the board is unclear or impossible.
    """
    return to_json(study(board, mines, symbols, trust_flags))


def study(board: object, mines: int | None, symbols: str | Meanings, trust_flags: bool) -> Reading:
    if isinstance(board, Match):
        if not isinstance(view := board.view(), View):
            raise malformed(f"Only Minesweeper has exact odds, and this is {board.game.title}.")
        board = view
    if isinstance(board, View):
        board = {"rows": board.board, "mines": board.mines}
    if mines is not None and (mines := checked_number(mines, "mines")) < 0:
        raise malformed(f"mines must be 0 or more, not {mines}.")
    reading = read_position(board, mines, symbols)
    if trust_flags:
        view = reading.view
        return with_odds(view._replace(cells=view.cells.replace(FLAG, MINE)), reading.inferred)
    return reading


def to_json(reading: Reading) -> Analysis:
    view, probabilities, inferred = reading
    analysis = Analysis(
        width=view.width,
        height=view.height,
        mines=view.mines,
        probabilities=probabilities,
        exact=probabilities is not None,
    )
    if inferred:
        analysis["symbols"] = dict(inferred)
    return analysis
