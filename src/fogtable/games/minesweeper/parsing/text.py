"""Reading a typed board, one row a line.

Its rows are told from the titles, borders and remarks round them, and the labels are taken off its
edges. No layout can show 0 1 2... or 1 2 3... along a whole edge, so such a run is an axis. The
mine total may be in the words round the board.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from math import gcd
from string import ascii_lowercase

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.games.minesweeper.parsing.marks import (
    BLANK,
    EMOJI_NAME,
    NO_BOARD,
    NOTHING,
    Meanings,
    Sheet,
    SheetRow,
    Size,
    marks_of,
    plain_mark,
    split_cells,
    split_word,
    split_words,
    tidy,
)
from fogtable.games.minesweeper.rules.board import COVERED, FLAG

MAX_LINES = 2000

# What mineswepttd sends after the board: width, height and mines, a seed, and pairs of digits.
_STATE = re.compile(r"^\d+ \d+ (\d{1,6}) *\n.+\n[01][01] ", re.MULTILINE)
_SIZE = re.compile(r"([0-9]{1,3}) ?[x\u00d7] ?([0-9]{1,3})(?: ?[x/] ?([0-9]{1,6}))?")
_THREE_NUMBERS = re.compile(r"([0-9]{1,3}) ([0-9]{1,3}) ([0-9]{1,6})")
# Between double bars, an emoji or code; or anything, twice running. ||1|| may be three cells.
_SPOILER = re.compile(r"\|\| *+(?:[`:][^|\n]++|[^\0-\x7f] *+|[^|\n]++\|\| ?\|\|[^|\n]++)\|\|")
_FRAMED = re.compile(r"([\w ]*\|)([^|,;\t]+)(\|[\w ]*)")
_MINE_FILE = {"H": COVERED, "M": FLAG}
"""JSMinesweeper's `.mine`, whose first line is such as 30x16x99."""


def read_text(text: str, given: Meanings) -> tuple[Sheet, list[str]]:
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
    lines, framed = _without_frame(text.split("\n"), given)
    rows, prose = _find_rows(lines, given)
    sheet = _without_size(Sheet(_without_flag_count(rows), mines=mines))
    rows, sizes = _without_labels(sheet.rows)
    rows = [row._replace(cells=split_cells(row.cells)) for row in rows]
    sizes += [size for size in framed if rows and size.holds_for(rows)]  # unless it held labels
    return sheet._replace(rows=rows, sizes=[*sheet.sizes, *sizes]), prose


def _without_frame(lines: list[str], given: Meanings) -> tuple[list[str], list[Size]]:
    """Inside a frame a cell is known by its column, so a space is a cell too. Puts bars between."""
    found = {at: _FRAMED.fullmatch(line) for at, line in enumerate(lines)}
    rows = {at: row for at, row in found.items() if row and not _first_word(row[2], given)}
    if len({len(row[2]) for row in rows.values()}) != 1:
        return lines, []
    used = sorted({x for row in rows.values() for x, mark in enumerate(row[2]) if mark != " "})
    steps = [right - left for left, right in pairwise(used)]
    pitch = gcd(*steps) or 1
    if not used or (pitch == 1 and len(steps) - steps.count(1) > 1):  # words, such as -1 or 10
        return lines, []
    for at, row in rows.items():
        cells = row[2][used[0] % pitch :: pitch]
        lines[at] = row[1] + "|".join(cells) + row[3]
    if used[0] < pitch or used[-1] // pitch == len(cells) - 1:
        return lines, [Size("A space in a frame is a cell", len(cells))]
    marked = (row[2][used[0] : used[-1] + 1 : pitch] for row in rows.values())
    if BLANK not in given and any(" " in row for row in marked if row.strip()):
        raise malformed(
            "The blank columns at the frame's two sides could be cells, or only padding. Delete "
            'any padding, and add `--symbols "blank=0"`, or `"blank=#"` if a space is covered.'
        )
    return lines, []


def _without_flag_count(rows: list[SheetRow]) -> list[SheetRow]:
    """mineswepttd 0.2 ends a board with its count of flags."""
    flags = str(sum("".join(row.cells).count(FLAG) for row in rows))
    is_count = rows and rows[-1].cells == [flags] and len(flags) != len("".join(rows[0].cells))
    return rows[:-1] if is_count else rows


def _without_size(sheet: Sheet) -> Sheet:
    """Takes off a first line of width, height and mines, unless it could be a row of cells."""
    if len(sheet.rows) < 2:
        return sheet
    first, *rows = sheet.rows
    heading, below = " ".join(first.cells).strip(), split_cells(rows[0].cells)
    is_like_a_row = len(split_cells(first.cells)) == len(below)
    if found := _SIZE.fullmatch(heading):
        if is_like_a_row and _may_be_cells(heading, rows):
            return sheet
        sheet = sheet._replace(meanings=_MINE_FILE if found[3] else {})
    elif found := _THREE_NUMBERS.fullmatch(heading):
        if int(found[1]) != len(below) or (is_like_a_row and len(rows[0].cells) > 1):
            return sheet
    else:
        return sheet
    size = Size(f"{first.name} says {found[1]}x{found[2]}", int(found[1]), int(found[2]))
    return sheet._replace(rows=rows, sizes=[size], mines=int(found[3]) if found[3] else sheet.mines)


def _may_be_cells(heading: str, rows: list[SheetRow]) -> bool:
    """Whether such as 1x1x1 is a row: the others have an x too, or no other mark to cover with."""
    others = set("".join(word for row in rows for word in row.cells)) - set("012345678" + FLAG)
    return "x" in heading and ("x" in others or others <= set(".-_"))


_BORDER = re.compile(r"[\s\-=+_|:,;`~\"'\[\]\u2500-\u257f]*")
_LETTERS = re.compile(rf"{EMOJI_NAME}|([^\W\d_]{{3,}})")
_FULL_STOP = re.compile(r"(?<=[a-z])[.?!]++(?!\S)")
_LETTER_MARKS = set("FfMXxH")
_RULE_MARKS = set("-=+_~")
_DIGITS = set("012345678")
# Empty cells that are written as spaces lie between numbers.
_HOLE = re.compile(r"(?<=\S [1-8]) ((?:  )+)(?=[1-8] \S)")


def _find_rows(lines: list[str], given: Meanings) -> tuple[list[SheetRow], list[str]]:
    """The lines that may be the board's, cut into words, and the lines of prose."""
    prose = {at: line for at, line in enumerate(lines) if _first_word(line, given)}
    rest = {at: _AXIS_NAME.sub(r"\1", line) for at, line in enumerate(lines) if at not in prose}
    tabbed = any("\t" in line.strip() for line in rest.values())
    written = {
        at: SheetRow(f"Line {at + 1}", split_words(_with_holes(line), tabbed))
        for at, line in rest.items()
        if line.strip() or (tabbed and "\t" in line)
    }
    rows = {at: row for at, row in written.items() if not _BORDER.fullmatch(rest[at]) and row.cells}
    if not rows and not prose:  # a board of dashes, with nothing open
        rows = {at: row for at, row in written.items() if _rule_mark(row)}
    if not rows:
        raise malformed(NO_BOARD)
    style, places = _Style(list(rows.values()), given), sorted(rows)
    for at, line in prose.items():
        if style.has_a_row_in(line) or places[:2][-1] < at < places[-1]:  # below any heading
            word = quote(_first_word(line, given))
            raise malformed(f"Line {at + 1} has {word}, which is not a cell, among the cells.")
    for above, at in pairwise(places):
        rows[at] = rows[at]._replace(is_cut_off=not written.keys() >= set(range(above, at)))
    for at in written.keys() - rows.keys():
        if row := style.row_for(written[at], lines[max(0, at - 2) : at + 1]):
            rows[at] = row
    return [rows[at] for at in sorted(rows)], list(prose.values())


class _Style:
    """What the plain rows show of how the board is written, which tells what other lines are."""

    def __init__(self, rows: list[SheetRow], given: Meanings) -> None:
        rows = [row for row in rows if not _column_labels(row.cells)] or rows
        cells = [row._replace(cells=split_cells(row.cells)) for row in rows]
        middle = rows[len(rows) // 2].cells
        self.marks = {*marks_of(cells), *given}
        self.is_apart = len(middle) > 1
        self.width = len(split_cells(middle))

    def row_for(self, border: SheetRow, lines: list[str]) -> SheetRow | None:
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
            least = 2 if BLANK in self.marks else 3
            return len(written) >= least and self.width - spare <= len(cells) <= self.width
        return len(written) > 1 and self.width - spare <= len(cells)


def _first_word(line: str, given: Meanings) -> str | None:
    """The first run of letters that is neither a row of marks nor a label."""
    words = (
        word
        for word in _LETTERS.findall(_AXIS_NAME.sub(r"\1", line))
        if len(set(word) - _LETTER_MARKS) > 1 and word not in NOTHING and word not in given
    )
    word = next(words, None)
    return word if word and not _is_header(line) else None


def _is_header(line: str) -> bool:
    return bool(_column_labels(split_words(_AXIS_NAME.sub(r"\1", line))))


def _with_holes(line: str) -> str:
    """A line that is spaced out and writes no zeros, with a blank for each cell left out."""
    return line if "0" in line else _HOLE.sub(lambda hole: " " + "'' " * (len(hole[1]) // 2), line)


def _rule_mark(line: SheetRow) -> str | None:
    marks = set(split_cells(line.cells))
    return marks.pop() if len(marks) == 1 and marks <= _RULE_MARKS else None


def _may_underline(earlier: str, above: str, line: str) -> bool:
    """Whether a line of dashes stands under a Markdown table's header, or a title of its length."""
    if "|" in line:
        return "|" in above and "|" not in earlier
    return len(above.strip()) == len(line.strip()) and bool(_first_word(above, {}))


def has_rows(lines: list[str]) -> bool:
    """Whether two lines running could be rows of a typed board."""
    others = (_BORDER.fullmatch(line) or "=" in line or _first_word(line, {}) for line in lines)
    return not all(map(any, pairwise(others)))


_AXIS_NAME = re.compile(
    r"^([\s|\"*]*+)(?:[xy] ?[\\/] ?[xy]|y ?= ?\d+|x ?=(?: +0$)?|rows?\b|col(?:umn)?s?\b)",
    re.IGNORECASE,
)

_NUMBERED = re.compile("(?:[rc]|row|[xy]=)?([0-9]{1,3})")
_LETTER_LABELS = [first + second for first in ["", *ascii_lowercase] for second in ascii_lowercase]


def _without_labels(rows: list[SheetRow]) -> tuple[list[SheetRow], list[Size]]:
    """The rows of words without their labels, and the size that the labels gave."""
    body, header, sizes = rows, None, []
    for step in 1, -1:
        inward = body[::step]
        edge = next((at for at, row in enumerate(inward[:-1]) if not row.may_be_spacing), None)
        if edge is not None and _column_labels(inward[edge].cells):
            header, body = inward[edge], inward[edge + 1 :][::step]
    labels = _column_labels(header.cells) if header else []
    for step in 1, -1:
        if inner := _without_first_column(_mirrored(body, step), len(labels)):
            body = _mirrored(inner, step)
            sizes = [Size(f"{len(body)} rows have labels", height=len(body))]
    if not header:
        return body, sizes
    if not sizes and BLANK in header.cells and labels[0].isdigit():
        return rows, []  # beside blanks, which may be covered cells, a layout can show 0 1 2
    has_corner = sizes and labels[0] == "0" and len(split_cells(body[0].cells)) == len(labels) - 1
    width = len(labels) - bool(has_corner)
    return body, [*sizes, Size(f"{header.name} labels {width} columns", width)]


def _column_labels(words: list[str]) -> list[str]:
    """The labels, or none if the words are no axis."""
    labels = split_cells([word for word in words if word])
    return labels if _is_axis(labels) and not words[-1].endswith(".") else []


def _without_first_column(rows: list[SheetRow], columns: int) -> list[SheetRow] | None:
    """The rows from the first with a label to the last, if there is a column of labels."""
    written = [at for at, row in enumerate(rows) if not row.may_be_spacing]
    if not written:
        return None
    is_lone = columns and len(rows) == 1 and len(rows[0].cells) == columns + 1
    rows = rows[written[0] : written[-1] + 1]
    # A spreadsheet's labels may stand a few columns in, but then both axes have them.
    inset = next(at for at, word in enumerate(rows[0].cells) if word) if columns else 0
    if any(len(row.cells) < inset + 2 or any(row.cells[:inset]) for row in rows):
        return None
    column = [plain_mark(row.cells[inset]) for row in rows]
    if is_lone or _is_axis(column) or _is_axis(column[::-1]):
        return [row._replace(cells=row.cells[inset + 1 :]) for row in rows]
    return None


def _mirrored(rows: list[SheetRow], step: int) -> list[SheetRow]:
    return [row._replace(cells=row.cells[::step]) for row in rows]


def _is_axis(words: list[str]) -> bool:
    labels = [word.lower().removesuffix(".") for word in words]
    if len(labels) < 2:
        return False
    if labels == _LETTER_LABELS[: len(labels)]:
        return True
    numbers = [int(found[1]) for label in labels if (found := _NUMBERED.fullmatch(label))]
    if len(numbers) < len(labels) or numbers[0] > 1:
        return False
    # Where each label has one digit, 9 is followed by 0.
    return all(after in (at + 1, (at + 1) % 10) for at, after in pairwise(numbers))


_MINES = r"(?<![a-z])(?:mine|bomb)"
_NUMBER = r"([0-9]{1,2},[0-9]{3}|[0-9]{1,6})(?:\.0+)?(?![0-9a-z]|\.[0-9]| ?/| of | out of )"
# From the plainest way to say it to the loosest, which counts only if no plainer one is there.
_STATEMENTS = [
    re.compile(rf"{_MINES}s[ *\"']{{0,3}}[:=,;|\t][\s*\"']{{0,20}}{_NUMBER}"),
    re.compile(rf"(?<![\w.-]){_NUMBER} {_MINES}s?\b(?! ?[:=])"),
    re.compile(rf"{_MINES}s {_NUMBER}"),
]
_SOME = (
    "(?<![a-z])(?:left|remain|rest|more|other|still|yet|to go|to find|counter|(?:un)?"
    "(?:found|flagged|marked|known|discovered|placed)|around|adjacent|neighbo|touch|near|next to)"
)
_SOME_BEFORE = re.compile(rf"(?:{_SOME}|hidden|covered|unrevealed|missing)[^0-9.,;|]*$")
_SOME_AFTER = re.compile(rf"[ *(,\t]*(?:(?:are|is|were) )?{_SOME}[a-z]*+(?! ?[:=])")
_REACH = 40


def find_total(lines: Iterable[str]) -> int | None:
    """The total that the lines state. A count of only some mines, such as those left, is none."""
    lowered = [line.lower() for line in lines]
    for statement in _STATEMENTS:
        totals = {total for line in lowered for total in _totals(statement, line)}
        if len(totals) > 1:
            some = listed([str(total) for total in sorted(totals)[:3]])
            raise malformed(f"The text counts the mines as {some}. Give the total with `--mines`.")
        if totals:
            return totals.pop()
    return None


def _totals(statement: re.Pattern[str], line: str) -> Iterator[int]:
    for found in statement.finditer(line):
        start, end = found.span()
        before, after = line[max(0, start - _REACH) : start], line[end : end + _REACH]
        if not _SOME_BEFORE.search(before) and not _SOME_AFTER.match(after):
            yield int(found[1].replace(",", ""))
