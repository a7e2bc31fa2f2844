"""Paired intervals keep their promise at 20 games, for ratios and for many runs at once."""

from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest

from fogtable.evals.measures import BLUNDER_RATE, WIN_RATE
from fogtable.evals.statistics.pairs import differences
from tests.evals.statistics.test_intervals import CLUSTERS, coverage

PLAYERS = {**CLUSTERS, "perfect": ([(0, 100)], [1])}


def blunder_gaps(*players):
    random = Random(str(players))

    def games(player):
        drawn = random.choices(*PLAYERS[player], k=20)
        return [SimpleNamespace(blunders=blunders, graded=graded) for blunders, graded in drawn]

    for _ in range(300):
        deals = list(zip(*map(games, players), strict=True))
        yield differences(BLUNDER_RATE, 2, deals.copy)[0, 1]


def true_rate(player):
    games, weights = PLAYERS[player]
    return fmean([bad for bad, _ in games], weights) / fmean([n for _, n in games], weights)


@pytest.mark.parametrize("player", CLUSTERS)
def test_equal_players_are_seldom_told_apart_by_their_blunders(player):
    assert fmean(gap["settled"] for gap in blunder_gaps(player, player)) <= 0.05


@pytest.mark.parametrize("other", ["perfect", "reckless, with a rare long game"])
def test_a_difference_in_blunder_rate_is_covered(other):
    intervals = (gap["interval"] for gap in blunder_gaps("steady", other))
    assert coverage(true_rate("steady") - true_rate(other), intervals) >= 0.95


def test_of_six_equal_players_seldom_are_any_two_told_apart():
    random, outcomes = Random(0), [SimpleNamespace(won=won) for won in (False, True)]

    def is_false_alarm():
        deals = [random.choices(outcomes, k=6) for _ in range(40)]
        return any(gap["settled"] for gap in differences(WIN_RATE, 6, deals.copy).values())

    assert fmean(is_false_alarm() for _ in range(100)) <= 0.05
