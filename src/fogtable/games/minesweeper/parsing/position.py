"""From whatever holds a position to the one reading of it that fits, or to a question."""

from fogtable.core.errors import malformed
from fogtable.games.minesweeper.parsing.documents import find_data, read_data
from fogtable.games.minesweeper.parsing.margins import name_margin, possible_boards
from fogtable.games.minesweeper.parsing.readings import MarkedBoard, Reading
from fogtable.games.minesweeper.parsing.symbols import as_option, read_meanings
from fogtable.games.minesweeper.parsing.table import Meanings, Table
from fogtable.games.minesweeper.parsing.text import read_text
from fogtable.games.minesweeper.parsing.totals import find_total


def read_position(board: object, mines: int | None = None, symbols: str | Meanings = "") -> Reading:
    """`board` is text or data. The mine total is `mines`, or else what the board says it is."""
    given = read_meanings(symbols)
    table, prose = _table(board, given)
    possible = possible_boards(table, given)
    if mines is None:
        mines = find_total(prose) if table.mines is None else table.mines
    if mines is None:
        raise malformed(
            "The odds depend on the mine total, which counts flagged mines too and so is not the "
            "number left. Give it, as in `--mines 10`."
        )
    return _only_reading(
        [MarkedBoard(rows, mines, {**table.meanings, **given}) for rows in possible]
    )


def _table(board: object, given: Meanings) -> tuple[Table, list[str]]:
    """The board's marks, and the words round it."""
    if not isinstance(board, str):
        return read_data(board), []
    text = board.removeprefix("\ufeff")
    if found := find_data(text):
        data, around = found
        return read_data(data), around
    return read_text(text, given)


def _only_reading(boards: list[MarkedBoard]) -> Reading:
    fitting = [(board, readings) for board in boards if (readings := board.readings())]
    if not fitting:
        raise boards[0].refusal()
    (board, readings), (largest, others) = fitting[0], fitting[-1]
    if largest is not board:
        raise malformed(
            f"{name_margin(board.rows, largest.rows)} could be cells, or only spacing. Delete it, "
            f"or if it is cells, add `{as_option({**largest.given, **others[0].inferred})}`."
        )
    if len(readings) > 1:
        raise board.question(readings)
    return readings[0]
