"""Differences between runs, deal by deal, so that an easy or a hard deal counts for neither."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import comb
from typing import Any, TypedDict, TypeVar

from fogtable.core.evaluation import Measure
from fogtable.evals.measures import BLUNDER_RATE, value_of
from fogtable.evals.results import Result
from fogtable.evals.statistics.intervals import (
    Interval,
    Sample,
    games_to_settle,
    shared_z,
    widest_gap,
)

Deals = Callable[[], Iterable[Sequence[Result | None]]]
"""Gives, as often as it is called, each deal's results: one from each run, or from each entrant
of a tournament, where None sat the game out."""


class Difference(TypedDict):
    """One run minus another. It is None, with its interval, if either has no score."""

    difference: float | None
    interval: list[float] | None
    settled: bool
    more_games: int | None


def differences(
    measure: Measure, runs: int, deals: Deals, pairs: Sequence[tuple[int, int]] = ()
) -> dict[tuple[int, int], Difference]:
    """For each pair of runs, or only for `pairs`, which may be chosen once the scores are known.

    Either way, the intervals of all possible pairs hold together 95 times in 100.
    """
    scales: list[Any] = [
        _Rate() if measure is BLUNDER_RATE else _Mean(measure) for _ in range(runs)
    ]
    for games in deals():
        for scale, game in zip(scales, games, strict=True):
            scale.add(game)
    samples = {pair: Sample() for pair in pairs or combinations(range(runs), 2)}
    for games in deals():
        values = [scale.value(game) for scale, game in zip(scales, games, strict=True)]
        for (one, other), sample in samples.items():
            if (first := values[one]) is not None and (second := values[other]) is not None:
                sample.add(first - second)
    z = shared_z(comb(runs, 2))
    return {
        (one, other): _difference(sample, scales[one], scales[other], z)
        for (one, other), sample in samples.items()
    }


class _Mean:
    """What one game can add to a run's mean.

    For an entrant that sits games out, those add its mean, and the others pull so much the harder.
    """

    def __init__(self, measure: Measure) -> None:
        self._measure, self._seen, self._deals = measure, Sample(), 0

    def add(self, game: Result | None) -> None:
        self._deals += 1
        if game:
            self._seen.add(value_of(self._measure, game) or 0)

    def value(self, game: Result | None) -> float | None:
        value = value_of(self._measure, game) if game else self._seen.mean
        return None if value is None else self._weighed(value)

    @property
    def span(self) -> Interval:
        return self._seen.span(self._measure.span)

    def extremes(self, other: "_Mean") -> Interval:
        """The least and the most that one more deal could add to this run minus the other."""
        return widest_gap(self._reach, other._reach)

    @property
    def _reach(self) -> Interval:
        least, most = self.span
        return self._weighed(least), self._weighed(most)

    def _weighed(self, value: float) -> float:
        return value + (value - self._seen.mean) * (self._deals / self._seen.count - 1)


class _Rate:
    """Blunders per move as a mean over games, each of which counts by how it pulls the ratio."""

    span = 0.0, 1.0

    def __init__(self) -> None:
        self._games = self._blunders = self._graded = self._worst = self._longest = 0

    def add(self, game: Result) -> None:
        self._games += 1
        self._blunders += game.blunders
        self._graded += game.graded
        self._worst = max(self._worst, game.blunders)
        self._longest = max(self._longest, game.graded)

    def value(self, game: Result) -> float | None:
        return self._rate + self._pull(game.blunders, game.graded) if self._graded else None

    def extremes(self, other: "_Rate") -> Interval:
        """One run plays its longest game cleanly, or a game as bad as the worst of either."""
        worst = max(self._worst, other._worst, 1)
        down = max(-self._pull(0, self._longest), other._pull(worst, worst))
        up = max(self._pull(worst, worst), -other._pull(0, other._longest))
        gap = self._rate - other._rate
        return gap - down, gap + up

    @property
    def _rate(self) -> float:
        return self._blunders / self._graded

    def _pull(self, blunders: int, graded: int) -> float:
        return (blunders - self._rate * graded) * self._games / self._graded


_Scale = TypeVar("_Scale", _Mean, _Rate)


def _difference(sample: Sample, one: _Scale, other: _Scale, z: float) -> Difference:
    if not sample.count:
        return {"difference": None, "interval": None, "settled": False, "more_games": None}
    least, most = one.extremes(other)
    low, high = sample.interval(least, most, z)
    floor, ceiling = widest_gap(one.span, other.span)
    games, settled = int(sample.count), low > 0 or high < 0
    needed = games if settled else games_to_settle(sample, least, most, z)
    return {
        "difference": sample.mean,
        "interval": [max(low, floor), min(high, ceiling)],
        "settled": settled,
        "more_games": None if needed is None else needed - games,
    }
