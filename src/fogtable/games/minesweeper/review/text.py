"""A review as text."""

from fogtable.games.minesweeper.review.grades import Grade, Review

_DEATHS = {
    "opening": "Bad luck: the first move hit a mine.",
    "needless_guess": "Lost by a blunder: a guess while a cell was certainly safe.",
    "known_mine": "Lost by a blunder: the numbers proved that the move would hit a mine.",
    "ungraded": "Lost on a move that could not be graded.",
}


def review_text(review: Review, most_listed: int = 20) -> str:
    """The summary, then the guesses and mistakes. If there are too many, the last of them."""
    summary = review["summary"]
    rate = f" ({percent(summary['blunder_rate'])})" if summary["blunder_rate"] is not None else ""
    counts = [f"{count} {verdict}" for verdict, count in summary["verdicts"].items() if count]
    lines = [
        f"Blunders: {summary['blunders']} of {summary['graded']} graded opens and chords{rate}.",
        f"Moves: {', '.join(counts) or 'none'}.",
    ]
    if summary["lost_by"] == "forced_guess":
        lines.append(_lost_guess(review["moves"][-1], summary["bad_luck"]))
    elif summary["lost_by"]:
        lines.append(_DEATHS[summary["lost_by"]])
    notes = [
        f"Move {number}, {move['type']} (x={move['x']}, y={move['y']}), {move['verdict']}: {note}"
        for number, move in enumerate(review["moves"], 1)
        if (note := _note(move))
    ]
    if len(notes) > most_listed:
        lines.append(f"The last {most_listed} of {len(notes)} guesses and mistakes:")
    return "\n".join(lines + notes[-most_listed:])


def percent(chance: float) -> str:
    """A chance that never reads as 0% or 100% unless it is."""
    if 0 < chance < 0.001:
        return "under 0.1%"
    if 0.999 < chance < 1:
        return "over 99.9%"
    return f"{100 * chance:.1f}".removesuffix(".0") + "%"


def _lost_guess(fatal: Grade, bad_luck: bool) -> str:
    if bad_luck:
        return "Bad luck: lost on a forced guess."
    risk, best = _risks(fatal)
    guess = "a reckless guess" if fatal["reckless"] else "a guess"
    return f"Lost on {guess} with a risk of {risk}, when the safest cell had {best}."


def _risks(guess: Grade) -> tuple[str, str]:
    return percent(guess["risk"] or 0), percent(guess["best_risk"] or 0)


def _note(move: Grade) -> str | None:
    if move["verdict"] == "forced_guess":
        risk, best = _risks(move)
        return f"{'reckless, with ' * move['reckless']}risk {risk}, lowest possible {best}."
    return move.get("explanation")
