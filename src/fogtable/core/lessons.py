"""What a player can learn from a finished game: why it was lost, and which mistakes were made."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

Blame = Literal["blunder", "risk", "luck", "other", "win"]


class Cause(NamedTuple):
    """Why a game was lost. With the blame `win`, a way of winning that shows no skill."""

    label: str
    blame: Blame = "other"


def explained(grade: Mapping[str, Any]) -> tuple[str, str] | None:
    """A review explains a move only if it was a mistake."""
    return (grade["verdict"], grade["explanation"]) if grade.get("explanation") else None


class Lessons(NamedTuple):
    """A game's own causes and mistakes. Their names are stored, and so must never change."""

    causes: Mapping[str, Cause] = MappingProxyType({})
    cause_of: Callable[[Any, Any, int], str | None] = lambda match, review, seat: None
    """From a finished match and its review, one of `causes` for a seat that did not forfeit."""
    mistakes: Mapping[str, str] = MappingProxyType({})
    """Each kind's label."""
    mistake_in: Callable[[Any], tuple[str, str] | None] = explained
    """From a move's grade, the kind of its mistake and a sentence that explains it."""


COMMON_CAUSES: Mapping[str, Cause] = {
    "resigned": Cause("Resigned"),
    "timed_out": Cause("Ran out of time"),
    "failed": Cause("Failed to move"),
    "too_long": Cause("Stopped at the length limit"),
    "no_winner": Cause("Ended with no winner"),
    "lost": Cause("Lost in play"),
    "not_reviewed": Cause("Could not be reviewed"),
}
"""Those that any game can have."""


class Repeated(NamedTuple):
    """One kind of mistake in one seat's game, with the last time that it was made."""

    mistake: str
    times: int
    move: int
    explanation: str


class Lesson(NamedTuple):
    """One seat's part of a review."""

    cause: str
    """Empty for an ordinary win."""
    blunders: int = 0
    graded: int = 0
    mistakes: Sequence[Repeated] | None = None
    """The latest first. None unless a grader had moves to look at."""
