"""The numbers behind each plot. The template draws them."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from fogtable.core.game import Json
from fogtable.core.intervals import wilson
from fogtable.evals.report.text import spaced
from fogtable.evals.runs.result import BLUNDERS
from fogtable.evals.runs.run import Run
from fogtable.evals.statistics.intervals import Interval

_POINTS = 120
_BINS = 10


class Score(NamedTuple):
    label: str
    value: float
    interval: Interval
    is_baseline: bool


class Point(NamedTuple):
    games: int
    rate: float
    interval: Interval


class Bar(NamedTuple):
    label: str
    games: int
    tone: str = "plain"


def scores(summary: Json) -> Iterator[Score]:
    for side in (summary, summary["baseline"]):
        if side and side["win_rate"] is not None:
            is_baseline = side is not summary
            name = side["agent"].capitalize() if is_baseline else "Agent"
            yield Score(f"{name}, wins", side["win_rate"], side["interval"], is_baseline)
            if free := side["luck_free"]:
                yield Score(f"{name}, luck-free", free["score"], free["interval"], is_baseline)


def running_win_rate(run: Run) -> list[Point]:
    points, wins, step = [], 0, ceil(run.finished / _POINTS)
    for games, result in enumerate(run.results(), 1):
        wins += result.won
        if games % step == 0 or games in (1, run.finished):
            points.append(Point(games, wins / games, wilson(wins, games)))
    return points


def endings(run: Run) -> list[Bar]:
    """Wins, deaths by verdict, and the other ways to lose."""
    counts = Counter(
        "won" if result.won else result.lost_by or result.ending for result in run.results()
    )
    tones = {"won": "good", **dict.fromkeys(BLUNDERS, "bad")}
    return [Bar(spaced(end), games, tones.get(end, "plain")) for end, games in counts.most_common()]


def cleared(run: Run) -> list[Bar]:
    shares = (result.cleared for result in run.results() if result.cleared is not None)
    counts = Counter(int(share * _BINS) for share in shares)
    if not counts:
        return []
    bars = [Bar(f"{100 * tenth // _BINS}+", counts[tenth]) for tenth in range(_BINS)]
    return [*bars, Bar("all", counts[_BINS], "good")]
