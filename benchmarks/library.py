"""Minesweeper moves with the board text, against TextArena's unwrapped environment.

Each engine plays whole games by a script made beforehand, and the deal is timed too. A careful
player opens safe cells until it wins. A careless one opens any cell, so games are a few moves long.
"""

import argparse
import random
import time

from textarena.envs.Minesweeper.env import MinesweeperEnv

from fogtable import new_match
from fogtable.games.minesweeper.rules.board import find
from fogtable.games.minesweeper.rules.config import PRESETS


def our_script(preset, seed, careful):
    match, choose = new_match("minesweeper", {"preset": preset}, seed), random.Random(seed).choice
    script = []
    while not match.outcome:
        state = match.position.state
        cells = find(state.cells, "#")
        if careful and state.layout:
            cells = [cell for cell in cells if state.layout[cell] != "*"]
        y, x = divmod(choose(cells), state.config.width)
        script.append({"type": "open", "x": x, "y": y})
        match.act(script[-1])
    return script


def play_ours(preset, scripts):
    for seed, script in enumerate(scripts):
        match = new_match("minesweeper", {"preset": preset}, seed)
        for action in script:
            match.act(action)
            match.text()
        assert match.outcome


def their_game(preset, seed):
    width, height, mines = PRESETS[preset]
    game = MinesweeperEnv(rows=height, cols=width, num_mines=mines, max_turns=10_000)
    game.reset(num_players=1, seed=seed)
    return game


def their_script(preset, seed, careful):
    game, choose = their_game(preset, seed), random.Random(seed).choice
    script = []
    while cells := [
        (row, column)
        for row in range(game.rows)
        for column in range(game.cols)
        if not game.revealed[row][column] and not (careful and game.grid[row][column] == -1)
    ]:
        row, column = choose(cells)
        script.append(f"[{row} {column}]")
        done, _ = game.step(script[-1])
        if done or game.grid[row][column] == -1:
            break
    return script


def play_theirs(preset, scripts):
    for seed, script in enumerate(scripts):
        game = their_game(preset, seed)
        for action in script:
            game.step(action)
            game.get_observation()


def rate(play, preset, scripts):
    start = time.process_time()
    play(preset, scripts)
    return sum(map(len, scripts)) / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    seeds = range(parser.parse_args().games)
    print("Moves per CPU-second, best of 5 alternating rounds")
    for careful in (True, False):
        for preset in ("beginner", "expert"):
            ours = [our_script(preset, seed, careful) for seed in seeds]
            theirs = [their_script(preset, seed, careful) for seed in seeds]
            rounds = [
                (rate(play_ours, preset, ours), rate(play_theirs, preset, theirs)) for _ in range(5)
            ]
            fogtable, textarena = map(max, zip(*rounds, strict=True))
            print(
                f"{'careful' if careful else 'careless':9}{preset:9} Fogtable {fogtable:7,.0f}  "
                f"TextArena {textarena:7,.0f}  ratio {fogtable / textarena:.1f}"
            )


if __name__ == "__main__":
    main()
