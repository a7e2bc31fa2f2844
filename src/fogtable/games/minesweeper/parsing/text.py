"""Finding the rows of a board in text: past titles, borders, separators and axis labels."""

import re
import unicodedata
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from fogtable.core.errors import malformed

MAX_CHARACTERS, MAX_LINES = 1_000_000, 2000

_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\ufe0f\u20e3\x1a]|\x1b\\[[0-9;]*m")
_BORDER = re.compile(r"[\s\-=+|:,;`~\"\u2500-\u257f]*")
_PUNCTUATION = re.compile(r"[\[\]\"'|:)\u2500-\u257f]")
_AXIS_NAME = re.compile(
    r"^\s*(?:[xy] ?[\\/] ?[xy]|y ?= ?\d+|x ?=(?: +0$)?|row\b|col(?:umn)?s?\b)", re.IGNORECASE
)
# What mineswepttd sends after the board: width, height and mines, a seed, and pairs of digits.
_STATE = re.compile(r"^\d+ \d+ (\d{1,6}) *\n.+\n[01][01] ", re.MULTILINE)


class Row(NamedTuple):
    name: str
    """Where it is, for an error message."""
    cells: list[str]


def find_rows(text: str) -> tuple[list[Row], int | None]:
    """The rows, and the mine total if a line of width, height and mines gives it."""
    if len(text) > MAX_CHARACTERS:
        raise malformed(f"A typed board may have at most {MAX_CHARACTERS:,} characters.")
    text = "\n".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).splitlines())
    if text.count("\n") >= MAX_LINES:
        raise malformed(f"A typed board may have at most {MAX_LINES:,} lines.")
    mines = None
    if state := _STATE.search(text):
        text, mines = text[: state.start()], int(state[1])
    rows = _board_lines(text)
    # mineswepttd 0.2 ends a board with its count of flags.
    flags = str(sum("".join(row.cells).count("F") for row in rows))
    if rows and rows[-1].cells == [flags] and len(flags) != len("".join(rows[0].cells)):
        rows.pop()
    if len(rows) > 1 and _is_size(rows[0].cells, rows[1:]):
        mines = int(rows.pop(0).cells[2])
    return _without_labels(rows), mines


def _board_lines(text: str) -> list[Row]:
    rows, gaps, gap = [], [], False
    for number, line in enumerate(text.split("\n"), 1):
        line = _AXIS_NAME.sub("", line)
        if not line.strip() or _is_prose(line):
            gap = True
        elif not _BORDER.fullmatch(line):
            rows.append(Row(f"Line {number}", _words(line)))
            gaps.append(gap)
            gap = False
    # A gap may follow a heading, or every row. Anywhere else it may well part two boards.
    if True in gaps[2:] and not all(gaps[2:]):
        raise malformed(
            f"{rows[gaps.index(True, 2)].name} is cut off from the rows above it. "
            "Give one board, with nothing between its rows."
        )
    return rows


def _is_prose(line: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_]{3,}", line) if word.strip("FfMXx")]
    if not words or _is_axis(list(line.strip())):
        return False
    return "mine" in line.lower() or len("".join(words)) > len(re.findall(r"[#?.]", line))


def _words(line: str) -> list[str]:
    line = _PUNCTUATION.sub(" ", line).strip(" \t,;")
    if re.search("[,;\t]", line):
        return [word for field in re.split("[,;\t]", line) for word in field.split() or [""]]
    return line.split()


def _is_size(words: list[str], rows: list[Row]) -> bool:
    """Whether a first line is width, height and mines, and not a row of three numbers."""
    width = len("".join(rows[0].cells))
    is_three_numbers = len(words) == 3 and re.fullmatch("[0-9]{3,12}", "".join(words))
    return bool(is_three_numbers) and width != 3 and words[:2] == [str(width), str(len(rows))]


def _without_labels(rows: list[Row]) -> list[Row]:
    """No layout can show 0 1 2... or 1 2 3... along a whole edge, so such a run is an axis."""
    labels = None
    for edge in 0, -1:
        if len(rows) > 1 and _is_axis(words := _cells(rows[edge].cells)):
            labels = rows.pop(edge).name, len(words)
    for edge in 0, -1:
        if rows and all(len(row.cells) > 1 for row in rows):
            column = [row.cells[edge].removesuffix(".") for row in rows]
            lone = labels and len(rows) == 1 and len(_cells(rows[0].cells)) == labels[1] + 1
            if lone or _is_axis(column) or _is_axis(column[::-1]):
                for row in rows:
                    del row.cells[edge]
    rows = [Row(name, _cells(words)) for name, words in rows]
    # The labels may start with one for the corner.
    if labels and labels[1] - len(rows[0].cells) not in (0, 1):
        raise malformed(
            f"{labels[0]} labels {labels[1]} columns, but {rows[0].name.lower()} "
            f"has {len(rows[0].cells)} cells."
        )
    return rows


def _cells(words: list[str]) -> list[str]:
    """Cells are all apart or all together. A space among ones that are together is a blank."""
    if all(len(word) <= 1 for word in words) or _is_axis(words):
        return words
    return list(" ".join(words))


def _is_axis(words: list[str]) -> bool:
    if len(words) < 2:
        return False
    if ascii_lowercase.startswith("".join(words).lower()) and all(len(word) == 1 for word in words):
        return True
    if not all(re.fullmatch("[0-9]{1,3}", word) for word in words) or int(words[0]) > 1:
        return False
    # Where each label has one digit, 9 is followed by 0.
    return all(int(after) in (int(at) + 1, (int(at) + 1) % 10) for at, after in pairwise(words))
