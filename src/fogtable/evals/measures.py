"""What agents are measured by: the figures that any game can have, and each game's own."""

from functools import cache

from fogtable.core.english import listed
from fogtable.core.errors import malformed, misconfigured
from fogtable.core.evaluation import Evaluation, Measure, evaluation_of
from fogtable.core.hosting import ships_with_fogtable
from fogtable.core.registry import games
from fogtable.core.validation import quote
from fogtable.evals.results import Result

WIN_RATE = Measure("win_rate", "Win rate", "share")
LUCK_FREE = Measure("luck_free", "Luck-free score", "share")
REWARD = Measure("reward", "Reward", "share")
PAYOFF = Measure("payoff", "Payoff", span=(-1, 1), unit="a game")
BLUNDER_RATE = Measure("blunder_rate", "Blunder rate", "share", "lower")
GENERAL = {each.name: each for each in (WIN_RATE, LUCK_FREE, REWARD, PAYOFF, BLUNDER_RATE)}

_TAKEN = {
    *Result.model_fields, *dir(Result), *GENERAL, "agent", "baseline", "baseline_payoff", "cost",
    "deaths", "endings", "entrant", "games", "interval", "levels", "losses", "seed", "stopped",
    "suite", "tokens", "unfinished", "wins",
} - {PAYOFF.name}  # fmt: skip
"""The names in a result or a summary. A game may declare `payoff`, to give its span and unit."""


def measures_of(evaluation: Evaluation) -> dict[str, Measure]:
    """All that a game's runs can be ranked by."""
    return GENERAL | {measure.name: measure for measure in evaluation.measures}


def own_measures(evaluation: Evaluation) -> list[Measure]:
    own = [measure for measure in evaluation.measures if measure.name != PAYOFF.name]
    for name in (measure.name for measure in own):
        if name in _TAKEN or not name.isidentifier():
            raise misconfigured(
                f"{evaluation.game.title} must find another name for its measure {quote(name)}."
            )
    return own


def columns_of(evaluation: Evaluation) -> list[str]:
    """The built-in games' measures stand in every run, so that all runs load as one table."""
    every = (*built_in_evaluations(), evaluation)
    return list(dict.fromkeys(measure.name for each in every for measure in own_measures(each)))


@cache
def built_in_evaluations() -> tuple[Evaluation, ...]:
    return tuple(evaluation_of(game) for game in games() if ships_with_fogtable(game))


def find_measure(evaluation: Evaluation, name: str) -> Measure:
    measures = measures_of(evaluation)
    if measure := measures.get(name) or measures.get(name.strip().lower().replace("-", "_")):
        return measure
    raise malformed(f"The measure must be {listed(measures, 'or')}, not {quote(name)}.")


def value_of(measure: Measure, result: Result) -> float | None:
    """What one game adds to a measure. None is unknown."""
    match measure.name:
        case "win_rate":
            return result.won
        case "blunder_rate":
            return result.blunders
        case "payoff":  # A game that was halted pays nothing, and still counts.
            return result.figure("payoff") or 0
    return result.figure(measure.name)
