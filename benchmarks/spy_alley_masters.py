"""How `mastermind` fares against the house bots, and how scripted players fare against it."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks._spies.games import SEATS, steps, wins
from benchmarks._spies.scripts import SCRIPTS
from fogtable.core.intervals import wilson
from fogtable.games.spy_alley.bots import BOTS

PLAYERS = {**BOTS, **SCRIPTS}
ROWS = {
    "v-bluffer": ("mastermind", "bluffer"),
    "v-detective": ("mastermind", "detective"),
    "v-collector": ("mastermind", "collector"),
    **{name: (name, "mastermind") for name in (*SCRIPTS, "detective", "bluffer")},
}


def pairing(player: str, opponent: str, games: int, seed: str) -> str:
    won = sum(wins(PLAYERS[player], BOTS[opponent], seed, number) for number in range(games))
    low, high = wilson(won, games)
    return f"{player:<15} v 3 × {opponent:<10} wins {won / games:6.1%} ({low:.1%} to {high:.1%})"


def self_play(name: str, games: int, seed: str) -> tuple[list[int], float]:
    """Each game's length, and the CPU time of a move with the rules' share."""
    start, lengths = time.process_time(), []
    for number in range(games):
        *_, match = steps([BOTS[name]] * SEATS, f"{seed}/{number}")
        assert match.outcome.winner, f"game {number} reached the cap on length"
        lengths.append(match.last_action_id)
    return lengths, (time.process_time() - start) / sum(lengths)


def measure(row: str, games: int, seed: str) -> str:
    if row in ROWS:
        return pairing(*ROWS[row], games, seed)
    lengths, move = self_play("mastermind", games, seed)
    _, baseline = self_play("detective", games // 10 + 1, seed)
    return (
        f"{SEATS} × mastermind: {sum(lengths) / games:.0f} actions a game, at most {max(lengths)}; "
        f"{move * 1000:.2f} ms of CPU a move, {move / baseline:.1f} times detective's"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=["self", *ROWS], default=["self", *ROWS])
    parser.add_argument("--games", type=int, default=2000, help="for each row")
    parser.add_argument("--seed", default="benchmark")
    given = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for line in pool.map(partial(measure, games=given.games, seed=given.seed), given.rows):
            print(line, flush=True)


if __name__ == "__main__":
    main()
