"""How often each Spy Alley bot wins against three of another, with its seat rotated.

As on a server, each move is made by a fresh bot that has only its seat's view.
"""

import argparse
import time

import fogtable
from fogtable.core.intervals import wilson

SEATS = 4
PAIRINGS = (
    ("detective", "collector"),
    ("detective", "bluffer"),
    ("detective", "random"),
    ("bluffer", "bluffer"),
    ("collector", "bluffer"),
    ("random", "bluffer"),
)


def play(bot: str, opponent: str, seat: int, seed: str) -> fogtable.Match:
    match = fogtable.new_match("spy_alley", {"players": SEATS}, seed)
    while not match.outcome:
        factory = match.game.bots[bot if match.to_move == seat else opponent]
        match.act(factory(fogtable.Chance(seed, f"bot/{match.last_action_id}"))(match.view()))
    return match


def report(bot: str, opponent: str, games: int, seed: str) -> str:
    start, wins, lengths = time.process_time(), 0, []
    for number in range(games):
        seat = number % SEATS + 1
        match = play(bot, opponent, seat, f"{seed}/{number}")
        wins += match.outcome.winner == seat
        lengths.append(match.last_action_id)
    low, high = wilson(wins, games)
    return (
        f"{bot:<9} v 3 × {opponent:<9} wins {wins / games:6.1%} ({low:.1%} to {high:.1%}); "
        f"{sum(lengths) / games:.0f} actions a game, at most {max(lengths)}; "
        f"{(time.process_time() - start) / games * 1000:.0f} ms of CPU a game"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="for each pairing")
    parser.add_argument("--seed", default="benchmark", help="tune on other seeds than this")
    arguments = parser.parse_args()
    for bot, opponent in PAIRINGS:
        print(report(bot, opponent, arguments.games, arguments.seed), flush=True)


if __name__ == "__main__":
    main()
