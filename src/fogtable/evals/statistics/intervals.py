"""95% intervals that keep their promise at 20 games and lose nothing at 1,000."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, sqrt
from statistics import NormalDist

Interval = tuple[float, float]

_Z = 1.959964
_Z_POWER = 0.841621  # four chances in five
_BAD_GAME = 10
"""About the most blunders that a player survives."""
_MOST_GAMES = 10**9


@dataclass
class Sample:
    """Values seen so far, kept as their count, their extremes and the sums of three powers."""

    count: float = 0
    total: float = 0
    squares: float = 0
    cubes: float = 0
    least: float = inf
    most: float = -inf

    def add(self, value: float, times: float = 1) -> None:
        self.count += times
        self.total += times * value
        self.squares += times * value**2
        self.cubes += times * value**3
        self.least, self.most = min(self.least, value), max(self.most, value)

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def variance(self) -> float:
        return max(0.0, self.squares / self.count - self.mean**2)

    def span(self, usual: Interval) -> Interval:
        """The usual range of a value, widened to those seen. What can be won can be lost."""
        least, most = min(usual[0], self.least), max(usual[1], self.most)
        reach = max(-self.least, self.most)
        return (min(least, -reach), max(most, reach)) if least < 0 < most else (least, most)

    def interval(self, least: float = 0.0, most: float = 1.0, z: float = _Z) -> Interval:
        """For the mean of values that can range from `least` to `most`, however skewed."""
        if not self.count:
            return least, most
        return max(least, self.bound(least, -z)), min(most, self.bound(most, z))

    def bound(self, extreme: float, z: float) -> float:
        """Gaffke's bound: a quantile of the mean under random weights, with one extreme added.

        The added value stands for what a small sample may have missed, so equal values still
        give a wide interval. On wins and losses this is the Clopper-Pearson bound. The weights
        are Dirichlet, whose moments are known, and Wilson-Hilferty turns those into a quantile.
        """
        padded = self.scaled(1)
        padded.add(extreme)
        size, mean = padded.count, padded.mean
        spread = sqrt(padded.variance / (size + 1))
        if spread < 1e-12:
            return mean
        third = padded.cubes / size - 3 * mean * padded.variance - mean**3
        skew = 2 * third / ((size + 1) * (size + 2)) / spread**3
        step = z - skew / 6
        bend = skew * step / 6
        return mean + spread * step * (1 + bend + bend**2 / 3)

    def scaled(self, factor: float) -> "Sample":
        """A sample of the same shape, `factor` times as large."""
        sums = (self.count, self.total, self.squares, self.cubes)
        return Sample(*(factor * each for each in sums))


def widest_gap(one: Interval, other: Interval) -> Interval:
    """The range of a value from one range minus a value from the other."""
    return one[0] - other[1], one[1] - other[0]


def shared_z(intervals: int) -> float:
    """Bonferroni's: with it, so many intervals all hold at once 95 times in 100."""
    return round(NormalDist().inv_cdf(1 - 0.025 / intervals), 6)


def games_to_settle(
    differences: Sample, least: float = -1.0, most: float = 1.0, z: float = _Z
) -> int | None:
    """How many pairs in all would, four times in five, give an interval that leaves out zero.

    It supposes that the true difference is the one seen, so there is no answer if that is zero.
    """

    def settles(games: int) -> bool:
        low, high = differences.scaled(games / differences.count).interval(least, most, z)
        bad_luck = _Z_POWER * sqrt(differences.variance / games)
        return low > bad_luck or high < -bad_luck

    games = bisect_left(range(_MOST_GAMES), True, int(differences.count) + 1, key=settles)
    return games if games < _MOST_GAMES else None


def clustered_rate(games: Mapping[tuple[int, int], int]) -> Interval:
    """For blunders per move, given how many games had each (blunders, moves).

    Moves of one game are not independent, so the game is the unit. A rate r is kept if the mean
    of blunders - r * moves could be zero, allowing for one more long clean game or very bad one.
    """
    longest = max((moves for _, moves in games), default=0)
    if not longest:
        return 0.0, 1.0
    worst = max(min(_BAD_GAME, longest), *(blunders for blunders, _ in games))

    def edge(blunders: int, moves: int, z: float) -> float:
        low, high = 0.0, 1.0
        for _ in range(40):
            rate, excess = (low + high) / 2, Sample()
            for (bad, graded), times in games.items():
                excess.add(bad - rate * graded, times)
            if excess.bound(blunders - rate * moves, z) > 0:
                low = rate
            else:
                high = rate
        return high if z > 0 else low

    return edge(0, longest, -_Z), edge(worst, worst, _Z)
