"""Steps for each CPU-second of the vector Minesweeper, against the plain one and Jumanji's.

Every game opens a random covered cell. Only the environment's own time is counted, and a step
that restarts a game counts as a step, as it does to a trainer.
"""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np

import fogtable.envs  # noqa: F401
from fogtable.games.minesweeper.rules.config import PRESETS

PLAIN = "Plain, under make_vec"
VECTOR = "fogtable/MinesweeperVector-v0"
Run = Callable[[], float]


def stepping(name: str, preset: str, games: int, steps: int, **options: str) -> Run:
    envs = gymnasium.make_vec(name, games, preset=preset, **options)
    random = np.random.default_rng(0)
    _, info = envs.reset(seed=0)

    def run() -> float:
        nonlocal info
        spent = 0.0
        for _ in range(steps):
            masks = info["action_mask"]
            actions = (random.random(masks.shape, np.float32) * masks).argmax(axis=1)
            start = time.process_time()
            info = envs.step(actions)[-1]
            spent += time.process_time() - start
        return games * steps / spent

    return run


def stepping_alone(preset: str, steps: int) -> Run:
    env, random = gymnasium.make("fogtable/Minesweeper-v0", preset=preset), np.random.default_rng(0)

    def run() -> float:
        spent, ended, info = 0.0, True, {}
        for _ in range(steps):
            action = None if ended else random.choice(info["action_mask"].nonzero()[0])
            start = time.process_time()
            if ended:
                ended, info = False, env.reset()[1]
            else:
                _, _, ended, _, info = env.step(action)
            spent += time.process_time() - start
        return steps / spent

    env.reset(seed=0)
    return run


def jumanji_rate(python: str, preset: str, games: int) -> float:
    script, sizes = Path(__file__).with_name("_jumanji.py"), (*PRESETS[preset], games, 30)
    return float(subprocess.check_output([python, script, *map(str, sizes)], text=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1024, help="in the vector environment")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--jumanji", metavar="PYTHON", help="a Python that has Jumanji installed")
    arguments = parser.parse_args()
    for preset in ("beginner", "expert"):
        runs = {
            PLAIN: stepping("fogtable/Minesweeper-v0", preset, 32, 50),
            "Plain, one game": stepping_alone(preset, 1600),
            "Vector": stepping(VECTOR, preset, arguments.games, 100),
            "Vector, same-step": stepping(
                VECTOR, preset, arguments.games, 100, autoreset_mode="SameStep"
            ),
        }
        # The runs take turns, so that a busy moment on the machine slows them all alike.
        rounds = [{name: run() for name, run in runs.items()} for _ in range(arguments.rounds)]
        rates = {name: statistics.median(each[name] for each in rounds) for name in runs}
        if arguments.jumanji:
            rates["Jumanji"] = jumanji_rate(arguments.jumanji, preset, arguments.games)
        for name, rate in rates.items():
            ratio = rates["Vector"] / rate
            print(
                f"{preset:<9}{name:<22}{rate:11,.0f} steps a CPU-second; vector is {ratio:6.2f} ×"
            )


if __name__ == "__main__":
    main()
