"""Spy Alley's causes of a loss and kinds of mistake, for a player's page."""

from fogtable.core.lessons import Cause, Lessons
from fogtable.core.match import Match
from fogtable.games.spy_alley.review import Review

_MISTAKES = {
    "impossible_accusation": "Made an accusation that could not be true",
    "missed_win": "Passed over a winning move",
}
# The odds of an accusation or a race are not known, so no loss is called bad luck.
_CAUSES = {
    **{name: Cause(label, "blunder") for name, label in _MISTAKES.items()},
    "wrong_accusation": Cause("Made an accusation that was possible, but wrong", "risk"),
    "unmasked": Cause("Was found out by another spy"),
    "outrun": Cause("Was beaten to the embassy"),
}


def _cause_of(match: Match, review: Review, seat: int) -> str | None:
    assert match.outcome
    if match.outcome.winner == seat:
        return None
    cause = "outrun" if match.outcome.winner else None
    actions = (move for move in match.moves if move.type == "action")
    for move, grade in zip(actions, review["moves"], strict=True):
        is_fatal = any(event.get("eliminated_player_id") == seat for event in move.events)
        if move.seat != seat:
            cause = "unmasked" if is_fatal else cause
        elif grade["verdict"] == "missed_win" or (is_fatal and grade["verdict"] in _MISTAKES):
            return grade["verdict"]
        elif is_fatal:
            cause = "wrong_accusation"
    return cause


LESSONS = Lessons(_CAUSES, _cause_of, _MISTAKES)
