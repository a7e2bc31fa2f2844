"""Every interval covers about 95% at 20 games, and is no wider than it must be at 1,000."""

from collections import Counter
from math import comb, sqrt
from random import Random
from statistics import fmean, stdev

import pytest

from fogtable.core.intervals import wilson
from fogtable.evals.statistics.intervals import Sample, clustered_rate, games_to_settle


def sample_of(values):
    sample = Sample()
    for value in values:
        sample.add(value)
    return sample


def coverage(truth, intervals):
    return fmean(low <= truth <= high for low, high in intervals)


def exact_coverage(rate, games, interval):
    return sum(
        comb(games, wins) * rate**wins * (1 - rate) ** (games - wins)
        for wins in range(games + 1)
        if interval(wins)[0] <= rate <= interval(wins)[1]
    )


def test_wilson_gives_the_textbook_figures():
    assert wilson(10, 20) == pytest.approx((0.2993, 0.7007), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson(0, 0) == (0, 1)


def test_wilson_covers_every_win_rate_at_20_games():
    covered = [exact_coverage(n / 1000, 20, lambda wins: wilson(wins, 20)) for n in range(1001)]
    # Wins are whole numbers, so the coverage is a saw tooth about its mean.
    assert fmean(covered) > 0.95
    assert min(covered[20:-20]) > 0.89  # it dips lower only for rates within 2% of either end


@pytest.mark.parametrize(("usual", "rare", "least"), [(0, 1, 0), (0.8, 0, 0), (0, -1, -1)])
def test_a_mean_is_covered_however_rare_the_odd_game_is(usual, rare, least):
    intervals = [sample_of([rare] * n + [usual] * (20 - n)).interval(least, 1) for n in range(21)]
    for rate in (n / 200 for n in range(1, 200)):
        shares = [sorted((end - usual) / (rare - usual) for end in each) for each in intervals]
        assert exact_coverage(rate, 20, shares.__getitem__) >= 0.95


SHAPES = {
    "a good player's scores": ([1, 0.85, 0.7, 0.5, 0.25, 0.1], [25, 15, 10, 25, 15, 10], 0),
    "a blunderer's scores": ([0, 0.01, 0.4, 1], [70, 20, 6, 4], 0),
    "an easy board's scores": ([1, 0.5, 0.25], [93, 6, 1], 0),
    "differences of wins": ([-1, 0, 1], [10, 70, 20], -1),
    "small gains and a rare ruin": ([0.02, 0.05, -1], [50, 43, 7], -1),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_mean_is_covered_at_20_games(shape):
    values, weights, least = SHAPES[shape]
    random = Random(shape)
    runs = (sample_of(random.choices(values, weights, k=20)) for _ in range(1500))
    assert coverage(fmean(values, weights), (run.interval(least, 1) for run in runs)) >= 0.95


@pytest.mark.parametrize("shape", SHAPES)
def test_a_mean_is_as_tight_as_the_normal_interval_at_1000_games(shape):
    values, weights, least = SHAPES[shape]
    seen = Random(shape).choices(values, weights, k=1000)
    low, high = sample_of(seen).interval(least, 1)
    assert 1 <= (high - low) / (2 * 1.96 * stdev(seen) / sqrt(1000)) < 1.1


def test_two_agents_that_lose_every_game_are_not_proved_equal():
    # One that wins 16.8% of its games still loses 20 in a row one time in forty.
    assert sample_of([0] * 20).interval(-1, 1) == pytest.approx((-0.168, 0.168), abs=0.003)
    assert games_to_settle(sample_of([0] * 20)) is None


def test_the_games_asked_for_settle_a_difference_four_times_in_five():
    games = games_to_settle(sample_of([-1] * 2 + [0] * 13 + [1] * 5))
    random = Random(0)
    runs = (sample_of(random.choices([-1, 0, 1], [2, 13, 5], k=games)) for _ in range(1000))
    assert fmean(run.interval(-1, 1)[0] > 0 for run in runs) == pytest.approx(0.8, abs=0.05)


CLUSTERS = {
    "steady": ([(0, 20), (1, 25), (2, 18), (3, 30)], [30, 40, 20, 10]),
    "a rare game full of blunders": ([(0, 100), (9, 30)], [92, 8]),
    "reckless, with a rare long game": ([(1, 1), (3, 3), (6, 6), (2, 9)], [30, 35, 25, 10]),
}


@pytest.mark.parametrize("shape", CLUSTERS)
def test_a_blunder_rate_is_covered_at_20_games(shape):
    games, weights = CLUSTERS[shape]
    truth = fmean([bad for bad, _ in games], weights) / fmean([n for _, n in games], weights)
    random = Random(shape)
    runs = (Counter(random.choices(games, weights, k=20)) for _ in range(400))
    assert coverage(truth, map(clustered_rate, runs)) >= 0.95


def test_blunders_bunched_in_a_few_games_give_a_wider_interval():
    spread = clustered_rate({(1, 20): 500, (0, 20): 500})
    bunched = clustered_rate({(10, 20): 50, (0, 20): 950})
    assert spread == pytest.approx((0.0234, 0.0266), abs=0.001)
    assert bunched[1] - bunched[0] > 3 * (spread[1] - spread[0])
