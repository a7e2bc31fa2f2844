"""Figures in plain words, for the terminal and the report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fogtable.core.english import count
from fogtable.core.evaluation import Evaluation, Measure
from fogtable.core.game import Json
from fogtable.evals.measures import (
    BLUNDER_RATE,
    LUCK_FREE,
    PAYOFF,
    REWARD,
    WIN_RATE,
    measures_of,
    own_measures,
)
from fogtable.evals.names import entrant_names
from fogtable.evals.report.numbers import dollars, gap_span, gap_unit, percent, show, show_gap, span
from fogtable.evals.report.verdict import tournament_verdict
from fogtable.evals.statistics.tally import finest_measure, score_in

_CAPS = {"move_cap": "--max-moves", "token_cap": "--max-tokens"}
"""Only a game from an earlier release was lost to the second."""


class Figure(NamedTuple):
    name: str
    value: str
    remark: str


def summary_text(evaluation: Evaluation, summary: Json) -> str:
    """A run's summary, or a tournament's."""
    if ranking := summary.get("ranking"):
        agents = [each["agent"] for each in sorted(ranking, key=lambda each: each["entrant"])]
        names, measure = entrant_names(agents), measures_of(evaluation)[summary["measure"]]
        lines = [tournament_verdict(measure, summary, names), ""]
        lines.append(f"{count(summary['games'], 'game')}, seed {summary['seed']} (95% intervals)")
        for place, each in enumerate(ranking, 1):
            lines.append(f"{place}. {names[each['entrant'] - 1]}")
            lines += _lines(entrant_figures(evaluation, summary, each), Losses=each["losses"])
    else:
        lines = [
            f"{summary['agent']} on {summary['suite']}, seed {summary['seed']} (95% intervals)"
        ]
        shown = figures(evaluation, summary)
        lines += _lines(shown, Endings=summary["endings"], Deaths=summary["deaths"])
    return "\n".join([*lines, *cautions(ranking or [summary])])


def cautions(summaries: Sequence[Json]) -> Iterator[str]:
    """What a reader must know before trusting the figures of a run's entrants."""
    if unfinished := summaries[0]["unfinished"]:
        yield f"Unfinished, and counted neither as wins nor losses: {count(unfinished, 'game')}."
    lost = "seat" if summaries[1:] else "game"  # Several entrants may lose one game.
    for cap, option in _CAPS.items():
        if capped := sum(each["stopped"].get(cap, 0) for each in summaries):
            yield f"Stopped by {option}, and counted as lost: {count(capped, lost)}."
    if quits := sum(each["stopped"].get("quit", 0) for each in summaries):
        yield f"Lost because the agent kept stopping before the end: {count(quits, lost)}."
    if cut_off := sum(each["cut_off"] or 0 for each in summaries if each["illegal_moves"]):
        yield (
            f"Replies cut off: {cut_off:,}. One that meets a limit of yours is an illegal move, so "
            "if you set one, raise -G max_tokens."
        )


def shown_measures(evaluation: Evaluation) -> list[Measure]:
    """In the order in which a reader wants them. A puzzle's wins say less than its reward."""
    general = [measures_of(evaluation)[PAYOFF.name], WIN_RATE, LUCK_FREE, REWARD, BLUNDER_RATE]
    return [*([REWARD] if evaluation.is_puzzle else general), *own_measures(evaluation)]


def figures(evaluation: Evaluation, summary: Json) -> Iterator[Figure]:
    for measure in shown_measures(evaluation):
        if found := score_in(summary, measure):
            remarks = [span(measure, found[1]), *_remarks(evaluation, measure, summary)]
            value = f"{found[0]:,.10g}" if measure.combine == "total" else show(measure, found[0])
            yield Figure(measure.label, value, "; ".join(filter(None, remarks)))
        if measure is LUCK_FREE and summary["baseline"]:
            yield from _baseline(evaluation, summary["baseline"])
        for name, level in summary["levels"].items() if measure is REWARD else ():
            remarks = [span(REWARD, level["interval"]), *_reward_remarks(evaluation, level)]
            yield Figure(f"Level {name}", percent(level["mean"]), "; ".join(remarks))
    yield from _conduct(summary)


def entrant_figures(evaluation: Evaluation, tournament: Json, standing: Json) -> Iterator[Figure]:
    measure, shown = measures_of(evaluation)[tournament["measure"]], figures(evaluation, standing)
    yield next(shown)  # The gap follows the figure that it is of.
    for gap in tournament["gaps"]:
        if gap["entrant"] == standing["entrant"]:
            remark = f"{gap_span(measure, gap['interval'])} {gap_unit(measure)}"
            remark += f"; paired over {count(gap['games'], 'game')}"
            yield Figure("Gap to the leader", show_gap(measure, gap["difference"]), remark)
    yield from shown


def _lines(shown: Iterator[Figure], **counts: Mapping[str, int]) -> Iterator[str]:
    for name, value, remark in shown:
        yield f"  {name:<22}{value:>10}  {remark}".rstrip()
    for name, kinds in counts.items():
        if kinds:
            yield f"  {name}: {', '.join(f'{n:,} {spaced(kind)}' for kind, n in kinds.items())}"


def _remarks(evaluation: Evaluation, measure: Measure, summary: Json) -> Iterator[str]:
    if measure is WIN_RATE:
        yield f"{summary['wins']:,} of {count(summary['games'], 'game')}"
    elif measure is BLUNDER_RATE:
        blunders = summary["blunders"]
        yield f"{blunders['count']:,} in {count(blunders['graded'], 'graded move')}"
    elif measure is REWARD:
        yield from _reward_remarks(evaluation, summary["reward"])
    elif (known := known_for(summary, measure)) < summary["games"]:
        yield f"known for {count(known, 'game')}"


def known_for(summary: Json, measure: Measure) -> int:
    """How many of the games have a measure."""
    figure = summary.get(measure.name)
    return int((figure if isinstance(figure, dict) and "games" in figure else summary)["games"])


def _reward_remarks(evaluation: Evaluation, reward: Json) -> Iterator[str]:
    yield count(reward["games"], noun(evaluation))
    if reward["blind"] is not None:
        yield f"a blind guess earns {percent(reward['blind'])}"


def _baseline(evaluation: Evaluation, best: Json) -> Iterator[Figure]:
    measure = finest_measure(evaluation, PAYOFF.name in best, bool(best["luck_free"]))
    found, gap = score_in(best, measure), best["gap"]
    assert found
    remark = span(measure, found[1]) + ("" if measure is WIN_RATE else f"; {measure.label.lower()}")
    yield Figure(f"{best['agent'].capitalize()}, same deals", show(measure, found[0]), remark)
    remark = f"{gap_span(measure, gap['interval'])} {gap_unit(measure)}; paired by deal"
    yield Figure(f"Gap to {best['agent']}", show_gap(measure, gap["difference"]), remark)


def _conduct(summary: Json) -> Iterator[Figure]:
    if abandoned := summary["abandoned"]:
        yield Figure("Abandoned", f"{abandoned:,}", "games that met a limit before their end")
    played, tokens = f"beside {count(summary['moves'], 'legal one')}", summary["tokens"]
    yield Figure("Illegal moves", f"{summary['illegal_moves']:,}", played)
    spent, calls = tokens["input"] + tokens["output"], summary["calls"]
    if calls and (spent or calls != summary["moves"] + summary["illegal_moves"]):
        yield Figure("Calls", f"{calls:,}", f"{summary['moves'] / calls:.1f} legal moves each")
    if spent:
        cached = f" ({read:,} from the cache)" if (read := tokens["cache_read"]) else ""
        remark = f"{tokens['input']:,} in{cached}, {tokens['output']:,} out"
        yield Figure("Tokens", f"{spent:,}", remark)
    if (cost := summary["cost"]) is not None:
        yield Figure("Cost", dollars(cost), "")
    for host, games in summary.get("played_by", {}).items():
        yield Figure("Games by host", f"{games:,}", host)


def noun(evaluation: Evaluation) -> str:
    return "puzzle" if evaluation.is_puzzle else "game"


def spaced(name: str) -> str:
    return name.replace("_", " ")
