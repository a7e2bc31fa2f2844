"""A bot's win rate, with a safe first click of its own choice and the flag win off.

One run gives the plain win rate and the luck-free score: a guess that would hit a mine is a plain
loss, and the mines are then dealt again so that the game can go on. CPU per game is that of the
bot and the rules, up to the plain result.
"""

import argparse
import time

import fogtable
from fogtable import Chance
from fogtable.core.intervals import wilson
from fogtable.evals.statistics.intervals import Sample
from fogtable.games.minesweeper.bots import BOTS
from fogtable.games.minesweeper.evaluation.luck import Luck
from fogtable.games.minesweeper.rules.config import PRESETS


def play(preset, name, seed):
    """Whether the bot won, its luck-free score, its reckless guesses and its CPU seconds."""
    match = fogtable.new_match("minesweeper", {"preset": preset, "flag_win": False}, seed)
    bot, luck = BOTS[name](Chance(seed, "bot")), Luck(Chance(seed, "luck"))
    alive, spent = True, 0.0
    while not match.outcome:
        start = time.process_time()
        action = bot(match.view())
        match.position.act(action)
        spent += alive * (time.process_time() - start)
        if mines := luck.spare(match.position.state, action):
            alive = False
            match.redeal(mines)
        match.act(action)
    won = bool(match.outcome.winner)
    return won and alive, won * luck.weight, match.review()["summary"]["reckless"], spent


def measure(preset, name, seed, games):
    wins, reckless, score, times = 0, 0, Sample(), []
    for game in range(games):
        won, weight, guesses, spent = play(preset, name, f"{seed}/{game}")
        wins += won
        reckless += guesses
        score.add(weight)
        times.append(1000 * spent)
    print(f"{name}, {preset}, {games} games, seed {seed}")
    print("  won        {:.2%} ({:.2%} to {:.2%})".format(wins / games, *wilson(wins, games)))
    print("  luck-free  {:.2%} ({:.2%} to {:.2%})".format(score.mean, *score.interval()))
    print(f"  reckless   {reckless}")
    print(f"  CPU a game {sum(times) / games:.1f} ms, worst {max(times):.0f} ms", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", choices=PRESETS, default="expert")
    parser.add_argument("--bots", nargs="+", choices=BOTS, default=["solver", "safest"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", default="bench")
    options = parser.parse_args()
    for bot_name in options.bots:
        measure(options.preset, bot_name, options.seed, options.games)
