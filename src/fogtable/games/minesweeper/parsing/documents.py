"""Reading a board from data: JSON, Python's lists and dicts, and printed NumPy arrays."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from fogtable.core.errors import malformed
from fogtable.core.validation import AS_INTEGER, check_values, find_document, quote, read
from fogtable.games.minesweeper.parsing.marks import (
    EMPTY,
    Sheet,
    SheetRow,
    Size,
    check_side,
    is_cell,
    plain_mark,
    split_word,
    split_words,
    tidy,
)
from fogtable.games.minesweeper.parsing.text import has_rows
from fogtable.games.minesweeper.rules.config import Side

_FLAT = re.compile(r"^[ \t`]*+(?:\w++ ?= ?)?(?=\[)", re.MULTILINE)
_ARRAY_ROW = r"\[([^\[\]]*+)\]"
_ARRAY = re.compile(rf"\[(?:[\s,]*+{_ARRAY_ROW})+[\s,]*+\]")


class _BoardData(BaseModel):
    width: Side | None = None
    height: Side | None = None
    mines: Annotated[int, Field(ge=0), AS_INTEGER] | None = None
    rows: list[Any]


def find_data(text: str) -> tuple[object, list[str]] | None:
    """The data that the text holds, if it is not a typed board, and the lines round it."""
    nested = find_document(text)
    if not (found := nested or find_document(text, _FLAT)):
        return None
    around = f"{text[: found.start]}\n{text[found.stop :]}".splitlines()
    try:
        data = _parse(text[found])
    except ValueError as error:
        if nested:
            raise malformed(f"The board is not valid JSON or Python: {error}.") from None
        return None
    if nested and not isinstance(data, dict) and has_rows(around):
        raise malformed(
            f"Line {len(text[: found.start + 1].splitlines())} has a list, and other lines have "
            "typed rows. Delete whichever is not the board."
        )
    is_rows = isinstance(data, list) and not any(isinstance(row, int | float) for row in data)
    return (data, around) if nested or is_rows else None


def read_data(data: Any) -> Sheet:
    """`{"width", "height", "mines", "rows"}`, the rows alone, or a game from the API."""
    if not isinstance(data, dict):
        data = {"rows": data}
    if isinstance(data.get("game"), dict):
        data = data["game"]
    if "moves" in data:
        raise malformed("This is a whole game, not a position. Use `fogtable review`.")
    if "board" in data and not isinstance(data.get("rows"), list):
        data = {"height": data.get("rows"), **data, "rows": data["board"]}
    given = read(TypeAdapter(_BoardData), data, "position")
    check_side(len(given.rows), "rows")
    sizes = [Size("Its width and height say otherwise", given.width, given.height)]
    cells = [_marks(row, y) for y, row in enumerate(given.rows)]
    if cells and not isinstance(given.rows[0], str) and not any(EMPTY in row for row in cells):
        sizes.append(Size("A blank in a list is a cell", len(cells[0]), len(cells)))
    return Sheet([SheetRow(f"Row y={y}", row) for y, row in enumerate(cells)], sizes, given.mines)


def _parse(source: str) -> object:
    check_values(source)
    try:
        return json.loads(source)
    except (ValueError, RecursionError) as error:
        fault = ValueError(error)
    source = tidy(source)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),  # which would quote the source
    ):
        return ast.literal_eval(source)
    if _ARRAY.fullmatch(source):
        return [split_words(row.strip(", \n")) for row in re.findall(_ARRAY_ROW, source)]
    raise fault


def _marks(row: Any, y: int) -> list[str]:
    cells = row.tolist() if hasattr(row, "tolist") else row  # NumPy's
    if isinstance(cells, str):
        # A space parts cells that all stand apart. Among cells that are together, it is a blank.
        apart = [plain_mark(word) for word in tidy(cells).split()]
        cells = apart if len(apart) > 1 and all(map(is_cell, apart)) else split_word(tidy(cells))
    elif not isinstance(cells, list | tuple):
        raise malformed(f"Row y={y} must be a string or a list of cells, not {quote(row)}.")
    check_side(len(cells), "columns")
    return [_mark(cell) for cell in cells]


def _mark(cell: object) -> str:
    if cell is None or isinstance(cell, dict | list):
        return quote(cell)
    return plain_mark(tidy(str(cell)).strip())
