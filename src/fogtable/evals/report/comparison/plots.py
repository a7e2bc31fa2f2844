"""The numbers behind a comparison's plots. The template draws them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from fogtable.core.game import Json
from fogtable.evals.report.comparison.ranking import Lead, Place, Ranking, tokens
from fogtable.evals.report.plots import Axis, linear_axis, logarithmic_axis
from fogtable.evals.report.text import gap_unit

_MOST_PAIRS = 28
"""With more, only neighbours in the ranking are drawn."""
_COSTS: dict[str, Callable[[Json], float | None]] = {
    "Dollars": lambda run: run["cost"],
    "Tokens": tokens,
    "Calls": lambda run: run["calls"],
}


class Scores(NamedTuple):
    axis: Axis
    rows: list[Place]


class Leads(NamedTuple):
    axis: Axis
    leads: list[Lead]


class Costs(NamedTuple):
    unit: str
    axis: Axis
    points: list[tuple[Place, float]]
    left_out: list[str]


def scores(ranking: Ranking) -> Scores:
    measure = ranking.measure
    rows = [row for row in ranking.rows if row.standing["score"] is not None]
    ends = [end for row in rows for end in row.standing["interval"]]
    unit = "%" if measure.combine == "share" else gap_unit(measure)
    return Scores(linear_axis(measure, f"{measure.label} ({unit})", ends), rows)


def leads(ranking: Ranking) -> Leads:
    shown, measure = ranking.leads, ranking.measure
    if len(shown) > _MOST_PAIRS:
        shown = [lead for lead in shown if lead.second.place == lead.first.place + 1]
    title = f"Difference in {measure.label.lower()} ({gap_unit(measure)})"
    ends = [end for lead in shown for end in (0, *lead.interval)]
    return Leads(linear_axis(measure, title, ends), shown)


def costs(ranking: Ranking) -> Iterator[Costs]:
    rows = scores(ranking).rows
    for unit, spent in _COSTS.items():
        totals = [(row, spent(row.standing["summary"])) for row in rows]
        if points := [(row, total / ranking.games) for row, total in totals if total]:
            axis = logarithmic_axis(f"{unit} a game (log scale)", [cost for _, cost in points])
            yield Costs(unit, axis, points, [row.name for row, total in totals if not total])
