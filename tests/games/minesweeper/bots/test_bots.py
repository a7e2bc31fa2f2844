from functools import cache

import pytest
from hypothesis import assume, given, settings

import fogtable
from fogtable import Chance
from fogtable.games.minesweeper.bots import BOTS
from fogtable.games.minesweeper.bots.guess import best_guess, safest_guess
from fogtable.games.minesweeper.odds import OverBudget, exact_odds
from fogtable.games.minesweeper.rules.board import grid
from fogtable.games.minesweeper.rules.play import Action
from fogtable.games.minesweeper.view import View
from tests.games.minesweeper.odds.brute_force import covered, layouts, position, positions


def choice(name, view):
    action = BOTS[name](Chance("bot"))(view)
    return action.y * view.width + action.x


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize(
    ("width", "height", "mines"), [(1, 1, 0), (1, 9, 2), (9, 2, 5), (5, 5, 23), (9, 9, 20)]
)
def test_every_move_changes_the_board_whatever_flags_are_down(name, fresh, width, height, mines):
    config = {"width": width, "height": height, "mines": mines, "flag_win": False}
    for seed in range(4):
        match, chance = fogtable.new_match("minesweeper", config, seed), Chance(str(seed))
        for cell in chance.shuffled(range(width * height))[: mines * seed // 3]:
            match.act(Action("flag", cell % width, cell // width))
        bot = BOTS[name](chance)
        while not match.outcome:
            assert match.act((BOTS[name](chance) if fresh else bot)(match.view()))
            assert match.last_action_id <= width * height + 2 * mines


@pytest.mark.parametrize("name", ["safest", "solver"])
def test_a_thinking_bot_never_blunders_even_when_it_is_used_for_several_games(name):
    bot = BOTS[name](Chance("bot"))
    matches = [fogtable.new_match("minesweeper", {"preset": "expert"}, seed) for seed in range(8)]
    while running := [match for match in matches if not match.outcome]:
        for match in running:
            for _ in range(20):
                if not match.outcome:
                    match.act(bot(match.view()))
    summaries = [match.review()["summary"] for match in matches]
    assert sum(summary["graded"] for summary in summaries) > 500
    assert sum(summary["blunders"] for summary in summaries) == 0


@given(positions())
def test_safest_takes_the_lowest_risk(view):
    odds = exact_odds(view)
    assume(odds.best_risk() < 1)
    assert odds.risk(choice("safest", view)) == odds.best_risk()


@settings(max_examples=150)
@given(positions())
def test_in_a_small_ending_the_solver_makes_the_best_guess_that_is_not_reckless(view):
    shape = grid(view.width, view.height)
    every = tuple(shape.layout(mines) for mines in layouts(view))
    assume(1 < len(every) <= 40)

    def wins_by(cell, truths):
        groups = [tuple(each for each in truths if each[cell] == shown) for shown in "012345678"]
        return sum(wins(group) for group in groups if group)

    @cache
    def wins(truths):
        varied = [cell for cell in covered(view) if len({each[cell] for each in truths}) > 1]
        return max((wins_by(cell, truths) for cell in varied), default=1)

    odds = exact_odds(view)
    sober = [cell for cell in covered(view) if odds.risk(cell) <= max(0.5, odds.best_risk())]
    assert choice("solver", view) in sober
    assert wins_by(choice("solver", view), every) == max(wins_by(cell, every) for cell in sober)


@pytest.mark.parametrize("seed", ["r230", "r234"])
def test_the_solver_passes_up_a_reckless_guess_that_its_search_or_its_score_likes_best(seed):
    match = fogtable.new_match("minesweeper", {"preset": "expert"}, seed)
    bot = BOTS["solver"](Chance("bot"))
    while not match.outcome:
        match.act(bot(match.view()))
    assert match.last_action_id > 187  # where the temptation comes
    assert match.review()["summary"]["reckless"] == 0


def test_the_solver_tosses_a_coin_that_it_cannot_avoid_before_any_other_guess():
    # The numbers leave one mine for the pair on the left, which is walled in.
    corner = ["#3*", "#6*", "***"]
    view = position(30, *[row.ljust(20, "#") for row in [*corner, *[""] * 7]])
    odds = exact_odds(view)
    assert odds.risk(best_guess(odds)) == 0.5
    assert odds.risk(safest_guess(odds)) < 0.2


@pytest.mark.parametrize("name", BOTS)
def test_past_the_budget_a_bot_still_opens_a_covered_cell(name):
    # Numbers that are far enough apart to prove nothing alone, but all linked.
    cells = "".join("2" if x % 2 and y % 2 else "#" for y in range(41) for x in range(41))
    view = View(41, 41, 420, cells)
    with pytest.raises(OverBudget):
        exact_odds(view)
    assert view.cells[choice(name, view)] == "#"


@pytest.mark.parametrize(("first_click", "start"), [("safe", (0, 0)), ("opening", (3, 3))])
def test_the_first_click_suits_what_is_promised(first_click, start):
    match = fogtable.new_match("minesweeper", {"preset": "expert", "first_click": first_click})
    assert match.game.bots["solver"](Chance("any"))(match.view())[1:3] == start
