"""The exact odds against ms_toollib (Rust), on the same mid-game expert positions.

Also the cost of a no-guess deal, of a review, and of positions that pass the work budget.
"""

import argparse
import time
from contextlib import suppress
from itertools import count
from statistics import mean, median

import ms_toollib

import fogtable
from fogtable import Chance
from fogtable.games.minesweeper.odds import OverBudget, exact_odds
from fogtable.games.minesweeper.rules.board import find, grid
from fogtable.games.minesweeper.rules.play import Action
from fogtable.games.minesweeper.view import View

EXPERT = {"preset": "expert", "flag_win": False}
PEER_COVERED = 10


def cpu_ms(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return 1000 * (time.process_time() - start)


def play(seed, bot):
    """A finished expert game and each view along the way."""
    match = fogtable.new_match("minesweeper", EXPERT, seed)
    player, views = match.game.bots[bot](Chance(seed)), []
    while not match.outcome:
        views.append(match.view())
        match.act(player(views[-1]))
    return match, views


def mid_game_positions():
    """One a game, with 20% to 80% of the safe cells open."""
    for game in count():
        _, views = play(f"odds/{game}", "safest")
        if middle := [view for view in views if 76 <= 480 - view.cells.count("#") <= 305]:
            yield Chance("pick", game).choice(middle)


def compare_odds(positions):
    ours, theirs, gaps = [], [], []
    for _, view in zip(range(positions), mid_game_positions(), strict=False):
        board = [[PEER_COVERED if cell == "#" else int(cell) for cell in row] for row in view.rows]
        # The best of three for both, so that the worst case is a position and not a hiccup.
        ours.append(min(cpu_ms(probabilities, view) for _ in range(3)))
        theirs.append(min(cpu_ms(peer_probabilities, board) for _ in range(3)))
        pairs = zip(probabilities(view), peer_probabilities(board), strict=True)
        gaps.append(max(abs(one - other) for one, other in pairs if one is not None))
    print(f"CPU ms for the odds of {positions} mid-game expert positions")
    print(f"{'':12}{'median':>9}{'99th':>9}{'worst':>9}")
    rows = {"fogtable": spread(ours), "ms_toollib": spread(theirs)}
    rows["ratio"] = [peer / us for us, peer in zip(*rows.values(), strict=True)]
    for name, figures in rows.items():
        print(f"{name:12}" + "".join(f"{figure:9.2f}" for figure in figures))
    print(f"They agree to 1e-9 on {sum(gap < 1e-9 for gap in gaps)} positions.")


def probabilities(view):
    return exact_odds(view).probabilities()


def peer_probabilities(board):
    return [chance for row in ms_toollib.cal_probability_onboard(board, 99)[0] for chance in row]


def spread(times):
    return [median(times), sorted(times)[len(times) * 99 // 100], max(times)]


def careless_game(seed):
    """A win by luck alone: safe cells in random order, so nearly every move is a blunder."""
    match = fogtable.new_match("minesweeper", EXPERT, seed)
    match.act(Action("open", 0, 0))
    for cell in Chance(seed).shuffled(find(match.view().cells, "#")):
        if not match.outcome and match.position.state.layout[cell] != "*":
            match.act(Action("open", cell % 30, cell // 30))
    return match


def first_click(config, seed):
    match = fogtable.new_match("minesweeper", {**config, "no_guess": True}, seed)
    match.act(Action("open", seed % match.view().width, seed % match.view().height))


def scattered(side, percent_open):
    chance, size = Chance("scattered"), side * side
    truth = grid(side, side).layout(chance.shuffled(range(size))[: size // 5])
    cells = [each if each != "*" and chance.below(100) < percent_open else "#" for each in truth]
    return View(side, side, size // 5, "".join(cells))


def try_odds(view):
    with suppress(OverBudget):
        exact_odds(view)


def report(name, times):
    print(f"{name}: mean {mean(times):.1f} ms, worst {max(times):.1f} ms, of {len(times)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1000)
    compare_odds(parser.parse_args().positions)
    largest = {"width": 256, "height": 256, "mines": 16_384}
    report("No-guess deal, expert", [cpu_ms(first_click, EXPERT, seed) for seed in range(500)])
    report("No-guess deal, 256x256/16384", [cpu_ms(first_click, largest, n) for n in range(5)])
    games = (play(f"review/{game}", "solver")[0] for game in range(200))
    report("Review, solver's expert game", [cpu_ms(match.review) for match in games])
    report("Review, random safe clicks", [cpu_ms(careless_game(str(n)).review) for n in range(3)])
    hard = (scattered(side, share) for side in (32, 64, 256) for share in (2, 5, 10, 25, 50, 75))
    report("Odds or refusal, scattered numbers", [cpu_ms(try_odds, view) for view in hard])
