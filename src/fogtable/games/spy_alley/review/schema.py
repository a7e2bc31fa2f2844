"""A review as JSON.

Its sentences name a player only as "seat N", with a verb that suits "you" as well, so that whoever
shows them can put in a name.
"""

from typing import Literal, NotRequired, TypedDict

Verdict = Literal[
    "winning_move", "missed_win", "impossible_accusation", "possible_accusation", "ungraded"
]


class Grade(TypedDict):
    verdict: Verdict
    explanation: NotRequired[str]


class GradedMove(Grade):
    seat: int
    risk: None
    best_risk: None
    lacking: list[int | None]
    """By seat, the items still needed after this move, or None for a player who is out."""


class Totals(TypedDict):
    blunders: int
    graded: int


class SeatSummary(Totals):
    seat: int
    place: int
    last_move: int | None
    """The move at which the seat won or went out. For a forfeit, the last one before it."""
    account: list[str]


class Summary(Totals):
    verdicts: dict[Verdict, int]
    seats: list[SeatSummary]


class Review(TypedDict):
    moves: list[GradedMove]
    summary: Summary
