"""Who the others are, and how keen the bot is on each of its options, by the fitted networks.

The networks are in integers: they need no library, and agree on every machine.
"""

import json
import struct
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import exp, fsum
from typing import NamedTuple

from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question
from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS
from fogtable.games.spy_alley.bots.mastermind.features import (
    Features,
    dealing,
    evidence,
    is_travel,
    situation,
    travel,
)
from fogtable.games.spy_alley.bots.mastermind.measures import Scorecards
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard

WEIGHTS = files(__package__) / "frozen.json"
"""A suite and a leaderboard are played against these. Other weights make a bot of another name."""
BITS = 12
"""Weights and signals are multiples of 2 ** -BITS."""
ONE = 1 << BITS
_LANE = 64

Matrix = Sequence[Sequence[int]]
"""A row of weights for each input, and then the biases."""


class Layer:
    """A row's weights lie side by side in one long integer, so one product scales them all."""

    def __init__(self, matrix: Matrix) -> None:
        *self._rows, biases = map(_packed, matrix)
        self._lanes = struct.Struct(f"<{len(matrix[0])}q")
        self._signs = _packed([1 << _LANE - 1] * len(matrix[0]))
        # Lifted by its sign bit, a negative sum borrows nothing from its neighbour.
        self._start = biases * ONE + self._signs

    def __call__(self, signals: Sequence[int]) -> Sequence[int]:
        paired = zip(signals, self._rows, strict=True)
        total = sum([signal * row for signal, row in paired if signal], self._start)
        return self._lanes.unpack((total ^ self._signs).to_bytes(self._lanes.size, "little"))


class Network:
    def __init__(self, matrices: Sequence[Matrix]) -> None:
        *self._hidden, self._last = map(Layer, matrices)

    def __call__(self, features: Sequence[float]) -> Sequence[int]:
        """The outputs, times `ONE` squared."""
        signals = [round(feature * ONE) if feature else 0 for feature in features]
        for layer in self._hidden:
            signals = [total >> BITS if total > 0 else 0 for total in layer(signals)]
        return self._last(signals)


class Networks(NamedTuple):
    hunch: Network
    """From a scorecard to its player's identity and style."""
    wants: Network
    """From the situation to how much each trait of an option matters."""
    travel: Network
    dealing: Network
    """These two go from an option to its traits."""


@cache
def _networks() -> Networks:
    fitted = json.loads(WEIGHTS.read_text())
    return Networks(*[Network(fitted[name]) for name in Networks._fields])


def _packed(row: Sequence[int]) -> int:
    return sum([weight << _LANE * lane for lane, weight in enumerate(row)])


def set_hunches(table: Scorecards) -> None:
    for spy in table:
        spy.hunch, spy.face_value, spy.style = _hunch(evidence(spy))


@lru_cache(maxsize=1024)
def _hunch(clues: Features) -> list[list[float]]:
    scores = [score / ONE**2 for score in _networks().hunch(clues)]
    return [_softmax(scores[start : start + NATIONS]) for start in range(0, len(scores), NATIONS)]


def chances(
    table: Scorecards, me: Scorecard, question: Question, options: Sequence[Option]
) -> list[float]:
    """How often to take each option. A player who always took the best could be read."""
    if len(options) == 1:
        return [1.0]
    wants = _networks().wants(situation(table, me, question))
    scores = []
    for option in options:
        paired = zip(wants, _traits(table, me, option), strict=True)
        scores.append(sum([want * trait for want, trait in paired if trait > 0]) / ONE**4)
    return _softmax(scores)


def _traits(table: Scorecards, me: Scorecard, option: Option) -> Sequence[int]:
    if is_travel(option):
        return _networks().travel(travel(table, me, option))
    return _networks().dealing(dealing(table, me, option))


def _softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [exp(score - top) for score in scores]
    total = fsum(weights)
    return [weight / total for weight in weights]
