"""How `mastermind` fares against the house bots, and against players made to beat it."""

import argparse
import time

import fogtable
from benchmarks._spies.exploiter import Provoker, exploiter
from benchmarks._spies.games import SEATS, wins
from benchmarks._spies.plans import FAKER, RACER, search
from benchmarks._spies.scripts import SCRIPTS
from fogtable.core.intervals import wilson
from fogtable.games.spy_alley.bots import BOTS

PLANS = {"racer": RACER, "faker": FAKER}
PLAYERS = {**BOTS, **SCRIPTS, **{name: exploiter(plan) for name, plan in PLANS.items()}}
PLAYERS["provoker"] = lambda _: Provoker(FAKER)
ROWS = {
    "v-bluffer": ("mastermind", "bluffer"),
    "v-detective": ("mastermind", "detective"),
    **{
        name: (name, "mastermind")
        for name in (*PLANS, "provoker", *SCRIPTS, "detective", "bluffer")
    },
}


def pairing(player: str, opponent: str, games: int, seed: str) -> str:
    won = sum(wins(PLAYERS[player], opponent, seed, number) for number in range(games))
    low, high = wilson(won, games)
    return f"{player:<15} v 3 × {opponent:<10} wins {won / games:6.1%} ({low:.1%} to {high:.1%})"


def self_play(games: int, seed: str) -> str:
    lengths, thinking = [], 0.0
    for number in range(games):
        match = fogtable.new_match("spy_alley", {"players": SEATS}, f"{seed}/{number}")
        while not match.outcome:
            view = match.view()
            chance = fogtable.Chance(f"{seed}/{number}", f"bot/{match.last_action_id}")
            start = time.process_time()
            action = BOTS["mastermind"](chance)(view)
            thinking += time.process_time() - start
            match.act(action)
        lengths.append(match.last_action_id)
    return (
        f"{SEATS} × mastermind: {sum(lengths) / games:.0f} actions a game, at most {max(lengths)}; "
        f"{thinking / sum(lengths) * 1000:.2f} ms of CPU a move"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=[*ROWS, "self"], default=[*ROWS, "self"])
    parser.add_argument("--games", type=int, default=2000, help="for each row, or round of search")
    parser.add_argument("--seed", default="benchmark", help="tune on other seeds than this")
    parser.add_argument("--search", choices=PLANS, help="improve this exploiter instead")
    parser.add_argument("--rounds", type=int, default=20)
    given = parser.parse_args()
    if given.search:
        plans = search(PLANS[given.search], given.rounds, given.games, f"search/{given.seed}")
        for rate, plan in plans:
            print(f"Won {rate:.1%}. Next: {plan}", flush=True)
        return
    for row in given.rows:
        if row == "self":
            print(self_play(given.games, given.seed), flush=True)
        else:
            print(pairing(*ROWS[row], given.games, given.seed), flush=True)


if __name__ == "__main__":
    main()
