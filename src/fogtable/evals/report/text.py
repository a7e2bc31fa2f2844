"""Figures in plain words, for the terminal and the report."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fogtable.core.english import count
from fogtable.evals.runs.summary import Reward, Summary

_CAPS = {"move_cap": "--max-moves", "token_cap": "--max-tokens"}


class Figure(NamedTuple):
    name: str
    value: str
    remark: str


def figures(summary: Summary) -> list[Figure]:
    if reward := summary["reward"]:
        levels = (_reward(f"Level {name}", each) for name, each in summary["levels"].items())
        return [_reward("Reward", reward), *levels, *_spending(summary)]
    return [*_scores(summary), *_faults(summary), *_spending(summary)]


def cautions(summary: Summary) -> Iterator[str]:
    """What a reader must know before trusting the figures."""
    if unfinished := summary["unfinished"]:
        yield f"Unfinished, and counted neither as wins nor losses: {count(unfinished, 'game')}."
    for cap, option in _CAPS.items():
        if capped := summary["stopped"].get(cap):
            yield f"Stopped by {option}, and counted as lost: {count(capped, 'game')}."
    if cut_off := summary["cut_off"]:
        yield (
            f"Replies cut off at their length limit: {cut_off:,}. "
            "To give the model more room, raise -G max_tokens."
        )


def summary_text(summary: Summary) -> str:
    lines = [f"{summary['agent']} on {summary['suite']}, seed {summary['seed']} (95% intervals)"]
    lines += [f"  {name:<22}{value:>10}  {remark}" for name, value, remark in figures(summary)]
    for name, counts in (("Endings", summary["endings"]), ("Deaths", summary["deaths"])):
        if counts:
            listed = ", ".join(f"{times:,} {spaced(kind)}" for kind, times in counts.items())
            lines.append(f"  {name}: {listed}")
    return "\n".join([*map(str.rstrip, lines), *cautions(summary)])


def _reward(name: str, reward: Reward) -> Figure:
    remark = f"{span(reward['interval'])}; {count(reward['games'], 'puzzle')}"
    blind = "" if reward["blind"] is None else f"; a blind guess earns {percent(reward['blind'])}"
    return Figure(name, percent(reward["mean"]), remark + blind)


def _scores(summary: Summary) -> Iterator[Figure]:
    if (win_rate := summary["win_rate"]) is not None:
        won = f"{summary['wins']:,} of {count(summary['games'], 'game')}"
        yield Figure("Win rate", percent(win_rate), f"{span(summary['interval'])}; {won}")
    if free := summary["luck_free"]:
        yield Figure("Luck-free score", percent(free["score"]), span(free["interval"]))
    if best := summary["baseline"]:
        name, gap = f"{best['agent'].capitalize()}, same deals", best["gap"]
        if free := best["luck_free"]:
            yield Figure(name, percent(free["score"]), f"{span(free['interval'])}; luck-free")
        else:
            yield Figure(name, percent(best["win_rate"] or 0), span(best["interval"]))
        remark = f"{points_span(gap['interval'])} points; paired by deal"
        yield Figure(f"Gap to {best['agent']}", points(gap["difference"]), remark)
    if cleared := summary["cleared"]:
        yield Figure("Board cleared", percent(cleared["share"]), span(cleared["interval"]))


def _faults(summary: Summary) -> Iterator[Figure]:
    blunders = summary["blunders"]
    if (rate := blunders["rate"]) is not None:
        made = f"{blunders['count']:,} in {count(blunders['graded'], 'graded move')}"
        yield Figure("Blunder rate", percent(rate), f"{span(blunders['interval'])}; {made}")
    if risk := summary["excess_risk"]:
        remark = "{:.2f} to {:.2f} mines a game".format(*risk["interval"])
        if risk["games"] < summary["games"]:
            remark += f"; known for {count(risk['games'], 'game')}"
        elif reckless := summary["reckless"]:
            remark += f"; reckless guesses: {reckless:,}"
        yield Figure("Excess risk", f"{risk['mean']:.2f}", remark)
    if abandoned := summary["abandoned"]:
        yield Figure("Abandoned", f"{abandoned:,}", "games that met a limit before their end")
    if swaps := summary["swaps"]:
        faults = blunders["count"] + summary["illegal_moves"]
        remark = f"of {faults:,} blunders and illegal moves; some are chance"
        yield Figure("Likely x/y swaps", f"{swaps:,}", remark)


def _spending(summary: Summary) -> Iterator[Figure]:
    played, tokens = f"beside {count(summary['moves'], 'legal one')}", summary["tokens"]
    yield Figure("Illegal moves", f"{summary['illegal_moves']:,}", played)
    spent, calls = tokens["input"] + tokens["output"], summary["calls"]
    if calls and (spent or calls != summary["moves"] + summary["illegal_moves"]):
        yield Figure("Calls", f"{calls:,}", f"{summary['moves'] / calls:.1f} legal moves each")
    if spent:
        yield Figure("Tokens", f"{spent:,}", f"{tokens['input']:,} in, {tokens['output']:,} out")
    if (cost := summary["cost"]) is not None:
        yield Figure("Cost", dollars(cost), "")


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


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
