"""What every game's review has. A game's own type adds to each part."""

from collections.abc import Sequence

from typing_extensions import ReadOnly, TypedDict


class Grade(TypedDict):
    verdict: ReadOnly[str]


class Totals(TypedDict):
    """A one-seat game's leaderboards add these up."""

    blunders: ReadOnly[int]
    graded: ReadOnly[int]


class Review(TypedDict):
    moves: ReadOnly[Sequence[Grade]]
    """One for each action."""
    summary: ReadOnly[Totals]
