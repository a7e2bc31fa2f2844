"""What a review holds."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from fogtable.games.minesweeper.rules.actions import ActionType

Verdict = Literal[
    "opening",
    "safe",
    "forced_guess",
    "needless_guess",
    "known_mine",
    "proven_flag",
    "wrong_flag",
    "unproven_flag",
    "unflag",
    "ungraded",
    "no_effect",
]

BLUNDERS: tuple[Verdict, ...] = ("needless_guess", "known_mine")
GRADED: tuple[Verdict, ...] = ("safe", "forced_guess", *BLUNDERS)


class Place(TypedDict):
    x: int
    y: int


class Grade(Place):
    """One move. The risks are None unless it is a graded open or chord."""

    type: ActionType
    verdict: Verdict
    risk: float | None
    best_risk: float | None
    excess_risk: float | None
    reckless: bool
    """A forced guess that was more likely a mine than not, when a safer cell existed."""
    explanation: NotRequired[str]
    safe_cell: NotRequired[Place | None]
    proof: NotRequired[list[Place] | None]


class Summary(TypedDict):
    blunders: int
    graded: int
    blunder_rate: float | None
    excess_risk: float
    reckless: int
    verdicts: dict[Verdict, int]
    lost_by: Verdict | None
    bad_luck: bool
    """The game was lost on a guess that was close to the safest, or on an unavoidable toss."""


class Review(TypedDict):
    moves: list[Grade]
    summary: Summary
