"""The sentence that opens a ranking: who is best, and whether the lead is real."""

from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from fogtable.core.english import count, listed
from fogtable.core.evaluation import Measure
from fogtable.core.game import Json
from fogtable.evals.report.numbers import gap_unit, show
from fogtable.evals.statistics.tally import score_in

_MOST_NAMED = 3


class Contender(NamedTuple):
    name: str
    score: float
    is_beaten: bool
    """Whether the leader is shown to be ahead of it, allowing for all the pairs."""


def verdict(
    measure: Measure,
    contenders: Sequence[Contender],
    played: str,
    unranked: Sequence[str] = (),
    is_unfinished: bool = False,
    same_settings: bool = True,
) -> str:
    """`contenders` come best first. `played` is such as "30 games"."""
    by = measure.label.lower() + " (lower is better)" * (measure.better == "lower")
    if len(contenders) < 2:
        return f"No agent can be called best on {by}, since {_some(unranked)} cannot be compared."
    clauses = [
        "With games still unfinished, " * is_unfinished + _finding(measure, by, contenders, played),
        unranked and f"{_some(unranked)} cannot be compared",
        not same_settings and "the runs' settings differ",
    ]
    return "; ".join(map(str, filter(None, clauses))) + "."


def tournament_verdict(measure: Measure, summary: Json, names: Sequence[str]) -> str:
    if not summary["gaps"]:
        return (
            f"It is too early to say who is best: it takes {summary['round']:,} games to give all "
            f"the same seats and opponents, and this is after {summary['games']:,}."
        )
    sign = 1 if measure.better == "lower" else -1
    beaten = {g["entrant"] for g in summary["gaps"] if g["settled"] and sign * g["difference"] > 0}
    contenders = [
        Contender(names[each["entrant"] - 1], found[0], each["entrant"] in beaten)
        for each in summary["ranking"]
        if (found := score_in(each, measure))
    ]
    played = count(summary["games"], "game")
    return verdict(measure, contenders, played, is_unfinished=bool(summary["unfinished"]))


def _finding(measure: Measure, by: str, contenders: Sequence[Contender], played: str) -> str:
    first, second, *_ = contenders
    unit = "" if measure.combine == "share" else f" {gap_unit(measure)}"
    best, next_best = show(measure, first.score), show(measure, second.score)
    level = [each.name for each in contenders if isclose(each.score, first.score, abs_tol=1e-12)]
    if level[1:]:
        return (
            f"{_some(level)} share first place on {by}, with {best}{unit} after {played}, "
            "so no agent is shown to be best"
        )
    against = ", just ahead of" if best == next_best else f" against {next_best} for"
    scores = f"on {by}, with {best}{unit}{against} {second.name}"
    if close := [each.name for each in contenders[1:] if not each.is_beaten]:
        doubt = f"after {played} its lead over {_some(close)} could be chance"
        return f"{first.name} is ahead {scores}, but {doubt}"
    return f"{first.name} is best {scores}, and {played} show that its lead is real"


def _some(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)
