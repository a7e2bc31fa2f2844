"""The best plans that searches have found, and the search."""

from collections.abc import Iterator
from math import exp
from random import Random

from benchmarks._spies.exploiter import Plan, exploiter
from benchmarks._spies.games import wins
from fogtable.games.spy_alley.bots.mastermind.tastes import Tastes

RACER = Plan(
    Tastes(
        discounts=(0.7, 0.5, 0.57, 0.68),
        full_set=800,
        homecoming=1300,
        rival_set=1200,
        right_guess=770,
        last_guess=800,
        found_out=80,
        card=400,
        card_glut=0.35,
        fresh_card=1.6,
        dollar=0.9,
        step=0.1,
    ),
    decoy=0.08,
    other_decoys=0.02,
    wariness=5.6,
    opportunism=2.3,
    bait=0.02,
    sure=0.9,
    urgency=1.6,
    swap=0.8,
)
"""Hoards move cards and runs for its own embassy, unless its guard is likely to challenge."""

FAKER = Plan(
    Tastes(
        discounts=(0.65, 0.5, 0.56, 0.55),
        full_set=550,
        homecoming=4500,
        rival_set=1500,
        right_guess=1600,
        last_guess=700,
        found_out=60,
        card=35,
        fresh_card=0.85,
        gift=0.3,
        dollar=0.2,
        step=2,
    ),
    decoy=6,
    other_decoys=1.5,
    wariness=8,
    opportunism=0.55,
    bait=0.25,
    sure=0.83,
    urgency=1.85,
    swap=1.4,
)
"""Draws challenges with false sets, and hunts for free guesses."""

_SPREAD = 0.3
_STRIDE = 2


def search(plan: Plan, rounds: int, games: int, seed: str) -> Iterator[tuple[float, Plan]]:
    """Plays each game with the plan jittered, then moves it towards the jitters that won."""
    random = Random(seed)
    size = len(_numbers(plan))
    for number in range(rounds):
        jitters = [[random.gauss(0, _SPREAD) for _ in range(size)] for _ in range(games)]
        results = [
            wins(exploiter(_scaled(plan, jitter)), "mastermind", f"{seed}/{number}", game)
            for game, jitter in enumerate(jitters)
        ]
        rate = sum(results) / games
        slopes = [
            sum((won - rate) * each for won, each in zip(results, column, strict=True)) / games
            for column in zip(*jitters, strict=True)
        ]
        plan = _scaled(plan, [_STRIDE * slope / _SPREAD**2 for slope in slopes])
        yield rate, plan


def _numbers(plan: Plan) -> list[float]:
    """All but the discounts, which must stay under 1."""
    return [*plan.tastes[1:], *plan[1:]]


def _scaled(plan: Plan, logs: list[float]) -> Plan:
    numbers = [number * exp(log) for number, log in zip(_numbers(plan), logs, strict=True)]
    split = len(Tastes._fields) - 1
    return Plan(Tastes(plan.tastes.discounts, *numbers[:split]), *numbers[split:])
