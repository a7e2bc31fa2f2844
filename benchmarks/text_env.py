"""`TextEnv` steps, from reply text to next prompt, against TextArena's unwrapped Minesweeper.

Each plays whole games by a script made beforehand, and resets are timed too. The player opens
random safe cells until it wins, as in `library.py`. That is dear to grade, since most such moves
are blunders that need a proof, so dense rewards are also timed for the `safest` bot's games.
"""

import argparse
import json
import random
import time
from functools import partial

import psutil
from library import play_theirs, their_script

from fogtable import Chance, TextEnv
from fogtable.games.minesweeper.rules.board import find

THOUGHT = "The 1 at (3, 2) touches a single covered cell, so its other neighbours are safe. " * 12


def peeking(match, seed):
    choose = random.Random(seed).choice
    while not match.outcome:
        state = match.position.state
        cell = choose([cell for cell in find(state.cells, "#") if state.layout[cell] != "*"])
        yield {"type": "open", "x": cell % state.config.width, "y": cell // state.config.width}


def safest(match, seed):
    bot = match.game.bots["safest"](Chance("bot", seed))
    while not match.outcome:
        yield match.game.dump_action(bot(match.view()))


def our_script(suite, seed, player, thought=""):
    env, script = TextEnv(suite), []
    env.reset(seed=seed)
    for action in player(env.match, seed):
        script.append(f"{thought}ANSWER: {json.dumps(action)}")
        env.step(script[-1])
    return script


def play_ours(suite, scripts, reward="outcome"):
    env = TextEnv(suite, reward=reward)
    for seed, script in enumerate(scripts):
        env.reset(seed=seed)
        for reply in script:
            env.step(reply)
        assert env.match.outcome


def rate(play, suite, scripts):
    start = time.process_time()
    play(suite, scripts)
    return sum(map(len, scripts)) / (time.process_time() - start)


def speed(suite, games, rounds):
    seeds, dense, thought = range(games), partial(play_ours, reward="dense"), f"{THOUGHT}\n"
    theirs = [their_script(suite, seed, careful=True) for seed in seeds]
    ours = [our_script(suite, seed, peeking) for seed in seeds]
    sound = [our_script(suite, seed, safest) for seed in seeds]
    runs = {
        "TextArena": (play_theirs, theirs),
        "outcome": (play_ours, ours),
        "dense": (dense, ours),
        "outcome, safest's games": (play_ours, sound),
        "dense, safest's games": (dense, sound),
        "TextArena, long replies": (play_theirs, [[thought + r for r in s] for s in theirs]),
        "outcome, long replies": (play_ours, [[thought + r for r in s] for s in ours]),
    }
    # The runs take turns, so that a busy moment on the machine slows them all alike.
    timed = [[rate(play, suite, scripts) for play, scripts in runs.values()] for _ in range(rounds)]
    best = list(map(max, zip(*timed, strict=True)))
    for name, each in zip(runs, best, strict=True):
        print(f"{suite:<9}{name:<25}{each:8,.0f} steps a CPU-second, {each / best[0]:5.2f} ×")


def memory(episodes):
    env, choose = TextEnv("beginner", reward="dense"), random.Random(0).randrange
    env.reset(seed=0)
    for episode in range(1, episodes + 1):
        while not env.match.outcome:
            env.step(f'ANSWER: {{"type": "open", "x": {choose(9)}, "y": {choose(9)}}}')
        env.reset()
        if episode in (episodes // 100, episodes // 10, episodes):
            print(f"{episode:>7,} episodes: {psutil.Process().memory_info().rss / 2**20:.1f} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300, help="on beginner; expert has a 20th")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--memory", type=int, metavar="EPISODES", help="measure memory instead")
    arguments = parser.parse_args()
    if arguments.memory:
        memory(arguments.memory)
    else:
        speed("beginner", arguments.games, arguments.rounds)
        speed("expert", max(arguments.games // 20, 1), arguments.rounds)


if __name__ == "__main__":
    main()
