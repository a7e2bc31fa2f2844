"""A review as text."""

from fogtable.core.game import Json

_DEATHS = {
    "opening": "Bad luck: the first move hit a mine.",
    "forced_guess": "Bad luck: lost on a forced guess.",
    "needless_guess": "Lost by a blunder: a guess while a cell was certainly safe.",
    "known_mine": "Lost by a blunder: the numbers proved that the move would hit a mine.",
    "ungraded": "Lost on a move that could not be graded.",
}


def review_text(review: Json, most_listed: int = 20) -> str:
    """The summary, then the guesses and mistakes. If there are too many, the last of them."""
    summary = review["summary"]
    rate = f" ({percent(summary['blunder_rate'])})" if summary["graded"] else ""
    counts = [f"{count} {verdict}" for verdict, count in summary["verdicts"].items() if count]
    lines = [
        f"Blunders: {summary['blunders']} of {summary['graded']} graded opens and chords{rate}.",
        f"Moves: {', '.join(counts) or 'none'}.",
    ]
    if summary["lost_by"]:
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


def _note(move: Json) -> str | None:
    if move["verdict"] == "forced_guess":
        return f"risk {percent(move['risk'])}, lowest possible {percent(move['best_risk'])}."
    return move.get("explanation")
