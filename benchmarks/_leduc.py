"""PettingZoo's Leduc hold'em as a yardstick, and the rounds in which other runs race it."""

import random
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

import pettingzoo

Policy = Callable[[Any], int]
PEER = "Leduc hold'em"


def leduc() -> Any:
    return pettingzoo.make("aec", "classic/leduc_holdem-v4")


def any_legal(mask: Any) -> int:
    return int(random.choice(mask.nonzero()[0]))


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


def race(runs: Mapping[str, Iterator[None]], steps: int, rounds: int, unit: str) -> None:
    # The runs take turns, so that a busy moment on the machine slows them all alike.
    report([{name: _rate(run, steps) for name, run in runs.items()} for _ in range(rounds)], unit)


def report(rounds: list[dict[str, float]], unit: str) -> None:
    """Prints each run's median rate, and the median of its ratios to the peer's."""
    for name in rounds[0]:
        speed = statistics.median(each[name] for each in rounds)
        ratio = statistics.median(each[name] / each[PEER] for each in rounds)
        print(f"{name:<34} {speed:8,.0f} {unit} a CPU-second {ratio:6.2f} × {PEER}")


def _rate(steps: Iterator[None], count: int) -> float:
    start = time.process_time()
    return sum(1 for _ in islice(steps, count)) / (time.process_time() - start)
