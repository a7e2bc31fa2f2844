"""The episodes that each reward needs to tell a player who slips on 4% of moves from one on 8%.

Both play the same deals, as the rollouts of a group do. The count is for a paired test at 5% to
name the better one four times in five, and its interval is from a bootstrap.
"""

import argparse

import numpy as np

from fogtable import Chance, TextEnv

REWARDS = {
    "outcome": {},
    "dense": {"reward": "dense"},
    "outcome, luck-free": {"luck_free": True},
    "dense, luck-free": {"reward": "dense", "luck_free": True},
}
Z = 1.960 + 0.842


def play(env: TextEnv, slips: int, seed: int) -> float:
    """`safest`, with `slips` moves in 100 made at random."""
    env.reset(seed=seed)
    game, chance = env.match.game, Chance(f"slips {slips}", seed)
    safest, random = game.bots["safest"](chance), game.bots["random"](chance)
    total, is_over = 0.0, False
    while not is_over:
        bot = random if chance.below(100) < slips else safest
        _, reward, *ends, _ = env.step("" if env.match.outcome else bot(env.match.view()))
        total, is_over = total + reward, any(ends)
    return total


def needed(gaps: np.ndarray) -> float:
    return Z**2 * gaps.var() / gaps.mean() ** 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="beginner")
    parser.add_argument("--games", type=int, default=5000)
    arguments, random = parser.parse_args(), np.random.default_rng(0)
    for name, options in REWARDS.items():
        env, seeds = TextEnv(arguments.suite, **options), range(arguments.games)
        better, worse = (np.array([play(env, slips, s) for s in seeds]) for slips in (4, 8))
        gaps = better - worse
        again = [needed(random.choice(gaps, len(gaps))) for _ in range(1000)]
        low, high = np.percentile(again, [2.5, 97.5])
        print(
            f"{name:<19} mean returns {better.mean():.3f} and {worse.mean():.3f}: "
            f"{needed(gaps):.0f} episodes each ({low:.0f} to {high:.0f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
