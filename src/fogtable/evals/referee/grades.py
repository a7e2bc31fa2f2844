"""Each move's grade and dense reward, while its game goes on."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from fogtable.core.game import Json
from fogtable.evals.referee.trial import Trial


class Grades:
    """Follows a trial from its first turn, but only as far as grades have been asked for."""

    def __init__(self, trial: Trial) -> None:
        self._evaluation, self._luck_free = trial.evaluation, trial.settings.luck_free
        self._match, self._first = trial.match, len(trial.match.moves)
        self._known: list[Json | None] = []

    def of(self, seat: int, start: int, stop: int) -> list[Json]:
        """For the seat's actions among these moves of the match."""
        moves, first = self._match.moves, self._first
        if not self._known:
            config = self._match.position.config
            self._grader = self._evaluation.grader(config, moves[:first], self._luck_free)
        assert self._grader
        for move in moves[first + len(self._known) : stop]:
            self._known.append(self._grader.grade(move) if move.type == "action" else None)
        asked = zip(moves[start:stop], self._known[start - first : stop - first], strict=True)
        return [grade for move, grade in asked if grade and move.seat == seat]


class GradedWhenRead(Sequence[Json]):
    """Stands for the list that `Grades.of` gives, since grading costs more than playing."""

    def __init__(self, grades: Grades, seat: int, start: int, stop: int) -> None:
        self._grades, self._asked = grades, (seat, start, stop)

    @cached_property
    def _list(self) -> list[Json]:
        return self._grades.of(*self._asked)

    def __getitem__(self, index: Any) -> Any:
        return self._list[index]

    def __len__(self) -> int:
        return len(self._list)

    def __eq__(self, other: object) -> bool:
        return self._list == other

    def __repr__(self) -> str:
        return repr(self._list)

    def __reduce__(self) -> tuple[type, tuple[list[Json]]]:
        return list, (self._list,)
