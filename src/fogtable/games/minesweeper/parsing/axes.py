"""Taking the labels off a board's edges.

No layout can show 0 1 2... or 1 2 3... along a whole edge, so such a run is an axis.
"""

import re
from itertools import pairwise
from string import ascii_lowercase

from fogtable.games.minesweeper.parsing.marks import plain_mark, split_cells
from fogtable.games.minesweeper.parsing.table import BLANK, Row, Size

AXIS_NAME = re.compile(
    r"^([\s|\"*]*+)(?:[xy] ?[\\/] ?[xy]|y ?= ?\d+|x ?=(?: +0$)?|rows?\b|col(?:umn)?s?\b)",
    re.IGNORECASE,
)

_NUMBERED = re.compile("(?:[rc]|row|[xy]=)?([0-9]{1,3})")
_LETTERS = [first + second for first in ["", *ascii_lowercase] for second in ascii_lowercase]


def without_labels(rows: list[Row]) -> tuple[list[Row], list[Size]]:
    """The rows of words without their labels, and the size that the labels gave."""
    body, header, sizes = rows, None, []
    for step in 1, -1:
        inward = body[::step]
        edge = next((at for at, row in enumerate(inward[:-1]) if not row.may_be_spacing), None)
        if edge is not None and column_labels(inward[edge].cells):
            header, body = inward[edge], inward[edge + 1 :][::step]
    labels = column_labels(header.cells) if header else []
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


def column_labels(words: list[str]) -> list[str]:
    """The labels, or none if the words are no axis."""
    labels = split_cells([word for word in words if word])
    return labels if _is_axis(labels) and not words[-1].endswith(".") else []


def _without_first_column(rows: list[Row], columns: int) -> list[Row] | None:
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


def _mirrored(rows: list[Row], step: int) -> list[Row]:
    return [row._replace(cells=row.cells[::step]) for row in rows]


def _is_axis(words: list[str]) -> bool:
    labels = [word.lower().removesuffix(".") for word in words]
    if len(labels) < 2:
        return False
    if labels == _LETTERS[: len(labels)]:
        return True
    numbers = [int(found[1]) for label in labels if (found := _NUMBERED.fullmatch(label))]
    if len(numbers) < len(labels) or numbers[0] > 1:
        return False
    # Where each label has one digit, 9 is followed by 0.
    return all(after in (at + 1, (at + 1) % 10) for at, after in pairwise(numbers))
