"""The numbers behind a comparison's plots. The template draws them."""

from collections.abc import Callable, Iterable, Iterator
from math import ceil, floor, log10
from typing import NamedTuple

from fogtable.evals.report.comparison.ranking import Lead, Ranking, Row
from fogtable.evals.report.comparison.table import tokens
from fogtable.evals.runs.summary import Summary
from fogtable.evals.statistics.measures import EXCESS_RISK

_MOST_PAIRS = 28
"""With more, only neighbours in the ranking are drawn."""
_MOST_STEPS = 5
_COSTS: dict[str, Callable[[Summary], float | None]] = {
    "Dollars": lambda run: run["cost"],
    "Tokens": tokens,
    "Calls": lambda run: run["calls"],
}


class Axis(NamedTuple):
    title: str
    ticks: dict[float, str]
    is_log: bool = False

    def share(self, value: float) -> float:
        """How far along it a value lies, from 0 to 1."""
        ends = min(self.ticks), max(self.ticks), value
        low, high, value = map(log10, ends) if self.is_log else ends
        return (value - low) / (high - low)


class Scores(NamedTuple):
    axis: Axis
    rows: list[Row]


class Leads(NamedTuple):
    axis: Axis
    leads: list[Lead]


class Costs(NamedTuple):
    unit: str
    axis: Axis
    points: list[tuple[Row, float]]
    left_out: list[str]


def scores(ranking: Ranking) -> Scores:
    rows = [row for row in ranking.rows if row.standing["score"] is not None]
    ends = [end for row in rows for end in row.standing["interval"]]
    unit = "mines a game" if ranking.measure is EXCESS_RISK else "%"
    return Scores(_linear(ranking, f"{ranking.measure.title} ({unit})", ends or [0, 1]), rows)


def leads(ranking: Ranking) -> Leads:
    shown = ranking.leads
    if len(shown) > _MOST_PAIRS:
        shown = [lead for lead in shown if lead.second.place == lead.first.place + 1]
    title = f"Difference in {ranking.measure.title.lower()} ({ranking.unit})"
    ends = [end for lead in shown for end in (0, *lead.interval)]
    return Leads(_linear(ranking, title, ends or [-1, 1]), shown)


def costs(ranking: Ranking) -> Iterator[Costs]:
    rows = scores(ranking).rows
    for unit, spent in _COSTS.items():
        totals = [(row, spent(row.standing["summary"])) for row in rows]
        if points := [(row, total / ranking.games) for row, total in totals if total]:
            axis = _logarithmic(f"{unit} a game (log scale)", [cost for _, cost in points])
            yield Costs(unit, axis, points, [row.name for row, total in totals if not total])


def _linear(ranking: Ranking, title: str, values: list[float]) -> Axis:
    low, high = min(values), max(values)
    step = next(step for step in _round_numbers(-6) if high - low <= _MOST_STEPS * step)
    scale = 1 if ranking.measure is EXCESS_RISK else 100
    ticks = (step * n for n in range(floor(low / step), ceil(high / step) + 1))
    return Axis(title, {tick: f"{scale * tick:g}" for tick in ticks})


def _logarithmic(title: str, values: list[float]) -> Axis:
    # The margins keep a point off the frame.
    low, high = min(values) / 1.1, max(values) * 1.1
    steps = (1, 2, 5) if high / low < 30 else (1,)
    ticks: list[float] = []
    for tick in _round_numbers(floor(log10(low)), steps):
        ticks = [tick] if tick <= low else [*ticks, tick]
        if tick >= high:
            break
    return Axis(title, {tick: _short(tick) for tick in ticks}, is_log=True)


def _round_numbers(least_power: int, steps: Iterable[int] = (1, 2, 5)) -> Iterator[float]:
    return (step * 10.0**power for power in range(least_power, 308) for step in steps)


def _short(number: float) -> str:
    for size, letter in ((10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number / size:g}{letter}"
    return f"{number:g}"
