"""Steps for each CPU-second of our environments and of PettingZoo's Leduc hold'em.

Each step observes and acts at random within the mask. Resets and the parting steps of finished
agents take their share of the time, but are not counted as steps.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import gymnasium
import pettingzoo

from fogtable.envs import spy_alley_v0

Policy = Callable[[Any], int]
PEER = "Leduc hold'em"
ROLL_DIE, FIRST_ACCUSATION = 0, 219


def leduc() -> Any:
    return pettingzoo.make("aec", "classic/leduc_holdem-v4")


def any_legal(mask: Any) -> int:
    return int(random.choice(mask.nonzero()[0]))


def no_rash_accusation(mask: Any) -> int:
    """Plays games of hundreds of steps. With `any_legal`, most end within five."""
    return any_legal(mask[:FIRST_ACCUSATION] if mask[ROLL_DIE] else mask)


def turn_steps(env: Any, policy: Policy) -> Iterator[None]:
    env.reset(seed=0)  # only once, because Leduc builds itself anew for each seed
    while True:
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(policy(observation["action_mask"]))
                yield
        env.reset()


def solo_steps(env: Any) -> Iterator[None]:
    _, info = env.reset(seed=0)
    while True:
        _, _, terminated, truncated, info = env.step(any_legal(info["action_mask"]))
        if terminated or truncated:
            _, info = env.reset()
        yield


def rate(steps: Iterator[None], count: int) -> float:
    start = time.process_time()
    return sum(1 for _ in islice(steps, count)) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000, help="in each round")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    random.seed(0)
    runs = {
        PEER: turn_steps(leduc(), any_legal),
        "Spy Alley, 3 players, long games": turn_steps(spy_alley_v0.env(3), no_rash_accusation),
        "Spy Alley, 6 players, long games": turn_steps(spy_alley_v0.env(6), no_rash_accusation),
        "Spy Alley, 3 players, any action": turn_steps(spy_alley_v0.env(3), any_legal),
        "Minesweeper, beginner": solo_steps(gymnasium.make("fogtable/Minesweeper-v0")),
        f"{PEER}, unwrapped": turn_steps(leduc().unwrapped, any_legal),
    }
    # The environments take turns, so that a busy moment on the machine slows them all alike.
    rounds = [
        {name: rate(steps, arguments.steps) for name, steps in runs.items()}
        for _ in range(arguments.rounds)
    ]
    for name in runs:
        speed = statistics.median(each[name] for each in rounds)
        ratio = statistics.median(each[name] / each[PEER] for each in rounds)
        print(f"{name:<34} {speed:8,.0f} steps a CPU-second {ratio:6.2f} × {PEER}")


if __name__ == "__main__":
    main()
