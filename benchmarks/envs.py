"""Steps for each CPU-second of our environments and of PettingZoo's Leduc hold'em.

Each step observes and acts at random within the mask. Resets and the parting steps of finished
agents take their share of the time, but are not counted as steps.
"""

import argparse
import contextlib
import io
import random
import re
import time
from collections.abc import Iterator
from typing import Any

import gymnasium
from pettingzoo.test import performance_benchmark

from benchmarks._leduc import PEER, any_legal, leduc, race, report, turn_steps
from fogtable.envs import spy_alley_v0

ROLL_DIE, FIRST_ACCUSATION = 0, 219


def no_rash_accusation(mask: Any) -> int:
    """Plays games of hundreds of steps. With `any_legal`, most end within five."""
    return any_legal(mask[:FIRST_ACCUSATION] if mask[ROLL_DIE] else mask)


def solo_steps(env: Any) -> Iterator[None]:
    _, info = env.reset(seed=0)
    while True:
        _, _, terminated, truncated, info = env.step(any_legal(info["action_mask"]))
        if terminated or truncated:
            _, info = env.reset()
        yield


def pettingzoo_rate(env: Any) -> float:
    """The turns a second that `performance_benchmark` prints, less any time spent off the CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        performance_benchmark(env)
    busy = (time.process_time() - cpu) / (time.perf_counter() - wall)
    return float(re.findall(r"(\S+) turns per second", printed.getvalue())[0]) / busy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000, help="in each round")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--pettingzoo",
        action="store_true",
        help="use PettingZoo's performance_benchmark, which takes 15 seconds a round",
    )
    arguments = parser.parse_args()
    random.seed(0)
    if arguments.pettingzoo:
        envs = {PEER: leduc()} | {f"Spy Alley, {n} players": spy_alley_v0.env(n) for n in (3, 6)}
        rounds = [
            {name: pettingzoo_rate(env) for name, env in envs.items()}
            for _ in range(arguments.rounds)
        ]
        report(rounds, "turns")
        return
    runs = {
        PEER: turn_steps(leduc(), any_legal),
        "Spy Alley, 3 players, long games": turn_steps(spy_alley_v0.env(3), no_rash_accusation),
        "Spy Alley, 6 players, long games": turn_steps(spy_alley_v0.env(6), no_rash_accusation),
        "Spy Alley, 2 players, any action": turn_steps(spy_alley_v0.env(2), any_legal),
        "Spy Alley, 3 players, any action": turn_steps(spy_alley_v0.env(3), any_legal),
        "Spy Alley, 6 players, any action": turn_steps(spy_alley_v0.env(6), any_legal),
        "Minesweeper, beginner": solo_steps(gymnasium.make("fogtable/Minesweeper-v0")),
        f"{PEER}, unwrapped": turn_steps(leduc().unwrapped, any_legal),
    }
    race(runs, arguments.steps, arguments.rounds, "steps")


if __name__ == "__main__":
    main()
