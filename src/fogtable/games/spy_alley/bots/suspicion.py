"""The odds of each opponent's identity, by Bayes' rule over their dossier.

A player is taken to be plain (shops for their own set), covered (shops for one decoy set too) or
erratic. Each style makes some habits likelier than others, so the habits reveal the style as well.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from math import exp, log, prod
from typing import NamedTuple

from fogtable.games.spy_alley.board import NATIONALITIES, Nationality
from fogtable.games.spy_alley.memory import Dossier, Habits
from fogtable.games.spy_alley.view import View


class Rates(NamedTuple):
    """How likely each of the `Habits` is, given the chance."""

    bought: float
    passed_up: float
    headed_for: float
    turned_away: float


_OWN = Rates(0.98, 0.02, 0.9, 0.1)
_DECOY = Rates(0.98, 0.02, 0.5, 0.5)
_IGNORED = Rates(0.005, 0.995, 0.5, 0.5)
_OWN_ON_A_WHIM = Rates(0.45, 0.55, 0.6, 0.4)
_WHIM = Rates(0.3, 0.7, 0.5, 0.5)
_STYLES = (0.25, 0.6, 0.15)
"""Plain, covered and erratic, before anything is seen."""
_NAMES_OWN = 0.05
"""How likely a player is to name their own identity in an accusation, against any other."""

Weights = Sequence[float]
"""One for each nationality."""


def suspicions(view: View) -> dict[int, Mapping[Nationality, float]]:
    """For each opponent's seat, the probability of each identity."""
    dossiers = [spy.dossier for spy in view.players]
    opponents = view.opponents
    weights = []
    for spy in opponents:
        possible = view.could_be(spy)
        paired = zip(NATIONALITIES, _weigh(spy.seat, dossiers), strict=True)
        weights.append(tuple([weight * (nation in possible) for nation, weight in paired]))
    odds = _all_different(tuple(weights))
    return {spy.seat: each for spy, each in zip(opponents, odds, strict=True)}


def _weigh(seat: int, dossiers: Sequence[Dossier]) -> Weights:
    dossier = dossiers[seat - 1]
    return _read(dossier, tuple([_weigh(loser, dossiers) for loser, _ in dossier.takeovers]))


@lru_cache(maxsize=1024)
def _read(dossier: Dossier, losers: tuple[Weights, ...]) -> Weights:
    """One player by themselves. Each takeover starts a chapter, perhaps under a new identity."""
    identity: Weights = [1.0] * len(NATIONALITIES)
    styles: Sequence[float] = _STYLES
    before = Habits()
    for (_, habits), loser in zip(dossier.takeovers, losers, strict=True):
        identity, styles = _update(identity, styles, before, habits)
        identity = [kept + taken for kept, taken in zip(identity, loser, strict=True)]
        before = habits
    identity, _ = _update(identity, styles, before, dossier.habits)
    doubted = dossier.wrongly_called | (dossier.named if not losers else frozenset())
    return _normalised(
        [
            0.0
            if nation in dossier.ruled_out
            else weight * (_NAMES_OWN if nation in doubted else 1)
            for nation, weight in zip(NATIONALITIES, identity, strict=True)
        ]
    )


def _update(
    identity: Weights, styles: Sequence[float], before: Habits, now: Habits
) -> tuple[Weights, Sequence[float]]:
    """The odds of each identity and each style, after the habits shown between two moments."""
    shown = [
        [later[nation] - earlier[nation] for earlier, later in zip(before, now, strict=True)]
        for nation in range(len(NATIONALITIES))
    ]
    own, decoy, ignored, own_whim, whim = (
        [_fit(rates, counts) for counts in shown]
        for rates in (_OWN, _DECOY, _IGNORED, _OWN_ON_A_WHIM, _WHIM)
    )
    none, whims = sum(ignored), sum(whim)
    joint = []
    for nation, prior in enumerate(identity):
        plain = none - ignored[nation] + own[nation]
        covers = [plain - ignored[i] + decoy[i] for i in range(len(shown)) if i != nation]
        erratic = whims - whim[nation] + own_whim[nation]
        fits = _exp(plain), sum(map(_exp, covers)) / len(covers), _exp(erratic)
        joint.append([prior * style * fit for style, fit in zip(styles, fits, strict=True)])
    by_style = [sum(column) for column in zip(*joint, strict=True)]
    return _normalised([sum(row) for row in joint]), _normalised(by_style)


def _fit(rates: Rates, counts: Sequence[int]) -> float:
    return sum(count * log(rate) for rate, count in zip(rates, counts, strict=True) if count)


def _exp(fit: float) -> float:
    return exp(max(fit, -500.0))


def _normalised(weights: Sequence[float]) -> tuple[float, ...]:
    """No weight sinks so low that the products of several would vanish."""
    total = sum(weights) or 1.0
    return tuple([max(weight / total, 1e-30) for weight in weights])


@lru_cache(maxsize=256)
def _all_different(weights: tuple[Weights, ...]) -> list[dict[Nationality, float]]:
    """Each player's odds, given that no two have the same identity."""
    totals = [[0.0] * len(NATIONALITIES) for _ in weights]
    possible = [nation for nation, column in enumerate(zip(*weights, strict=True)) if any(column)]
    for deal in permutations(possible, len(weights)):
        if likelihood := prod([own[nation] for own, nation in zip(weights, deal, strict=True)]):
            for total, nation in zip(totals, deal, strict=True):
                total[nation] += likelihood
    whole = sum(totals[0])
    return [
        {nation: part / whole for nation, part in zip(NATIONALITIES, total, strict=True)}
        for total in totals
    ]
