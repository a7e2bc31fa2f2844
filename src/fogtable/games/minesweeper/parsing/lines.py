"""Telling a board's rows from the titles, borders and remarks round them."""

import re
from itertools import groupby, pairwise

from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.games.minesweeper.parsing.axes import AXIS_NAME, column_labels
from fogtable.games.minesweeper.parsing.marks import (
    EMOJI_NAME,
    NOTHING,
    plain_mark,
    split_cells,
    split_word,
    split_words,
)
from fogtable.games.minesweeper.parsing.table import BLANK, Meanings, Row, marks_of
from fogtable.games.minesweeper.rules.board import COVERED

_BORDER = re.compile(r"[\s\-=+_|:,;`~\"'\[\]\u2500-\u257f]*")
_LETTERS = re.compile(rf"{EMOJI_NAME}|([^\W\d_]{{3,}})")
_FULL_STOP = re.compile(r"(?<=[a-z])[.?!]++(?!\S)")
_LETTER_MARKS = set("FfMXxH")
_RULE_MARKS = set("-=+_~")
_DIGITS = set("012345678")
# Empty cells that are written as spaces lie between numbers.
_HOLE = re.compile(r"(?<=\S [1-8]) ((?:  )+)(?=[1-8] \S)")


def find_rows(lines: list[str], given: Meanings) -> tuple[list[Row], list[str]]:
    """The lines that may be the board's, cut into words, and the lines of prose."""
    prose = {at: line for at, line in enumerate(lines) if _first_word(line, given)}
    rest = {at: AXIS_NAME.sub(r"\1", line) for at, line in enumerate(lines) if at not in prose}
    tabbed = any("\t" in line.strip() for line in rest.values())
    written = {
        at: Row(f"Line {at + 1}", split_words(_with_holes(line), tabbed))
        for at, line in rest.items()
        if line.strip() or (tabbed and "\t" in line)
    }
    rows = {at: row for at, row in written.items() if not _BORDER.fullmatch(rest[at]) and row.cells}
    if not rows and not prose:  # a board of dashes, with nothing open
        rows = {at: row for at, row in written.items() if _rule_mark(row)}
    if rows:
        style = _Style(list(rows.values()), given)
        for at, line in prose.items():
            if style.has_a_row_in(line):
                word = quote(_first_word(line, given))
                raise malformed(f"Line {at + 1} has {word}, which is not a cell, among its cells.")
        for at in written.keys() - rows.keys():
            if row := style.row_for(written[at], lines[max(0, at - 2) : at + 1]):
                rows[at] = row
        _check_unbroken(rows, written)
    return [rows[at] for at in sorted(rows)], list(prose.values())


class _Style:
    """What the plain rows show of how the board is written, which tells what other lines are."""

    def __init__(self, rows: list[Row], given: Meanings) -> None:
        rows = [row for row in rows if not column_labels(row.cells)] or rows
        cells = [row._replace(cells=split_cells(row.cells)) for row in rows]
        middle = rows[len(rows) // 2].cells
        self.marks = {*marks_of(cells), *given}
        self.is_apart = len(middle) > 1
        self.width = len(split_cells(middle))

    def row_for(self, border: Row, lines: list[str]) -> Row | None:
        """What looks like a border, as a row if it could be one. It is the last of `lines`."""
        if border.is_blank:
            return border if border.cells else None
        mark = _rule_mark(border)
        if not mark or self.is_apart != (len(border.cells) > 1):
            return None
        *_, earlier, above, line = "", "", *lines
        if "|" in line and _is_header(above):
            return None
        if mark in self.marks and not _may_underline(earlier, above, line):
            return border
        is_as_wide = len(split_cells(border.cells)) == self.width
        return border._replace(may_be_rule=True) if is_as_wide else None

    def has_a_row_in(self, prose: str) -> bool:
        """Whether the line is a row with a remark beside it, or with words in cells' places."""
        words = split_words(_FULL_STOP.sub("", prose), "\t" in prose.strip())
        is_cell = (self.marks | _DIGITS | {COVERED}).__contains__
        if self.is_apart:
            pieces = [list(run) for _, run in groupby(map(plain_mark, words), is_cell)]
        else:
            pieces = [split_word(word) for word in words]
        runs = [piece for piece in pieces if all(map(is_cell, piece))]
        cells = [cell for piece in pieces for cell in piece if is_cell(cell)]
        has_one_word = len(words) == (len(cells) + 1 if self.is_apart else 1)
        is_as_wide = self.is_apart and len(words) == self.width
        return (
            any(map(self._is_a_row, runs))
            or (has_one_word and self._is_a_row(cells, spare=2))
            or (is_as_wide and self._is_a_row(cells, spare=self.width // 2))
        )

    def _is_a_row(self, cells: list[str], spare: int = 0) -> bool:
        written = [cell for cell in cells if cell != BLANK]
        if _DIGITS.issuperset(written):  # a title often has a number in it
            return len(written) > 2 and self.width - spare <= len(cells) <= self.width
        return len(written) > 1 and self.width - spare <= len(cells)


def _first_word(line: str, given: Meanings) -> str | None:
    """The first run of letters that is neither a row of marks nor a label."""
    words = (
        word
        for word in _LETTERS.findall(AXIS_NAME.sub(r"\1", line))
        if len(set(word) - _LETTER_MARKS) > 1 and word not in NOTHING and word not in given
    )
    word = next(words, None)
    return word if word and not _is_header(line) else None


def _is_header(line: str) -> bool:
    return bool(column_labels(split_words(AXIS_NAME.sub(r"\1", line))))


def _with_holes(line: str) -> str:
    """A line that is spaced out and writes no zeros, with a blank for each cell left out."""
    return line if "0" in line else _HOLE.sub(lambda hole: " " + "'' " * (len(hole[1]) // 2), line)


def _rule_mark(line: Row) -> str | None:
    marks = set(split_cells(line.cells))
    return marks.pop() if len(marks) == 1 and marks <= _RULE_MARKS else None


def _may_underline(earlier: str, above: str, line: str) -> bool:
    """Whether a line of dashes stands under a Markdown table's header, or a title of its length."""
    if "|" in line:
        return "|" in above and "|" not in earlier
    return len(above.strip()) == len(line.strip()) and bool(_first_word(above, {}))


def _check_unbroken(rows: dict[int, Row], written: dict[int, Row]) -> None:
    """A gap may follow a heading, or every row. Anywhere else it may well part two boards."""
    places = sorted(at for at, row in rows.items() if not row.may_be_spacing)[1:]
    cut_off = [
        below
        for above, below in pairwise(places)
        if any(at not in written for at in range(above, below))
    ]
    if 0 < len(cut_off) < len(places) - 1:
        raise malformed(
            f"{rows[cut_off[0]].name} is cut off from the rows above it. "
            "Give one board, with nothing between its rows."
        )
