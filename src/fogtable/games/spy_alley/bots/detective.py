"""`detective`: works out who is who, hides its own set, and accuses when the odds favour it.

The odds of each opponent's identity come by Bayes' rule over their dossier. A player is taken to be
plain (shops for their own set), covered (shops for one decoy set too) or erratic. Each style makes
some habits likelier than others, so the habits reveal the style as well.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from math import exp, fsum, log, prod
from operator import mul
from statistics import fmean
from typing import NamedTuple

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.shopper import Shopper, lacking, winning_card
from fogtable.games.spy_alley.rules.actions import Accuse, Action, ChooseIdentity, UseMoveCard
from fogtable.games.spy_alley.rules.board import (
    ALLEY,
    BANK_PRICE,
    ELIMINATOR,
    NATIONALITIES,
    SPACES,
    Item,
    Nationality,
    missing,
)
from fogtable.games.spy_alley.rules.game_board import ChoosingIdentity, Eliminating, StartOfTurn
from fogtable.games.spy_alley.rules.memory import Dossier, Habits
from fogtable.games.spy_alley.views.view import Spy, View

_SURE = (0.6, 0.85, 0.93, 0.95, 0.95)
"""The odds that an accusation needs, by how many items the suspect still lacks."""
_FALSE_LEAD = 2
"""How far it lets another nationality lead its purchases, to draw a wrong accusation."""
# In dollars, like all that a shopper weighs.
_CHEAP = 5
_ALLEY_RISK = 45
_FREE_GUESS = 60


def play(chance: Chance, view: View) -> Action:
    match view.phase:
        case StartOfTurn():
            if card := winning_card(view.me):
                return UseMoveCard(card)
            margin, seat, guess = max(
                (odds - _odds_needed(view.players[seat - 1], guess), seat, guess)
                for seat, guesses in suspicions(view).items()
                for guess, odds in guesses.items()
            )
            if margin > 0:
                return Accuse(seat, guess)
        case Eliminating(_, seats):
            beliefs = suspicions(view)
            _, seat, guess = max(
                (odds, seat, guess) for seat in seats for guess, odds in beliefs[seat].items()
            )
            return Accuse(seat, guess)
        case ChoosingIdentity(_, identities):
            return ChooseIdentity(min(identities, key=lambda each: _burden(view.me, each)))
    return _WaryShopper(view, _shopping_list(view.me), chance).play()


def _odds_needed(suspect: Spy, guess: Nationality) -> float:
    return _SURE[missing(guess, suspect.equipment, suspect.wild_cards)]


def _burden(me: Spy, identity: Nationality) -> int:
    """The items that an identity lacks, and one more if it is what others would guess."""
    bought = me.dossier.habits.bought
    obvious = bought[NATIONALITIES.index(identity)] == max(bought)
    return missing(identity, me.equipment, me.wild_cards) + obvious


def _shopping_list(me: Spy) -> list[Item]:
    """Its own items, so long as they do not stand out, and cheap ones that point elsewhere."""
    assert me.identity
    bought = dict(zip(NATIONALITIES, me.dossier.habits.bought, strict=True))
    own = bought.pop(me.identity)
    lead, wanted = own - max(bought.values()), lacking(me, [me.identity])
    covers = [each for each in bought if missing(each, me.equipment, me.wild_cards)]
    if not covers or lead <= -_FALSE_LEAD:
        return wanted
    most = max(bought[each] for each in covers)
    cover = lacking(me, [each for each in covers if bought[each] == most])
    if lead > 0:
        return cover
    return wanted + [item for item in cover if BANK_PRICE[item] <= _CHEAP]


class _WaryShopper(Shopper):
    """Keeps out of the alley, where others guess for free, unless it can win or guess there."""

    def worth(self, location: int, hand: Sequence[int]) -> int:
        worth = super().worth(location, hand)
        if self._embassy:
            return worth
        if location == ELIMINATOR and any(spy.location in ALLEY for spy in self._view.opponents):
            worth += _FREE_GUESS
        leads_in = SPACES[location].kind in ("spy_alley_entrance", "move_back")
        return worth - _ALLEY_RISK if leads_in or location in ALLEY else worth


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
_TABLES = (
    (0.25, (0.96, 0.02, 0.02)),
    (0.35, (0.02, 0.96, 0.02)),
    (0.40, (0.25, 0.40, 0.35)),
)
"""Players at one table tend to play alike: each kind's odds, and those of its three styles."""
_DOUBT = 0.05
"""The weight of an identity that a player has named, or has been wrongly called before."""
_LEAST_FIT = -40.0
"""Nothing that is possible gets so unlikely that its weight would round to zero."""

Weights = Sequence[float]
"""One for each nationality."""
Reading = tuple[Weights, ...]
"""For each style, the weight of each identity. They add up to 1."""


def suspicions(view: View) -> dict[int, Mapping[Nationality, float]]:
    """For each opponent's seat, the probability of each identity."""
    dossiers = tuple([spy.dossier for spy in view.players])
    possible = tuple([(spy.seat, tuple(view.could_be(spy))) for spy in view.opponents])
    return _suspicions(view.me.seat, dossiers, possible)


@lru_cache(maxsize=256)
def _suspicions(
    me: int, dossiers: Sequence[Dossier], possible: Sequence[tuple[int, Sequence[Nationality]]]
) -> dict[int, Mapping[Nationality, float]]:
    readings = {
        seat: _reading(seat, dossiers) for seat in range(1, len(dossiers) + 1) if seat != me
    }
    weights = []
    for seat, identities in possible:
        styles = _styles([reading for other, reading in readings.items() if other != seat])
        paired = zip(NATIONALITIES, _identities(readings[seat], styles), strict=True)
        weights.append([weight * (nation in identities) for nation, weight in paired])
    return {seat: odds for (seat, _), odds in zip(possible, _all_different(weights), strict=True)}


def _styles(others: Sequence[Reading]) -> Sequence[float]:
    """The odds of a player's style, from how the others play."""
    tables = [
        odds * prod([_dot(styles, map(sum, reading)) for reading in others])
        for odds, styles in _TABLES
    ]
    return [_dot(tables, style) for style in zip(*[each for _, each in _TABLES], strict=True)]


def _identities(reading: Reading, styles: Sequence[float]) -> Weights:
    return _normalised([_dot(styles, column) for column in zip(*reading, strict=True)])


def _reading(seat: int, dossiers: Sequence[Dossier]) -> Reading:
    dossier = dossiers[seat - 1]
    return _read(dossier, tuple([_reading(loser, dossiers) for loser, _ in dossier.takeovers]))


@lru_cache(maxsize=1024)
def _read(dossier: Dossier, losers: Sequence[Reading]) -> Reading:
    """One player by themselves. Each takeover starts a chapter, perhaps under a new identity."""
    reading: Sequence[Weights] = [[1.0] * len(NATIONALITIES)] * 3
    before = Habits()
    for (_, habits), loser in zip(dossier.takeovers, losers, strict=True):
        offered = _identities(loser, _styles([]))
        reading = [
            [kept + sum(style) * taken for kept, taken in zip(style, offered, strict=True)]
            for style in _update(reading, before, habits)
        ]
        before = habits
    doubted = dossier.wrongly_called | (frozenset() if losers else dossier.named)
    credit = [
        0.0 if nation in dossier.ruled_out else _DOUBT if nation in doubted else 1.0
        for nation in NATIONALITIES
    ]
    reading = [list(map(mul, style, credit)) for style in _update(reading, before, dossier.habits)]
    total = sum(map(sum, reading))
    return tuple(tuple([weight / total for weight in style]) for style in reading)


def _update(reading: Sequence[Weights], before: Habits, now: Habits) -> list[Weights]:
    """The weights after the habits that were shown between two moments."""
    nations = range(len(NATIONALITIES))
    shown = [[new[n] - old[n] for old, new in zip(before, now, strict=True)] for n in nations]
    own, decoy, ignored, own_whim, whim = (
        [_fit(rates, counts) for counts in shown]
        for rates in (_OWN, _DECOY, _IGNORED, _OWN_ON_A_WHIM, _WHIM)
    )
    plain = [sum(ignored) - ignored[n] + own[n] for n in nations]
    covered = [[plain[n] - ignored[d] + decoy[d] for d in nations if d != n] for n in nations]
    erratic = [sum(whim) - whim[n] + own_whim[n] for n in nations]
    top = max(*plain, *map(max, covered), *erratic)

    def likelihood(fit: float) -> float:
        return exp(max(fit - top, _LEAST_FIT))

    fits = (
        map(likelihood, plain),
        [fmean(map(likelihood, decoys)) for decoys in covered],
        map(likelihood, erratic),
    )
    return [list(map(mul, style, fit)) for style, fit in zip(reading, fits, strict=True)]


def _dot(these: Iterable[float], those: Iterable[float]) -> float:
    return fsum(map(mul, these, those))


def _fit(rates: Rates, counts: Sequence[int]) -> float:
    return sum(count * log(rate) for rate, count in zip(rates, counts, strict=True) if count)


def _normalised(weights: Sequence[float]) -> tuple[float, ...]:
    """No weight sinks so low that the products of several would vanish."""
    total = sum(weights) or 1.0
    return tuple([max(weight / total, 1e-30) for weight in weights])


def _all_different(weights: Sequence[Weights]) -> list[dict[Nationality, float]]:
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
