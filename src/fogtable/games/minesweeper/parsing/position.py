"""Reading a position from JSON, or from a board as a program printed it or a person typed it."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from fogtable.core.errors import malformed
from fogtable.core.validation import AS_INTEGER, quote, read
from fogtable.games.minesweeper.parsing.text import Row, find_rows
from fogtable.games.minesweeper.rules.board import COVERED, EXPLODED, FLAG, MINE, MISSED, WRONG_FLAG
from fogtable.games.minesweeper.rules.config import MAX_SIDE, Side
from fogtable.games.minesweeper.view import View

_DOT = "."
_SYMBOLS = {
    **{symbol: symbol for symbol in "012345678" + EXPLODED + MISSED + WRONG_FLAG},
    **dict.fromkeys("#?x■□▢█⬛⬜", COVERED),
    **dict.fromkeys(".·", _DOT),
    **dict.fromkeys("Ff⚑🚩", FLAG),
    **dict.fromkeys("*💣", MINE),
}
_TOTALS = (
    r"\bmines\W{0,3}[:=,;\t]\W{0,3}(\d{1,6})\b",
    r"\b(\d{1,6}) mines?\b(?! (?:left|remain))",
    r"\bmines (\d{1,6})\b",
)


class JsonPosition(BaseModel):
    width: Side | None = None
    height: Side | None = None
    mines: Annotated[int, Field(ge=0), AS_INTEGER] | None = None
    rows: list[str | list[str | int]]


def read_json_position(data: Any, mines: int | None = None) -> View:
    """`{"width", "height", "mines", "rows"}`, a bare list of rows, or a game from the API."""
    if isinstance(data, list):
        data = {"rows": data}
    elif isinstance(data, dict):
        data = data["game"] if isinstance(data.get("game"), dict) else data
        if "moves" in data:
            raise malformed("This is a whole game, not a position. Use `fogtable review`.")
        if "board" in data:
            data = {"rows": data["board"], **data}
    given = read(TypeAdapter(JsonPosition), data, "position")
    rows = [Row(f"Row y={y}", _json_cells(row)) for y, row in enumerate(given.rows)]
    view = _view(rows, given.mines if mines is None else mines)
    if (given.width or view.width, given.height or view.height) != view[:2]:
        raise malformed(
            f"The rows make a board {view.width} wide and {view.height} high, "
            "which is not what width and height say."
        )
    return view


def read_typed_position(text: str, mines: int | None = None) -> View:
    """A board as text. The mine total is `mines`, or else what the text says it is."""
    rows, stated = find_rows(text)
    if mines is None:
        found = (re.search(pattern, text, re.IGNORECASE) for pattern in _TOTALS)
        mines = next((int(match[1]) for match in found if match), stated)
    return _view(rows, mines)


def _json_cells(row: str | list[str | int]) -> list[str]:
    if isinstance(row, list):
        return [str(cell).strip() for cell in row]
    row = row.strip()
    return row.split() if all(len(word) == 1 for word in row.split()) else list(row)


def _view(rows: list[Row], mines: int | None) -> View:
    if not rows or not rows[0].cells:
        raise malformed("There is no board here. Write one row a line, such as `01#`.")
    width = len(rows[0].cells)
    if max(width, len(rows)) > MAX_SIDE:
        raise malformed(f"The board is {width}x{len(rows)}; the limit is {MAX_SIDE} a side.")
    for name, cells in rows:
        if unknown := [cell for cell in cells if cell not in _SYMBOLS]:
            what = quote(unknown[0]) if unknown[0].strip() else "a blank"
            raise malformed(
                f"{name} has {what}, which is not a cell. Write 0 to 8 for an open cell, "
                "# for a covered one, F for a flag and * for a known mine."
            )
        if len(cells) != width:
            raise malformed(
                f"{name} has {len(cells)} cells, but {rows[0].name.lower()} has {width}. "
                "Every cell needs a symbol: an open, empty one is 0."
            )
    board = "".join(_SYMBOLS[cell] for row in rows for cell in row.cells)
    if _DOT in board and COVERED in board and "0" not in board:
        raise malformed(
            "The board has dots beside another mark for covered cells, so a dot could be "
            "covered or empty. Write 0 for an open, empty cell and # for a covered one."
        )
    if mines is None:
        raise malformed("The odds depend on the mine total. Give it, as in `--mines 10`.")
    # After a defeat, the odds of interest are those that the player faced.
    board = board.replace(_DOT, COVERED).replace(MISSED, COVERED if EXPLODED in board else MINE)
    return View(width, len(rows), mines, board.replace(EXPLODED, COVERED).replace(WRONG_FLAG, FLAG))
