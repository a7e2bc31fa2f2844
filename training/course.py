"""Rounds of play and learning. The number of cores does not change the result."""

import os
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from training import diary, games, league
from training.lessons import Aims, slopes
from training.networks import Weights
from training.optimiser import Optimiser

_GAMES_PER_BATCH, _BATCHES_PER_ROUND = 24, 8
_WARM_UP = 50
_local = threading.local()

Results = Counter[tuple[str, bool]]
"""Games by lineup, and by whether its first player won."""


class Pace(NamedTuple):
    """How one side learns. A pair is a figure at the start and at the end; see also `Aims`."""

    rate: tuple[float, float]
    variety: tuple[float, float]
    discretion: float = 0.0
    vigilance: float = 0.0
    open_stake: float = 1.0
    hunch_rate: float = 1.0
    """Over `rate`. Hunches are marked, and so learn far faster than the play that trusts them."""

    def aims(self, done: float) -> Aims:
        variety = float(np.interp(done, (0, 1), self.variety))
        return Aims(variety, self.discretion, self.vigilance, self.open_stake)


class Course(NamedTuple):
    rounds: int
    shares: Mapping[str, float]
    """Of the games, for each of the league's lineups."""
    terms: games.Terms
    bot: Pace | None = None
    rival: Pace | None = None
    """A side with no pace does not learn."""
    averaged: int = 0
    """The bot ends as its mean over so many last rounds, as it and its rival go in circles."""

    def scaled(self, scale: float) -> "Course":
        return self._replace(rounds=ceil(self.rounds * scale), averaged=ceil(self.averaged * scale))


def train(bot: Weights, rival: Weights, course: Course, seed: int) -> Iterator[Results]:
    """Changes the weights in place, and gives each round's results."""
    climbers = [
        (Optimiser(layer), np.multiply(pace.rate, pace.hunch_rate if name == "hunch" else 1))
        for weights, pace in ((bot, course.bot), (rival, course.rival))
        if pace
        for name, network in weights._asdict().items()
        for layer in network
    ]
    means = [np.zeros(layer.shape) for layer in _layers(bot)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _BATCHES_PER_ROUND)) as pool:
        for number in range(course.rounds):
            done, warmth = number / course.rounds, min((number + 1) / _WARM_UP, 1)
            seeds = [(seed, number, each) for each in range(_BATCHES_PER_ROUND)]
            results, found = zip(
                *pool.map(partial(_batch, bot, rival, course, done), seeds), strict=True
            )
            totals = map(sum, zip(*found, strict=True))
            rates = [warmth * float(np.interp(done, (0, 1), rate)) for _, rate in climbers]
            list(pool.map(Optimiser.climb, [each for each, _ in climbers], totals, rates))
            if course.rounds - number <= course.averaged:
                for mean, layer in zip(means, _layers(bot), strict=True):
                    mean += layer / course.averaged
            yield sum(results, Counter())
    if course.averaged:
        for mean, layer in zip(means, _layers(bot), strict=True):
            layer[:] = mean


def _batch(
    bot: Weights, rival: Weights, course: Course, done: float, seed: Sequence[int]
) -> tuple[Results, list[np.ndarray]]:
    """Some games' results, and the slope of each layer that is learning."""
    if not hasattr(_local, "diaries"):
        _local.diaries = [diary.blank(_GAMES_PER_BATCH * games.MOST_STEPS) for _ in range(2)]
    random, paces = np.random.default_rng(seed), (course.bot, course.rival)
    sides = list(map(games.Side, (bot, rival), _local.diaries, map(bool, paces)))
    names, seatings, firsts = league.seat(course.shares, _GAMES_PER_BATCH, random)
    winners = games.play(seatings, *sides, course.terms, int(random.integers(1 << 32)))
    found = [
        layer
        for side, pace in zip(sides, paces, strict=True)
        if pace
        for layer in _layers(slopes(side.weights, side.diary, pace.aims(done)))
    ]
    return Counter(zip(names, (winners == firsts).tolist(), strict=True)), found


def _layers(weights: Weights) -> list[np.ndarray]:
    return [layer for network in weights for layer in network]
