"""Fits `mastermind`'s networks, or a player that exploits them."""

import argparse
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from fogtable.core.intervals import wilson
from fogtable.games.spy_alley.bots.mastermind.judgement import WEIGHTS, Networks
from training import networks, syllabus
from training.course import Course, Results, train
from training.networks import Weights

_ROUNDS_PER_LINE = 100


def fit(out: Path, rival_out: Path | None, scale: float) -> None:
    bot = networks.untrained(np.random.default_rng(0))
    for seed, course in enumerate(syllabus.FIT, 1):
        if seed <= syllabus.FRESH_RIVALS:
            rival = deepcopy(bot)
        _follow(f"Course {seed}", bot, rival, course.scaled(scale), seed)
    networks.save(bot, out, Networks._fields)
    if rival_out:
        networks.save(rival, rival_out, Weights._fields)


def exploit(weights: Path, start: Path | None, scale: float) -> None:
    bot = _load(weights, networks.untrained(np.random.default_rng(0)))
    rival = _load(start, bot) if start else deepcopy(bot)
    _follow("Learning", bot, rival, syllabus.EXPLOIT.scaled(scale), syllabus.EXPLOIT_SEED)
    trial = sum(train(bot, rival, syllabus.TRIAL.scaled(scale), syllabus.TRIAL_SEED), Counter())
    won, games = trial["reader", True], trial.total()
    low, high = wilson(won, games)
    print(f"On new deals it wins {won / games:.1%} of {games:,} games ({low:.1%} to {high:.1%}).")


def _load(path: Path, others: Weights) -> Weights:
    try:
        return networks.load(path, others)
    except (ValueError, TypeError) as error:
        raise SystemExit(f"{path} is not a file that fit wrote: {error}") from None


def _follow(title: str, bot: Weights, rival: Weights, course: Course, seed: int) -> None:
    lately: Results = Counter()
    for number, results in enumerate(train(bot, rival, course, seed), 1):
        lately += results
        if number % _ROUNDS_PER_LINE == 0 or number == course.rounds:
            rates = [
                f"{name} {lately[name, True] / games:.1%}"
                for name in course.shares
                if (games := lately[name, True] + lately[name, False])
            ]
            print(f"{title}, round {number} of {course.rounds}: {', '.join(rates)}", flush=True)
            lately.clear()


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("job", choices=["fit", "exploit"])
    frozen = Path(str(WEIGHTS))
    parser.add_argument(
        "--weights", type=Path, default=frozen, help="what fit writes and exploit reads"
    )
    parser.add_argument(
        "--rival", type=Path, help="where fit keeps the reader it played, for exploit to start from"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of rounds")
    given = parser.parse_args(arguments)
    if not 0 < given.scale <= 1000:
        parser.error("--scale must be over 0, and at most 1,000")
    for path in filter(None, (given.weights, given.rival)):
        if not (
            path.is_file() or (given.job == "fit" and path.parent.is_dir() and not path.exists())
        ):
            parser.error(f"cannot use {path} as a file")
        if given.job == "fit" and path.exists() and path.samefile(frozen):
            parser.error("mastermind's own weights are frozen, so give fit --weights NEW_FILE")
    with threadpool_limits(1):  # each core has games of its own to learn from
        {"fit": fit, "exploit": exploit}[given.job](given.weights, given.rival, given.scale)


if __name__ == "__main__":
    main()
