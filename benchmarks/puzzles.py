"""Puzzles for each CPU-second, the memory that making them takes, and the calls that they save."""

import argparse
import resource
import statistics
import sys
import time
from collections.abc import Callable

from fogtable import Chance, puzzles
from fogtable.evals.suites import find_suite
from fogtable.games.minesweeper.odds.settle import members
from fogtable.games.minesweeper.puzzles.levels import StudiedBoard
from fogtable.games.minesweeper.view import View

SKILLS = 0.9, 0.7
_Z = statistics.NormalDist().inv_cdf(0.975) + statistics.NormalDist().inv_cdf(0.8)
"""For a 95% interval that leaves out zero four times in five."""

Player = Callable[[View], dict[str, object]]


def scripted(skill: float, chance: Chance) -> Player:
    """Reads single numbers. Finds a two-number deduction with chance `skill`, or else guesses."""

    def play(view: View) -> dict[str, object]:
        position = StudiedBoard(view)
        cells = sorted(position.answers("single"))
        if not cells and chance.below(100) < 100 * skill:
            cells = sorted(position.answers("pair"))
        x, y = position.shape.xy(chance.choice(cells or members(position.settled.unknown)))
        return {"type": "open", "x": x, "y": y}

    return play


def calls_to_tell_apart(suite_name: str, config: dict[str, str], games: int) -> float:
    """Both players meet the same deals, and each has luck of its own."""
    suite = find_suite(suite_name)
    suite = suite.evaluation.configure(suite, config)
    players = [scripted(skill, Chance("players", str(skill))) for skill in SKILLS]
    gaps, calls = [], 0
    for index in range(games):
        wins = []
        for play in players:
            match = suite.deal("benchmark", index)
            while not match.outcome:
                match.act(play(match.view()))
                calls += 1
            wins.append(match.outcome.winner == 1)
        gaps.append(wins[0] - wins[1])
    gap, spread, each = statistics.mean(gaps), statistics.stdev(gaps), calls / games / 2
    needed = (_Z * spread / gap) ** 2 * each
    print(
        f"{suite_name:<9} {games:,} deals, {each:.1f} calls each; the gap is {100 * gap:.1f} ± "
        f"{100 * spread / games**0.5:.1f} points; {needed:,.0f} calls a player tell them apart"
    )
    return needed


def rate(level: str, task: str, seconds: float) -> float:
    data = puzzles.generate(10**9, seed="a", level=level, task=task)
    start, made = time.process_time(), 0
    while time.process_time() - start < seconds:
        data[made].to_json()
        made += 1
    return made / (time.process_time() - start)


def peak_mebibytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20


def report_rates(seconds: float) -> None:
    """The targets are the baseline. The slow levels get longer, to average over enough puzzles."""
    targets = {"single": 50, "pair": 50, "chain": 10, "deep": 1, "count": 1, "guess": 50}
    for level, target in targets.items():
        rates = {
            task: rate(level, task, seconds * (4 if target == 1 else 1)) for task in puzzles.TASKS
        }
        shown = "".join(
            f"{task:>9} {each:6.1f} ({each / target:3.1f} ×)" for task, each in rates.items()
        )
        print(f"{level:<7}{shown} a CPU-second, against a target of {target}", flush=True)


def report_memory(count: int) -> None:
    for made, _ in enumerate(puzzles.generate(count, seed="a", level="pair", task="odds"), 1):
        if made in (count // 10, count):
            print(f"Peak memory after {made:,} puzzles: {peak_mebibytes():.1f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="of memory, rates and calls; by default all")
    parser.add_argument("--seconds", type=float, default=3, help="for each level and task")
    parser.add_argument("--games", type=int, default=8000, help="of beginner, for each player")
    arguments = parser.parse_args()
    parts = arguments.parts or ["memory", "rates", "calls"]
    if "memory" in parts:
        report_memory(3000)
    if "rates" in parts:
        report_rates(arguments.seconds)
    if "calls" in parts:
        by_wins = calls_to_tell_apart("beginner", {}, arguments.games)
        by_puzzles = calls_to_tell_apart("puzzles", {"level": "pair"}, arguments.games // 10)
        print(f"Puzzles take {by_wins / by_puzzles:.0f} times fewer calls.")


if __name__ == "__main__":
    main()
