"""Who a player might be, by what is public. They are weights to draw lots by, and no odds."""

from collections.abc import Mapping
from math import fsum
from operator import sub

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.mastermind.progress import progress
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Nationality
from fogtable.games.spy_alley.rules.memory import Dossier, Habits
from fogtable.games.spy_alley.views.view import Spy, View

Weights = Mapping[Nationality, float]
"""They add up to 1, and leave out what is impossible."""

_WRONGLY_CALLED = 0.1
_UNMASKED = 0.5
_HABIT = 4
"""So many purchases double a weight, and as many offers passed up halve it."""
_TICKETS = 1 << 30


def hunches(view: View, spy: Spy) -> Weights:
    bought, passed_up, _, _ = latest_habits(spy.dossier)
    weights = {}
    for nation in view.could_be(spy):
        index = NATIONALITIES.index(nation)
        keenness = (_HABIT + bought[index]) / (_HABIT + passed_up[index])
        weights[nation] = credit(view, spy, nation) * keenness * progress(spy, nation)
    return normalised(weights)


def latest_habits(dossier: Dossier) -> Habits:
    """Those shown since the player could last have changed identity."""
    if not dossier.takeovers:
        return dossier.habits
    tallies = zip(dossier.habits, dossier.takeovers[-1].habits, strict=True)
    return Habits(*[tuple(map(sub, now, then)) for now, then in tallies])


def credit(view: View, spy: Spy, nation: Nationality) -> float:
    """How well an identity fits the accusations that everyone has heard."""
    doubt = _WRONGLY_CALLED if nation in spy.dossier.wrongly_called else 1.0
    return doubt + _UNMASKED * has_unmasked(view, spy, nation)


def has_unmasked(view: View, spy: Spy, nation: Nationality) -> bool:
    """Whether the player was offered this identity, for all to see."""
    for seat, _ in spy.dossier.takeovers:
        ruled_out = view.players[seat - 1].dossier.ruled_out
        if len(ruled_out) == len(NATIONALITIES) - 1 and nation not in ruled_out:
            return True
    return False


def normalised(weights: Mapping[Nationality, float]) -> Weights:
    total = fsum(weights.values())
    return {nation: weight / total for nation, weight in weights.items()}


def drawn(weights: Weights, chance: Chance) -> Nationality:
    ticket = chance.below(_TICKETS) / _TICKETS
    *most, last = weights
    for nation in most:
        if (ticket := ticket - weights[nation]) < 0:
            return nation
    return last
