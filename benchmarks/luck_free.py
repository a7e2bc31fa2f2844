"""How much noise the luck-free score removes, against the plain wins of the same games.

The target is half the variance or less, for `safest` on expert.
"""

import argparse
from statistics import fmean, variance

from fogtable import Chance
from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.scoring import scores_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings

PLAYERS = [("expert", 0), ("intermediate", 0), ("beginner", 0), ("beginner", 8)]
"""A suite, and the percentage of `safest`'s moves that are made at random instead."""


def play(suite: str, careless: int, index: int) -> Trial:
    trial = Trial(new_settings("safest", suite, "benchmark", luck_free=True), index)
    game, chance = trial.match.game, Chance("player", index)
    safest, random = game.bots["safest"](chance), game.bots["random"](chance)
    while not trial.is_over:
        bot = random if chance.below(100) < careless else safest
        trial.submit(Reply([game.dump_action(bot(trial.turn().view))]))
    return trial


def estimate(scores: list[float]) -> str:
    return f"{fmean(scores):6.1%} ± {196 * (variance(scores) / len(scores)) ** 0.5:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3000)
    games = parser.parse_args().games
    print(f"{games} games each{'':21}{'wins':>12}{'luck-free':>15}  variance ratio")
    for suite, careless in PLAYERS:
        trials = (play(suite, careless, index) for index in range(games))
        wins, scores = zip(*(scores_of(each, 1).values() for each in trials), strict=True)
        name = f"safest on {suite}" + (f", {careless}% careless" if careless else "")
        ratio = f"{variance(wins) / variance(scores):.2f}" if variance(scores) else "-"
        print(f"{name:<36}{estimate(wins)}   {estimate(scores)}  {ratio}", flush=True)


if __name__ == "__main__":
    main()
