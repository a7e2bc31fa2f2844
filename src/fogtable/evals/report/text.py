"""Figures in plain words, for the terminal and the report."""

from collections.abc import Iterator, Sequence

from fogtable.core.english import count
from fogtable.core.game import Json

_CAPS = {"move_cap": "--max-moves", "token_cap": "--max-tokens"}


def figures(summary: Json) -> Iterator[tuple[str, str, str]]:
    """Each figure's name, its value and a remark."""
    games, blunders, tokens = summary["games"], summary["blunders"], summary["tokens"]
    won = f"{summary['wins']:,} of {count(games, 'game')}"
    if games:
        yield "Win rate", percent(summary["win_rate"]), f"{span(summary['interval'])}; {won}"
    if luck_free := summary["luck_free"]:
        yield "Luck-free score", percent(luck_free["score"]), span(luck_free["interval"])
    if best := summary["baseline"]:
        score = best["luck_free"] or {"score": best["win_rate"], "interval": best["interval"]}
        name = f"{best['agent'].capitalize()}, same deals"
        measure = "; luck-free" if best["luck_free"] else ""
        yield name, percent(score["score"]), span(score["interval"]) + measure
        gap = best["gap"]
        remark = f"{points_span(gap['interval'])} points; paired by deal"
        yield f"Gap to {best['agent']}", points(gap["difference"]), remark
    if cleared := summary["cleared"]:
        yield "Board cleared", percent(cleared["share"]), span(cleared["interval"])
    if blunders["graded"]:
        made = f"{blunders['count']:,} in {count(blunders['graded'], 'graded move')}"
        yield "Blunder rate", percent(blunders["rate"]), f"{span(blunders['interval'])}; {made}"
    played = f"beside {count(summary['moves'], 'legal one')}"
    yield "Illegal moves", f"{summary['illegal_moves']:,}", played
    if spent := tokens["input"] + tokens["output"]:
        yield "Tokens", f"{spent:,}", f"{tokens['input']:,} in, {tokens['output']:,} out"


def cautions(summary: Json) -> Iterator[str]:
    """What a reader must know before trusting the figures."""
    if unfinished := summary["unfinished"]:
        yield f"Unfinished, and counted neither as wins nor losses: {count(unfinished, 'game')}."
    for cap, option in _CAPS.items():
        if capped := summary["stopped"].get(cap):
            yield f"Stopped by {option}, and counted as lost: {count(capped, 'game')}."


def summary_text(summary: Json) -> str:
    lines = [f"{summary['agent']} on {summary['suite']}, seed {summary['seed']} (95% intervals)"]
    lines += [f"  {name:<22}{value:>10}  {remark}" for name, value, remark in figures(summary)]
    for name in ("endings", "deaths"):
        if counts := summary[name]:
            listed = ", ".join(f"{times:,} {spaced(kind)}" for kind, times in counts.items())
            lines.append(f"  {name.capitalize()}: {listed}")
    return "\n".join([*lines, *cautions(summary)])


def comparison_text(comparison: Json, first: str, second: str) -> str:
    """`first` and `second` name the runs."""
    games, more, difference = (comparison[key] for key in ("games", "more_games", "difference"))
    measure = "Luck-free scores" if comparison["measure"] == "luck_free" else "Win rates"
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


def percent(share: float) -> str:
    return f"{share:.2%}" if 0.00005 <= share < 0.01 else f"{share:.1%}"


def span(interval: Sequence[float]) -> str:
    return " to ".join(map(percent, interval))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def points_span(interval: Sequence[float]) -> str:
    return " to ".join(map(points, interval))


def spaced(name: str) -> str:
    return name.replace("_", " ")
