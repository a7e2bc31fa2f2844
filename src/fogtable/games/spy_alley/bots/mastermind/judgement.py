"""Who the others are, and how keen the bot is on each of its options."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, fsum

from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question
from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS
from fogtable.games.spy_alley.bots.mastermind.features.common import Features
from fogtable.games.spy_alley.bots.mastermind.features.dealing import dealing
from fogtable.games.spy_alley.bots.mastermind.features.evidence import evidence
from fogtable.games.spy_alley.bots.mastermind.features.situation import situation
from fogtable.games.spy_alley.bots.mastermind.features.travel import is_travel, travel
from fogtable.games.spy_alley.bots.mastermind.measures import Table
from fogtable.games.spy_alley.bots.mastermind.network import ONE, networks
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard


def set_hunches(table: Table) -> None:
    for spy in table:
        spy.hunch, spy.face_value, spy.style = _hunch(evidence(spy))


@lru_cache(maxsize=1024)
def _hunch(clues: Features) -> list[list[float]]:
    scores = [score / ONE**2 for score in networks().hunch(clues)]
    return [_softmax(scores[start : start + NATIONS]) for start in range(0, len(scores), NATIONS)]


def chances(
    table: Table, me: Scorecard, question: Question, options: Sequence[Option]
) -> list[float]:
    """How often to take each option. A player who always took the best could be read."""
    if len(options) == 1:
        return [1.0]
    wants = networks().wants(situation(table, me, question))
    scores = []
    for option in options:
        paired = zip(wants, _traits(table, me, option), strict=True)
        scores.append(sum([want * trait for want, trait in paired if trait > 0]) / ONE**4)
    return _softmax(scores)


def _traits(table: Table, me: Scorecard, option: Option) -> Sequence[int]:
    if is_travel(option):
        return networks().travel(travel(table, me, option))
    return networks().dealing(dealing(table, me, option))


def _softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [exp(score - top) for score in scores]
    total = fsum(weights)
    return [weight / total for weight in weights]
