"""Letting a board decide what its marks mean.

A reading gives each mark a meaning that no other mark has. It fits if no mark that it takes for
empty touches a covered cell, and some layout meets the numbers and the mine total.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations, product
from typing import NamedTuple

from fogtable.core.english import listed
from fogtable.core.errors import Rejected, malformed
from fogtable.games.minesweeper.odds import OverBudget, exact_odds
from fogtable.games.minesweeper.parsing.symbols import (
    CERTAIN,
    EMPTY,
    USUALLY_COVERED,
    as_option,
    in_words,
    is_cell,
    name_mark,
    possible_meanings,
)
from fogtable.games.minesweeper.parsing.table import Meanings, Row, marks_of
from fogtable.games.minesweeper.rules.board import (
    COVERED,
    EXPLODED,
    FLAG,
    MINE,
    MISSED,
    WRONG_FLAG,
    grid,
)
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


def count(view: View, inferred: Meanings) -> Reading:
    """Raises `Rejected` with the clash if no layout fits."""
    try:
        return Reading(view, exact_odds(view).probabilities(), inferred)
    except OverBudget:
        return Reading(view, None, inferred)


class MarkedBoard:
    """Rows of marks, with the mine total and the meanings that the caller gave."""

    def __init__(self, rows: list[Row], mines: int, given: Meanings) -> None:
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
        return count(View(shape.width, shape.height, self.mines, cells), meanings)

    def _place(self, mark: str) -> str:
        row = next(row for row in self.rows if mark in row.cells)
        return f"{name_mark(mark)} ({row.name.lower()})"
