"""The calls that each measure of `compare` needs to tell 4% of careless moves from 8%.

It also gives how often each tells equal players apart, where the target is 5% or less. A pool of
deals is played once, and every experiment draws its deals from that.
"""

import argparse
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from fogtable import Chance, Measure
from fogtable.evals.measures import BLUNDER_RATE, LUCK_FREE, WIN_RATE
from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.scoring import result_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Result
from fogtable.evals.settings import new_settings
from fogtable.evals.statistics.pairs import Difference, differences
from fogtable.games.minesweeper.evaluation.figures import MEASURES

SETTINGS = new_settings("safest", "beginner", "benchmark", luck_free=True)
POWER = 0.8
MOST_GAMES = 1024


class Deal(NamedTuple):
    """Each player slips at moves of its own."""

    careful: Result
    twin: Result
    careless: Result


def play(name: str, slips: int, index: int) -> Result:
    """`safest`, with `slips` moves in 100 made at random."""
    trial = Trial(SETTINGS, index)
    game, chance = trial.match.game, Chance(name, index)
    safest, random = game.bots["safest"](chance), game.bots["random"](chance)
    while not trial.is_over:
        bot = random if chance.below(100) < slips else safest
        trial.submit(Reply([game.dump_action(bot(trial.turn().view))]))
    return result_of(trial, 1)


def experiments(
    measure: Measure, games: int, times: int, draw: Callable[[Random], Sequence[Result]]
) -> list[list[Difference]]:
    random, found = Random(games), []
    for _ in range(times):
        deals = [draw(random) for _ in range(games)]
        found.append(list(differences(measure, len(deals[0]), deals.copy).values()))
    return found


def games_needed(measure: Measure, pool: list[Deal], times: int) -> int:
    """For `compare` to name the better player four times in five."""
    pairs = [(deal.careful, deal.careless) for deal in pool]
    low, high = 8.0, float(MOST_GAMES)
    while high / low > 1.03:
        games = (low * high) ** 0.5
        found = experiments(measure, round(games), times, lambda random: random.choice(pairs))
        right = fmean(
            pair["settled"] and (pair["difference"] < 0) == (measure.better == "lower")
            for (pair,) in found
        )
        low, high = (low, games) if right >= POWER else (games, high)
    return round(high)


def false_alarms(measure: Measure, pool: list[Deal], runs: int, games: int, times: int) -> float:
    """How often any pair is settled. The twins are shuffled, so the pool favours neither."""

    def draw(random: Random) -> list[Result]:
        deal = random.choice(pool)
        return random.sample([deal.careful, deal.twin], runs, counts=[(runs + 1) // 2] * 2)

    found = experiments(measure, games, times, draw)
    return fmean(any(pair["settled"] for pair in pairs) for pairs in found)


def report(pool: list[Deal], times: int) -> None:
    print(f"{'':14}{'games each':>10}{'calls in all':>14}   false alarms: 2 runs  5 runs")
    for measure in (
        WIN_RATE,
        LUCK_FREE,
        BLUNDER_RATE,
        *(m for m in MEASURES if m.combine != "total"),
    ):
        games = games_needed(measure, pool, times)
        # Only a luck-free game goes on after its first mine, and all moves before that are graded.
        calls = games * fmean(
            sum(game.moves if measure is LUCK_FREE else game.graded for game in pair)
            for pair in ((deal.careful, deal.careless) for deal in pool)
        )
        two, five = (false_alarms(measure, pool, runs, games, 2 * times) for runs in (2, 5))
        print(f"{measure.name:<14}{games:>10}{calls:>14,.0f}{two:>23.1%}{five:>8.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--experiments", type=int, default=1000)
    asked = parser.parse_args()
    pool = [
        Deal(play("careful", 4, index), play("twin", 4, index), play("careless", 8, index))
        for index in range(asked.deals)
    ]
    wins = (fmean(game.won for game in games) for games in zip(*pool, strict=True))
    print("Wins at 4%, 4% and 8% of slips: {:.1%}, {:.1%} and {:.1%}".format(*wins))
    report(pool, asked.experiments)


if __name__ == "__main__":
    main()
