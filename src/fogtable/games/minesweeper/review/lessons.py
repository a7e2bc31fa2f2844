"""Minesweeper's causes of a loss and kinds of mistake, for a player's page."""

from typing import TYPE_CHECKING

from fogtable.core.english import percent
from fogtable.core.lessons import Cause, Lessons, explained
from fogtable.games.minesweeper.review.report import Grade, Review

if TYPE_CHECKING:
    from fogtable.core.match import Match

_MISTAKES = {
    "needless_guess": "Guessed while a cell was certainly safe",
    "known_mine": "Opened a cell that was certainly a mine",
    "reckless_guess": "Guessed at a likely mine, with a safer cell to hand",
    "wrong_flag": "Flagged a cell that was certainly safe",
}
_CAUSES = {
    "needless_guess": Cause(_MISTAKES["needless_guess"], "blunder"),
    "known_mine": Cause(_MISTAKES["known_mine"], "blunder"),
    "reckless_guess": Cause(_MISTAKES["reckless_guess"], "risk"),
    "risky_guess": Cause("Had to guess, but passed over a clearly safer cell", "risk"),
    "bad_luck": Cause("Had to guess, and chose well", "luck"),
    "ungraded": Cause("Hit a mine in a position too hard to grade"),
    "tried_flags": Cause("Flagged every mine, some by trial, which risks nothing", "win"),
}


def _cause_of(match: "Match", review: Review, seat: int) -> str | None:
    assert match.outcome
    summary = review["summary"]
    if match.outcome.reason == "flagged":
        return "tried_flags" if summary["verdicts"]["unproven_flag"] else None
    if summary["bad_luck"]:
        return "bad_luck"
    if summary["lost_by"] == "forced_guess":
        return "reckless_guess" if review["moves"][-1]["reckless"] else "risky_guess"
    return summary["lost_by"]


def _mistake_in(grade: Grade) -> tuple[str, str] | None:
    if not grade["reckless"]:
        return explained(grade)
    risk, best = percent(grade["risk"] or 0), percent(grade["best_risk"] or 0)
    return "reckless_guess", f"It had a risk of {risk}, and the safest {best}."


LESSONS = Lessons(_CAUSES, _cause_of, _MISTAKES, _mistake_in)
