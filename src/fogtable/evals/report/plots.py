"""The numbers behind each plot. The template draws them."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from fogtable.core.intervals import wilson
from fogtable.evals.report.text import spaced
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.summary import Summary
from fogtable.evals.statistics.intervals import Interval

_POINTS = 120
_BINS = 10


class Score(NamedTuple):
    label: str
    value: float
    interval: list[float]
    is_baseline: bool


class Point(NamedTuple):
    games: int
    rate: float
    interval: Interval


class Bar(NamedTuple):
    label: str
    games: int
    tone: str = "plain"


def scores(summary: Summary) -> Iterator[Score]:
    if reward := summary["reward"]:
        for name, each in {"All": reward, **summary["levels"]}.items():
            yield Score(name.capitalize(), each["mean"], each["interval"], False)
            if (blind := each["blind"]) is not None:
                yield Score("… a blind guess", blind, [blind, blind], True)
        return
    for side in (summary, summary["baseline"]):
        if side and side["win_rate"] is not None:
            is_baseline = side is not summary
            name = side["agent"].capitalize() if is_baseline else "Agent"
            yield Score(f"{name}, wins", side["win_rate"], side["interval"], is_baseline)
            if free := side["luck_free"]:
                yield Score(f"{name}, luck-free", free["score"], free["interval"], is_baseline)


class Plots:
    """Those that need each game, and not just the summary."""

    def __init__(self, run: Run) -> None:
        self._last, self._step = run.finished, ceil(run.finished / _POINTS)
        self._tones = {"won": "good", **dict.fromkeys(run.suite.evaluation.blunders, "bad")}
        self._endings, self._tenths = Counter[str](), Counter[int]()
        self.win_rate: list[Point] = []

    def add(self, result: Result) -> None:
        self._endings["won" if result.won else result.lost_by or result.ending] += 1
        if result.cleared is not None:
            self._tenths[int(result.cleared * _BINS)] += 1
        games, wins = self._endings.total(), self._endings["won"]
        if games % self._step == 0 or games in (1, self._last):
            self.win_rate.append(Point(games, wins / games, wilson(wins, games)))

    def endings(self) -> list[Bar]:
        """Wins, deaths by verdict, and the other ways to lose."""
        counts = self._endings.most_common()
        return [Bar(spaced(end), games, self._tones.get(end, "plain")) for end, games in counts]

    def cleared(self) -> list[Bar]:
        if not self._tenths:
            return []
        bars = [Bar(f"{100 * tenth // _BINS}+", self._tenths[tenth]) for tenth in range(_BINS)]
        return [*bars, Bar("all", self._tenths[_BINS], "good")]
