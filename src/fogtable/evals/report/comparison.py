"""A comparison in plain words."""

from fogtable.core.english import count
from fogtable.core.game import Json
from fogtable.evals.report.text import percent, points, points_span

_MEASURES = {"win_rate": "Win rates", "luck_free": "Luck-free scores", "reward": "Rewards"}


def comparison_text(comparison: Json, first: str, second: str) -> str:
    """`first` and `second` name the runs."""
    games, more, difference = (comparison[key] for key in ("games", "more_games", "difference"))
    measure = _MEASURES[comparison["measure"]]
    scores = (
        f"{name} ({side['agent']}) {percent(side['score'])}"
        for name, side in ((first, comparison["first"]), (second, comparison["second"]))
    )
    leader = first if difference > 0 else second
    if comparison["settled"]:
        verdict = f"{leader} is better."
    elif more is None:
        verdict = "No difference was seen. More games would narrow the interval."
    else:
        verdict = (
            f"Too close to call. If {leader}'s lead is real, about {more:,} more games each "
            f"(--games {games + more}) would show it four times in five."
        )
    lines = [
        f"{measure} on the same {count(games, 'deal')}: {', '.join(scores)}.",
        f"Difference: {points(difference)} points "
        f"(95% interval {points_span(comparison['interval'])}).",
        verdict,
    ]
    return "\n".join(lines + comparison["warnings"])
