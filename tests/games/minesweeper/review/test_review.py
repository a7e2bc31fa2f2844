from itertools import combinations

import pytest

import fogtable
from fogtable import Chance, Rejected
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.review import grader, review_foreign, review_text
from fogtable.games.minesweeper.rules.board import find, grid
from fogtable.games.minesweeper.rules.play import Action
from tests.games.minesweeper.odds.brute_force import fits, layouts
from tests.shared_data import reference_lines


def review(mines, *moves, width=4, height=3):
    played = [{"type": kind, "x": x, "y": y} for kind, x, y in moves]
    return review_foreign({"width": width, "height": height, "mines": mines, "moves": played})


def verdicts(graded):
    return [move["verdict"] for move in graded["moves"]]


def ladder(*moves):
    """The opening shows 0 0 1 # in each of three rows, so the middle # is the mine."""
    return review([[3, 1]], ("open", 0, 0), *moves)


def test_the_published_games_get_their_grades():
    lines = reference_lines("minesweeper/played-games.jsonl")
    assert len(lines) == 630
    for line in lines:
        for move, expected in zip(
            review_foreign(line["game"])["moves"], line["expected"], strict=True
        ):
            assert {key: move[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_opening_a_provable_mine_is_a_blunder_with_a_reason():
    graded = ladder(("open", 3, 0), ("open", 3, 1))
    assert verdicts(graded) == ["opening", "safe", "known_mine"]
    assert graded["moves"][2] == {
        "type": "open",
        "x": 3,
        "y": 1,
        "verdict": "known_mine",
        "risk": 1,
        "best_risk": 0,
        "excess_risk": 1,
        "reckless": False,
        "explanation": "(x=3, y=1) was a certain mine, given the 1 at (x=2, y=0); (x=3, y=2) was "
        "certainly safe, given the 1 at (x=2, y=0) and the 1 at (x=2, y=1).",
        "safe_cell": {"x": 3, "y": 2},
        "proof": [{"x": 2, "y": 0}, {"x": 2, "y": 1}],
        "mine_proof": [{"x": 2, "y": 0}],
        "bad_luck": False,
    }
    summary = graded["summary"]
    assert (summary["blunders"], summary["graded"], summary["blunder_rate"]) == (1, 2, 0.5)
    assert summary["lost_by"] == "known_mine"
    assert "Lost by a blunder" in review_text(graded)


def test_a_forced_guess_is_no_blunder_even_if_it_is_not_the_safest():
    graded = review([[1, 1], [3, 2]], ("open", 0, 0), ("open", 1, 1))
    move = graded["moves"][1]
    assert (move["verdict"], move["risk"], move["best_risk"]) == ("forced_guess", 1 / 3, 1 / 8)
    assert "explanation" not in move
    assert (graded["summary"]["blunders"], graded["summary"]["lost_by"]) == (0, "forced_guess")


def test_a_fatal_guess_far_from_the_safest_gets_both_figures():
    graded = review([[1, 1], [3, 2]], ("open", 0, 0), ("open", 1, 1))
    assert [move["excess_risk"] for move in graded["moves"]] == [None, 1 / 3 - 1 / 8]
    summary = graded["summary"]
    assert (summary["excess_risk"], summary["reckless"]) == (1 / 3 - 1 / 8, 0)
    assert not summary["bad_luck"]
    text = review_text(graded)
    assert "Lost on a guess with a risk of 33.3%, when the safest cell had 12.5%." in text
    assert "luck" not in text


def test_a_guess_that_is_likelier_a_mine_than_not_is_reckless_if_another_was_safer():
    graded = review([[1, 0], [1, 1], [3, 2]], ("open", 0, 0), ("open", 1, 1))
    assert [move["reckless"] for move in graded["moves"]] == [False, True]
    assert (graded["summary"]["reckless"], graded["summary"]["blunders"]) == (1, 0)
    assert "Lost on a reckless guess with a risk of 66.7%" in review_text(graded)
    no_choice = review([[1, 0], [1, 1]], ("open", 0, 0), ("open", 1, 1), width=2, height=2)
    assert (no_choice["moves"][1]["risk"], no_choice["summary"]["reckless"]) == (2 / 3, 0)


def test_the_safest_guess_and_an_unavoidable_toss_are_bad_luck():
    safest = review([[1, 1], [3, 2]], ("open", 0, 0), ("open", 3, 2))
    # No number can ever tell which of the two cells at the left end is the mine.
    moves = ("open", 1, 0), ("open", 1, 1), ("open", 2, 0), ("open", 2, 1), ("open", 0, 0)
    toss = review([[0, 0], [3, 0], [7, 1]], *moves, width=9, height=2)
    assert (toss["moves"][-1]["risk"], toss["moves"][-1]["best_risk"]) == (0.5, 0.1)
    for graded in safest, toss:
        assert graded["summary"]["bad_luck"] and graded["moves"][-1]["bad_luck"]
        assert ("toss" in graded["moves"][-1]) == (graded is toss)
        assert "Bad luck" in review_text(graded)


def test_flags_are_graded_but_are_no_evidence():
    graded = ladder(("flag", 3, 1), ("flag", 3, 1), ("flag", 3, 0), ("chord", 2, 0))
    assert verdicts(graded) == ["opening", "proven_flag", "unflag", "wrong_flag", "known_mine"]
    assert graded["moves"][3]["safe_cell"] == {"x": 3, "y": 0}


def test_a_chord_risks_all_its_cells_together():
    graded = review([[1, 1], [3, 2]], ("open", 0, 0), ("flag", 1, 1), ("chord", 0, 0))
    assert verdicts(graded) == ["opening", "unproven_flag", "forced_guess"]
    assert graded["moves"][2]["risk"] == 2 / 3


def test_a_foreign_game_has_its_own_freedoms():
    flags = [("flag", 3, y) for y in range(3)]
    assert len(ladder(*flags)["moves"]) == 4
    assert verdicts(ladder(("open", 0, 0))) == ["opening", "no_effect"]
    assert review([[0, 0]], ("open", 0, 0))["summary"]["lost_by"] == "opening"
    assert review([[0, 0]])["summary"]["blunder_rate"] is None


@pytest.mark.parametrize(
    ("mines", "moves", "cause"),
    [
        ([[4, 0]], [], "off the board"),
        ([[1, 1], [1, 1]], [], "listed twice"),
        (3, [], "game.mines"),
        ([[0, 0]], [("open", 0, 0), ("open", 1, 1)], "Move 2 comes after"),
        ([[0, 0]], [("chord", 4, 1)], "Move 1 cannot be played"),
    ],
)
def test_a_game_that_cannot_have_happened_is_refused(mines, moves, cause):
    with pytest.raises(Rejected, match=cause):
        review(mines, *moves)


def lucky_game(config, seed):
    """Safe cells in random order, and the view before each move."""
    match = fogtable.new_match("minesweeper", config, seed)
    width, views = match.view().width, []
    for cell in Chance(seed).shuffled(range(len(match.view().cells))):
        view, layout = match.view(), match.position.state.layout
        if not match.outcome and view.cells[cell] == "#" and layout[cell : cell + 1] != "*":
            views.append(view)
            match.act(Action("open", cell % width, cell // width))
    return match, views


def test_the_numbers_that_are_named_prove_the_safe_cell_and_each_is_needed():
    def proves(view, numbers, cell):
        near = {at for number in numbers for at in grid(4, 4).neighbours(number)}
        others = [at for at in near - {cell} if view.cells[at] == "#"]
        trials = (each for size in range(len(others) + 1) for each in combinations(others, size))
        return not any(fits(view, (cell, *each), numbers) for each in trials)

    checked = 0
    for seed in range(40):
        match, views = lucky_game({"width": 4, "height": 4, "mines": 4}, str(seed))
        for view, move in zip(views, match.review()["moves"], strict=True):
            assert ("explanation" in move) == (move["verdict"] == "needless_guess")
            if "explanation" not in move:
                continue
            cell = move["safe_cell"]["y"] * 4 + move["safe_cell"]["x"]
            assert view.cells[cell] == "#"
            assert not any(cell in each for each in layouts(view))
            numbers = [at["y"] * 4 + at["x"] for at in move["proof"]]
            if "mine total" not in move["explanation"]:
                assert proves(view, numbers, cell)
                fewer = combinations(numbers, len(numbers) - 1)
                assert not any(proves(view, each, cell) for each in fewer)
                checked += 1
    assert checked > 20


def test_the_short_cuts_give_the_odds_of_each_position():
    match, views = lucky_game({"width": 9, "height": 9, "mines": 20}, "short cuts")
    for view, move in zip(views[1:], match.review()["moves"][1:], strict=True):
        odds = exact_odds(view)
        assert move["risk"] == float(odds.risk(move["y"] * 9 + move["x"]))
        assert move["best_risk"] == float(odds.best_risk())


@pytest.mark.parametrize("ending", ["resign", "halt"])
def test_new_deals_and_early_endings_add_no_moves(ending):
    match = fogtable.new_match("minesweeper", {"preset": "expert"}, "redeal")
    match.act(Action("open", 0, 0))
    mines = exact_odds(match.view()).given_safe([479]).draw(Chance("again"))
    match.redeal({"mines": [[cell % 30, cell // 30] for cell in mines]})
    match.act(Action("open", 29, 15))
    getattr(match, ending)()
    graded = fogtable.verify(match.record()).review()
    assert [move["x"] for move in graded["moves"]] == [0, 29]
    assert (graded["summary"]["graded"], graded["summary"]["lost_by"]) == (1, None)


def test_past_its_budget_a_review_leaves_moves_ungraded(monkeypatch):
    match, _ = lucky_game({"width": 9, "height": 9, "mines": 20}, "budget")
    whole = match.review()
    monkeypatch.setattr(grader, "_COUNTING_STEPS", 3000)
    cut = match.review()
    assert 0 < cut["summary"]["graded"] < whole["summary"]["graded"]
    for short, full in zip(verdicts(cut), verdicts(whole), strict=True):
        assert short in (full, "ungraded")


def test_spectators_get_the_odds_that_the_loser_faced():
    match = fogtable.new_match("minesweeper", {"preset": "expert"}, "overlay")
    match.act(Action("open", 0, 0))
    layout, cells = match.position.state.layout, match.view().cells
    wrong = next(cell for cell in find(cells, "#") if layout[cell] != "*")
    match.act(Action("flag", wrong % 30, wrong // 30))
    before = match.game.odds(match.view())
    match.act(Action("open", layout.index("*") % 30, layout.index("*") // 30))
    assert set("XM!") <= set(match.view().cells)
    assert match.game.odds(match.view()) == before
    assert before["exact"]
