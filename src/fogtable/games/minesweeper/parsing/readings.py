"""From whatever holds a position to the one reading of it that fits, or to a question.

The board decides what its marks mean, and whether blanks or dashes at its edge are cells or mere
spacing.

A reading gives each mark a meaning that no other mark has. It fits if no mark that it takes for
empty touches a covered cell, and some layout meets the numbers and the mine total.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise, permutations, product, takewhile
from statistics import mode
from typing import NamedTuple

from fogtable.core.english import count, listed
from fogtable.core.errors import Rejected, malformed
from fogtable.games.minesweeper.odds import OverBudget, exact_odds
from fogtable.games.minesweeper.parsing.documents import find_data, read_data
from fogtable.games.minesweeper.parsing.marks import (
    BLANK,
    CERTAIN,
    EMPTY,
    NO_BOARD,
    USUALLY_COVERED,
    Meanings,
    Sheet,
    SheetRow,
    as_option,
    check_side,
    in_words,
    is_cell,
    marks_of,
    name_mark,
    possible_meanings,
    read_meanings,
)
from fogtable.games.minesweeper.parsing.text import find_total, read_text
from fogtable.games.minesweeper.rules.board import (
    COVERED,
    EXPLODED,
    FLAG,
    MINE,
    MISSED,
    WRONG_FLAG,
    grid,
)
from fogtable.games.minesweeper.rules.config import MAX_SIDE
from fogtable.games.minesweeper.view import View

_OUR_MARKS = {*"012345678", COVERED, FLAG, EXPLODED, MISSED, WRONG_FLAG}
_MOST_SHARING = 3
"""The most uncertain marks for which a refusal tries readings with two marks of one meaning."""


class Reading(NamedTuple):
    view: View
    probabilities: list[float | None] | None
    """None past the work budget."""
    inferred: Meanings
    """The meanings that were found from the board."""


def with_odds(view: View, inferred: Meanings) -> Reading:
    """Raises `Rejected` with the clash if no layout fits."""
    try:
        return Reading(view, exact_odds(view).probabilities(), inferred)
    except OverBudget:
        return Reading(view, None, inferred)


class _MarkedBoard:
    """Rows of marks, with the mine total and the meanings that the caller gave."""

    def __init__(self, rows: list[SheetRow], mines: int, given: Meanings) -> None:
        self.rows, self.mines, self.given = rows, mines, given
        self.cells = [cell for row in rows for cell in row.cells]
        self.marks = marks_of(rows)
        certain = {**CERTAIN, **given}
        self.known = {mark: certain[mark] for mark in self.marks if mark in certain}
        self.uncertain = [mark for mark in self.marks if mark not in certain]

    def readings(self) -> list[Reading]:
        """Those that fit. Of readings with the same odds, only the first."""
        if self._is_our_defeat():
            return [usual._replace(inferred={}) for usual in self._fitting([self._as_defeat()])]
        for usual in self._fitting(self._usual()):
            return [usual._replace(inferred={}) if EMPTY in self.marks else usual]
        found: list[Reading] = []
        for reading in self._fitting(self._candidates()):
            odds = reading.probabilities
            if odds is None or all(odds != other.probabilities for other in found):
                found.append(reading)
        return found

    def check_whole(self) -> None:
        """Empty lines are spacing if every row has one, or if neither end is a board by itself."""
        rows = self.rows
        cuts = [at for at, row in enumerate(rows) if at > 1 and row.is_cut_off]  # below any heading
        if 0 < len(cuts) < sum(not row.may_be_spacing for row in rows[2:]) and any(
            _MarkedBoard(part, self.mines, self.given).readings()
            for part in (rows[: cuts[0]], rows[cuts[-1] :])
        ):
            raise malformed(
                f"{rows[cuts[0]].name} is cut off from the rows above it, and may begin another "
                "board. Give one board, with no empty line in it."
            )

    def question(self, readings: list[Reading]) -> Rejected:
        """Asks which of the readings is meant."""
        marks = listed([self._place(mark) for mark in self.uncertain])
        options = " or ".join(
            f"`{as_option({**self.given, **reading.inferred})}` for {in_words(reading.inferred)}"
            for reading in readings
        )
        return malformed(f"The board does not settle what is meant by {marks}. Add {options}.")

    def refusal(self) -> Rejected:
        """Why no reading fits."""
        for row in self.rows:
            for cell in row.cells:
                if cell not in self.given and not is_cell(cell):
                    return malformed(
                        f"{row.name} has {name_mark(cell)}, which is not a cell. Write 0 to 8 for "
                        "an open cell, # for a covered one, F for a flag and * for a known mine, "
                        "all apart or all together with no blank."
                    )
        if 0 < len(self.uncertain) <= _MOST_SHARING:
            shared = product(*map(possible_meanings, self.uncertain))
            if readings := list(self._fitting(map(self._assign, shared))):
                return self.question(readings)
        for meanings in [*self._usual(), *self._candidates()][:1]:
            try:
                self._read(meanings)
            except Rejected as clash:
                if not meanings:
                    return clash
                return malformed(f"{clash} That is with {in_words(meanings)}; see --symbols.")
        marks = listed([self._place(mark) for mark in self.uncertain[:5]])
        return malformed(
            f"No reading of {marks} fits the board. Say what is meant, "
            f"as in `{as_option({self.uncertain[0]: COVERED})}`."
        )

    def _usual(self) -> list[Meanings]:
        """The reading in which a usual mark is the one covered cell, if the board has one."""
        covers = [mark for mark in self.uncertain if mark != MINE]
        taken = COVERED in self.known.values()
        if len(covers) + taken != 1 or not USUALLY_COVERED.issuperset(covers):
            return []
        return [{mark: MINE if mark == MINE else COVERED for mark in self.uncertain}]

    def _candidates(self) -> Iterator[Meanings]:
        free = [meaning for meaning in (COVERED, EMPTY, MINE) if meaning not in self.known.values()]
        for meanings in map(self._assign, permutations(free, len(self.uncertain))):
            if all(meaning in possible_meanings(mark) for mark, meaning in meanings.items()):
                yield meanings
        if self._has_marks_of_defeat():
            yield self._as_defeat()

    def _assign(self, meanings: Iterable[str]) -> Meanings:
        return dict(zip(self.uncertain, meanings, strict=True))

    def _has_marks_of_defeat(self) -> bool:
        return EXPLODED in self.uncertain and _OUR_MARKS.issuperset(self.marks)

    def _is_our_defeat(self) -> bool:
        """Fogtable shows every mine after a defeat, and nobody else puts X, # and M together."""
        shown = sum(map(self.cells.count, (EXPLODED, MISSED, FLAG)))
        is_ours = COVERED in self.marks and (MISSED in self.marks or WRONG_FLAG in self.marks)
        return self._has_marks_of_defeat() and (shown == self.mines or is_ours)

    def _as_defeat(self) -> Meanings:
        """The odds of interest are those that the player faced."""
        mines = (mark for mark in (EXPLODED, MISSED) if mark in self.marks)
        return {mark: COVERED for mark in mines if mark not in self.given}

    def _fitting(self, candidates: Iterable[Meanings]) -> Iterator[Reading]:
        for meanings in candidates:
            with suppress(Rejected):
                yield self._read(meanings)

    def _read(self, meanings: Meanings) -> Reading:
        shape = grid(len(self.rows[0].cells), len(self.rows))
        cells = "".join(map({**self.known, **meanings}.__getitem__, self.cells))
        for cell, mark in enumerate(self.cells):
            if meanings.get(mark) == EMPTY and any(
                cells[near] == COVERED for near in shape.neighbours(cell)
            ):
                x, y = shape.xy(cell)
                raise malformed(f"The empty cell at (x={x}, y={y}) touches a covered one.")
        return with_odds(View(shape.width, shape.height, self.mines, cells), meanings)

    def _place(self, mark: str) -> str:
        row = next(row for row in self.rows if mark in row.cells)
        return f"{name_mark(mark)} ({row.name.lower()})"


def read_position(board: object, mines: int | None = None, symbols: str | Meanings = "") -> Reading:
    """`board` is text or data. The mine total is `mines`, or else what the board says it is."""
    given = read_meanings(symbols)
    sheet, prose = _sheet(board, given)
    possible = _possible_boards(sheet, given)
    if mines is None:
        mines = find_total(prose) if sheet.mines is None else sheet.mines
    if mines is None:
        raise malformed(
            "The odds depend on the mine total, which counts flagged mines too and so is not the "
            "number left. Give it, as in `--mines 10`."
        )
    boards = [_MarkedBoard(rows, mines, {**sheet.meanings, **given}) for rows in possible]
    if not any(size.height for size in sheet.sizes):
        boards[-1].check_whole()
    return _only_reading(boards)


def _sheet(board: object, given: Meanings) -> tuple[Sheet, list[str]]:
    """The board's marks, and the words round it."""
    if not isinstance(board, str):
        return read_data(board), []
    text = board.removeprefix("\ufeff")
    if found := find_data(text):
        data, around = found
        return read_data(data), around
    return read_text(text, given)


def _only_reading(boards: list[_MarkedBoard]) -> Reading:
    fitting = [(board, readings) for board in boards if (readings := board.readings())]
    if not fitting:
        raise boards[0].refusal()
    (board, readings), (largest, others) = fitting[0], fitting[-1]
    if largest is not board:
        raise malformed(
            f"{_name_margin(board.rows, largest.rows)} could be cells, or only spacing. Delete it, "
            f"or if it is cells, add `{as_option({**largest.given, **others[0].inferred})}`."
        )
    if len(readings) > 1:
        raise board.question(readings)
    return readings[0]


def _possible_boards(sheet: Sheet, given: Meanings) -> list[list[SheetRow]]:
    """The sheet with and without each margin, smallest first, as far as its stated size allows."""
    rows = _rectangle(sheet.rows)
    cuts = [_margins([not row.is_blank for row in rows])]
    inner = cuts[0][0]  # where a blank row may be cells, or a gap that parts two rows
    rows[inner] = [row._replace(may_be_rule=row.may_be_spacing) for row in rows[inner]]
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
    for size in sheet.sizes:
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


def _name_margin(smaller: list[SheetRow], larger: list[SheetRow]) -> str:
    """What the larger board has and the smaller lacks."""
    names = {row.name for row in smaller}
    return next((row.name for row in larger if row.name not in names), "A blank column at the edge")


def _rectangle(rows: list[SheetRow]) -> list[SheetRow]:
    """Rows of one length. They may differ only by blanks past the end of the shortest."""
    written = [row for row in rows if not row.is_blank]
    if not written:
        raise malformed(NO_BOARD)
    is_striped = all(row.is_blank or below.is_blank for row, below in pairwise(rows))
    if is_striped and len(written) > 2 and BLANK in marks_of(written):
        raise malformed(
            "Every other row is blank, and could be cells or only spacing. Delete those rows, or "
            "write # or 0 in their cells."
        )
    shortest, longest = (pick(len(row.cells) for row in written) for pick in (min, max))
    check_side(longest, "columns")
    if any(any(row.cells[shortest:]) for row in written):
        usual = mode(len(row.cells) for row in written)
        odd = next(row for row in written if len(row.cells) != usual)
        raise malformed(
            f"{odd.name} has {count(len(odd.cells), 'cell')}, where other rows have {usual}. If it "
            "is a row, write 0 for an empty cell. If it is the mine total, write it as `Mines: 10`."
        )
    return [row._replace(cells=(row.cells + [BLANK] * longest)[:longest]) for row in rows]


def _margins(written: list[bool]) -> list[slice]:
    """Along one axis, the cuts that leave off the blank lines at both ends, at one, or at none."""
    before, after = (len(list(takewhile(lambda it: not it, written[::step]))) for step in (1, -1))
    starts, ends = dict.fromkeys([before, 0]), dict.fromkeys([len(written) - after, len(written)])
    return [slice(start, end) for start, end in product(starts, ends)]


def _cut(rows: list[SheetRow], across: slice, with_rules: bool) -> list[SheetRow]:
    kept = [row for row in rows if with_rules or not row.may_be_rule]
    return [row._replace(cells=row.cells[across]) for row in kept]


def _blanks(board: list[SheetRow]) -> int:
    return sum(row.cells.count(BLANK) for row in board)
