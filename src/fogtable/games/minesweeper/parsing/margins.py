"""Which rows and columns are the board's, where blanks or dashes may be cells or mere spacing."""

from itertools import product, takewhile

from fogtable.core.english import count
from fogtable.core.errors import malformed
from fogtable.games.minesweeper.parsing.table import (
    BLANK,
    Meanings,
    Row,
    Table,
    check_side,
    marks_of,
)
from fogtable.games.minesweeper.rules.config import MAX_SIDE


def possible_boards(table: Table, given: Meanings) -> list[list[Row]]:
    """The table with and without each margin, smallest first, as far as its stated size allows."""
    rows = _rectangle(table.rows)
    cuts = [_margins([not row.is_blank for row in rows])]
    cuts.append(
        _margins([any(column) for column in zip(*(row.cells for row in rows), strict=True)])
    )
    boards = [
        board
        for with_rules in dict.fromkeys([False, any(row.may_be_rule for row in rows)])
        for down, across in product(*cuts)
        if (board := _cut(rows[down], across, with_rules))
    ]
    smallest = boards[0]
    check_side(len(smallest), "rows")
    boards = [board for board in boards if len(board) <= MAX_SIDE]
    for size in table.sizes:
        if not (boards := [board for board in boards if size.holds_for(board)]):
            raise malformed(
                f"The rows make a board {len(smallest[0].cells)} wide and {len(smallest)} high. "
                f"{size.claim}."
            )
    if BLANK in given:
        return [board for board in boards if _blanks(board) == _blanks(boards[-1])]
    marks = marks_of(smallest)
    if "0" in marks and BLANK not in marks:
        return [board for board in boards if _blanks(board) == _blanks(boards[0])]
    return boards


def name_margin(smaller: list[Row], larger: list[Row]) -> str:
    """What the larger board has and the smaller lacks."""
    names = {row.name for row in smaller}
    return next((row.name for row in larger if row.name not in names), "A blank column at the edge")


def _rectangle(rows: list[Row]) -> list[Row]:
    """Rows of one length. They may differ only by blanks past the end of the shortest."""
    written = [row for row in rows if not row.is_blank]
    if not written:
        raise malformed("There is no board here. Write one row a line, such as `01#`.")
    shortest, longest = (pick(len(row.cells) for row in written) for pick in (min, max))
    check_side(longest, "columns")
    if any(any(row.cells[shortest:]) for row in written):
        first = written[0]
        odd = next(row for row in written if len(row.cells) != len(first.cells))
        raise malformed(
            f"{odd.name} has {count(len(odd.cells), 'cell')}, but {first.name.lower()} has "
            f"{len(first.cells)}. Every cell needs a symbol: write 0 for an empty one, not a blank."
        )
    return [row._replace(cells=(row.cells + [BLANK] * longest)[:longest]) for row in rows]


def _margins(written: list[bool]) -> list[slice]:
    """Along one axis, the cuts that leave off the blank lines at both ends, at one, or at none."""
    before, after = (len(list(takewhile(lambda it: not it, written[::step]))) for step in (1, -1))
    starts, ends = dict.fromkeys([before, 0]), dict.fromkeys([len(written) - after, len(written)])
    return [slice(start, end) for start, end in product(starts, ends)]


def _cut(rows: list[Row], across: slice, with_rules: bool) -> list[Row]:
    kept = [row for row in rows if with_rules or not row.may_be_rule]
    return [row._replace(cells=row.cells[across]) for row in kept]


def _blanks(board: list[Row]) -> int:
    return sum(row.cells.count(BLANK) for row in board)
