"""Reading a typed board, one row a line."""

import re

from fogtable.core.errors import malformed
from fogtable.games.minesweeper.parsing.axes import without_labels
from fogtable.games.minesweeper.parsing.lines import find_rows
from fogtable.games.minesweeper.parsing.marks import split_cells, tidy
from fogtable.games.minesweeper.parsing.table import Meanings, Row, Size, Table
from fogtable.games.minesweeper.rules.board import COVERED, FLAG

MAX_LINES = 2000

# What mineswepttd sends after the board: width, height and mines, a seed, and pairs of digits.
_STATE = re.compile(r"^\d+ \d+ (\d{1,6}) *\n.+\n[01][01] ", re.MULTILINE)
_SIZE = re.compile(r"([0-9]{1,3}) ?[x\u00d7] ?([0-9]{1,3})(?: ?[x/] ?([0-9]{1,6}))?")
_THREE_NUMBERS = re.compile(r"([0-9]{1,3}) ([0-9]{1,3}) ([0-9]{1,6})")
_SPOILER = re.compile(r"\|\|(?::\w{1,40}:|[^\x00-\x7f])\|\|")
_MINE_FILE = {"H": COVERED, "M": FLAG}
"""JSMinesweeper's `.mine`, whose first line is such as 30x16x99."""


def read_text(text: str, given: Meanings) -> tuple[Table, list[str]]:
    """The board, and the lines of prose round it."""
    lines = tidy(text).splitlines()
    if len(lines) > MAX_LINES:
        raise malformed(f"A typed board may have at most {MAX_LINES:,} lines.")
    text, mines = "\n".join(lines), None
    if _SPOILER.search(text):
        raise malformed(
            "The board has spoilers, which may be covered cells or open ones. "
            "Write # for each covered cell, and take the || off the others."
        )
    if state := _STATE.search(text):
        text, mines = text[: state.start()], int(state[1])
    rows, prose = find_rows(text.split("\n"), given)
    table = _without_size(Table(_without_flag_count(rows), mines=mines))
    rows, sizes = without_labels(table.rows)
    rows = [row._replace(cells=split_cells(row.cells)) for row in rows]
    return table._replace(rows=rows, sizes=[*table.sizes, *sizes]), prose


def _without_flag_count(rows: list[Row]) -> list[Row]:
    """mineswepttd 0.2 ends a board with its count of flags."""
    flags = str(sum("".join(row.cells).count(FLAG) for row in rows))
    is_count = rows and rows[-1].cells == [flags] and len(flags) != len("".join(rows[0].cells))
    return rows[:-1] if is_count else rows


def _without_size(table: Table) -> Table:
    """Takes off a first line of width, height and mines, unless it could be a row of cells."""
    if len(table.rows) < 2:
        return table
    first, *rows = table.rows
    heading, below = " ".join(first.cells).strip(), split_cells(rows[0].cells)
    is_like_a_row = len(split_cells(first.cells)) == len(below)
    if found := _SIZE.fullmatch(heading):
        if is_like_a_row and _may_be_cells(heading, rows):
            return table
        table = table._replace(meanings=_MINE_FILE if found[3] else {})
    elif found := _THREE_NUMBERS.fullmatch(heading):
        if int(found[1]) != len(below) or (is_like_a_row and len(rows[0].cells) > 1):
            return table
    else:
        return table
    size = Size(f"{first.name} says {found[1]}x{found[2]}", int(found[1]), int(found[2]))
    return table._replace(rows=rows, sizes=[size], mines=int(found[3]) if found[3] else table.mines)


def _may_be_cells(heading: str, rows: list[Row]) -> bool:
    """Whether such as 1x1x1 is a row: the others have an x too, or no other mark to cover with."""
    others = set("".join(word for row in rows for word in row.cells)) - set("012345678" + FLAG)
    return "x" in heading and ("x" in others or others <= set(".-_"))
