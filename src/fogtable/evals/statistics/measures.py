"""What runs can be ranked by."""

from collections.abc import Callable
from typing import NamedTuple

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.summary import Summary

Estimate = tuple[float | None, list[float]]
"""A score and its interval."""


class Measure(NamedTuple):
    name: str
    title: str
    of_game: Callable[[Result], float | None]
    """None where the game does not have it."""
    of_run: Callable[[Summary], Estimate | None]
    is_caution: bool = False
    """Lowest is best, and giving up is a way to get there."""


WIN_RATE = Measure(
    "win_rate",
    "Win rate",
    lambda game: game.won,
    lambda run: (run["win_rate"], run["interval"]),
)
LUCK_FREE = Measure(
    "luck_free",
    "Luck-free score",
    lambda game: game.luck_free,
    lambda run: (free["score"], free["interval"]) if (free := run["luck_free"]) else None,
)
CLEARED = Measure(
    "cleared",
    "Cleared share",
    lambda game: game.cleared,
    lambda run: (part["share"], part["interval"]) if (part := run["cleared"]) else None,
)
REWARD = Measure(
    "reward",
    "Reward",
    lambda game: game.reward,
    lambda run: (earned["mean"], earned["interval"]) if (earned := run["reward"]) else None,
)
BLUNDER_RATE = Measure(
    "blunder_rate",
    "Blunder rate",
    lambda game: game.blunders,
    lambda run: (run["blunders"]["rate"], run["blunders"]["interval"]),
    is_caution=True,
)
EXCESS_RISK = Measure(
    "excess_risk",
    "Excess risk",
    lambda game: game.excess_risk,
    lambda run: (risk["mean"], risk["interval"]) if (risk := run["excess_risk"]) else None,
    is_caution=True,
)
MEASURES = {
    each.name: each for each in (WIN_RATE, LUCK_FREE, CLEARED, REWARD, BLUNDER_RATE, EXCESS_RISK)
}


def find_measure(name: str) -> Measure:
    if measure := MEASURES.get(name.strip().lower().replace("-", "_")):
        return measure
    raise malformed(f"The measure must be {listed(MEASURES, 'or')}, not {quote(name)}.")
