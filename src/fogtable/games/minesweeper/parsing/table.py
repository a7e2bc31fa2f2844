"""A board as it was written, before anyone knows what its marks mean."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from fogtable.core.errors import malformed
from fogtable.games.minesweeper.rules.config import MAX_SIDE

BLANK = ""

Meanings = Mapping[str, str]
"""For a mark as it was written, the symbol that our own notation has for it."""


class Row(NamedTuple):
    name: str
    """Where it is, for an error message."""
    cells: list[str]
    may_be_rule: bool = False
    """Such as `-----`, which is a row of cells on one board and a border on another."""

    @property
    def is_blank(self) -> bool:
        return not any(self.cells)

    @property
    def may_be_spacing(self) -> bool:
        return self.is_blank or self.may_be_rule


class Size(NamedTuple):
    """What a heading or an axis says of the board's size."""

    claim: str
    width: int | None = None
    height: int | None = None

    def holds_for(self, rows: Sequence[Row]) -> bool:
        return self.width in (None, len(rows[0].cells)) and self.height in (None, len(rows))


class Table(NamedTuple):
    rows: list[Row]
    sizes: Sequence[Size] = ()
    mines: int | None = None
    meanings: Meanings = MappingProxyType({})
    """What the file's format settles."""


def marks_of(rows: Sequence[Row]) -> list[str]:
    """Each different mark, in the order of reading."""
    return list(dict.fromkeys(cell for row in rows for cell in row.cells))


def check_side(length: int, what: str) -> None:
    if length > MAX_SIDE:
        raise malformed(f"The board has {length:,} {what}; the limit is {MAX_SIDE} a side.")
