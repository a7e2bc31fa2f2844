"""The numbers behind a comparison's plots. The template draws them."""

from collections.abc import Callable, Iterator
from itertools import product
from math import dist, hypot
from typing import NamedTuple

from fogtable.core.game import Json
from fogtable.evals.report.comparison.ranking import Lead, Place, Ranking, tokens
from fogtable.evals.report.numbers import gap_unit
from fogtable.evals.report.plots import Axis, linear_axis, logarithmic_axis

_MOST_PAIRS = 28
"""With more, only neighbours in the ranking are drawn."""
_COSTS: dict[str, Callable[[Json], float | None]] = {
    "Dollars": lambda run: run["cost"],
    "Tokens": tokens,
    "Calls": lambda run: run["calls"],
}
_WIDTH, _LEAST_HEIGHT = 328, 200
_RING_TO_RING, _RING_TO_DOT = 18, 13
"""The least distances between centres."""
_STEP = 6
"""Between the spots that a ring may be moved to. A row of them for each run leaves room for all."""

Spot = tuple[float, float]


class Scores(NamedTuple):
    axis: Axis
    rows: list[Place]


class Leads(NamedTuple):
    axis: Axis
    leads: list[Lead]


class Marker(NamedTuple):
    row: Place
    point: Spot
    ring: Spot
    """It holds the run's place, and lies on the point unless another is close."""


class Costs(NamedTuple):
    unit: str
    axis: Axis
    size: tuple[int, int]
    markers: list[Marker]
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
    upright, rows = scores(ranking)
    for unit, spent in _COSTS.items():
        totals = [(row, spent(row.standing["summary"])) for row in rows]
        if paid := [(row, total / ranking.games) for row, total in totals if total]:
            axis = logarithmic_axis(f"{unit} a game (log scale)", [cost for _, cost in paid])
            height = max(_LEAST_HEIGHT, _STEP * len(paid))
            points = [
                (_WIDTH * axis.share(cost), height * (1 - upright.share(row.standing["score"])))
                for row, cost in paid
            ]
            markers = list(map(Marker, (row for row, _ in paid), points, _rings(points, height)))
            left_out = [row.name for row, total in totals if not total]
            yield Costs(unit, axis, (_WIDTH, height), markers, left_out)


def _rings(points: list[Spot], height: int) -> Iterator[Spot]:
    """A crowded point's ring goes to the nearest spot where it hides no ring and no point."""
    free = list(product(range(0, _WIDTH + 1, _STEP), range(0, height + 1, _STEP)))
    alone = {at for at in points if sum(dist(at, each) < _RING_TO_RING for each in points) == 1}
    for point in set(points):
        room = _RING_TO_RING if point in alone else _RING_TO_DOT
        free = [spot for spot in free if dist(spot, point) >= room]
    for x, y in points:
        if (x, y) in alone:
            yield x, y
            continue
        # Sideways if it can, since the intervals run up and down.
        ring = min(free, key=lambda spot: hypot(spot[0] - x, 1.5 * (spot[1] - y)))
        free = [spot for spot in free if dist(spot, ring) >= _RING_TO_RING]
        yield ring
