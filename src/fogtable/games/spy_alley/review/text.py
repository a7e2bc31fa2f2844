"""A review as text, for anyone or for one of the players."""

import re
from collections.abc import Iterable

from fogtable.games.spy_alley.review.grader import BLUNDERS
from fogtable.games.spy_alley.review.schema import Review, SeatSummary, Totals

_MOST_LISTED = 20


def review_text(review: Review) -> str:
    summary = review["summary"]
    lines = [
        " ".join([*each["account"], f"Graded: {each['graded']}. Blunders: {each['blunders']}."])
        for each in _by_place(summary["seats"])
    ]
    lines.append(f"Actions: {len(review['moves'])}. {_totals(summary)}")
    return "\n".join(lines + _blunders(review, None))


def debrief(review: Review, seat: int) -> str:
    """The seat's own account and blunders, and in a line each how the others ended."""
    seats = review["summary"]["seats"]
    own = seats[seat - 1]
    actions = sum(move["seat"] == seat for move in review["moves"])
    lines = [
        " ".join(own["account"]),
        f"Your actions: {actions}. {_totals(own)}",
        *_blunders(review, seat),
        *(each["account"][0] for each in _by_place(seats) if each is not own),
    ]
    return _addressed("\n".join(lines), seat)


def _by_place(seats: Iterable[SeatSummary]) -> list[SeatSummary]:
    return sorted(seats, key=lambda each: each["place"])


def _totals(totals: Totals) -> str:
    return (
        f"Graded: {totals['graded']} (accusations, and turns with a win in hand). "
        f"Blunders: {totals['blunders']}."
    )


def _blunders(review: Review, seat: int | None) -> list[str]:
    lines = [
        f"Action {number}: {move['explanation']}"
        for number, move in enumerate(review["moves"], 1)
        if move["verdict"] in BLUNDERS and seat in (None, move["seat"])
    ]
    if len(lines) > _MOST_LISTED:
        return [*lines[:_MOST_LISTED], f"And {len(lines) - _MOST_LISTED} more."]
    return lines


def _addressed(text: str, seat: int) -> str:
    def you(found: re.Match[str]) -> str:
        return ("You" if found[1] == "S" else "you") + ("r" if found[2] else "")

    return re.sub(rf"\b([Ss])eat {seat}\b('s)?", you, text)
