"""Minesweeper's own part of an evaluation: other boards, its figures and its drawings."""

from xml.etree import ElementTree

import pytest

from fogtable import Rejected
from fogtable.core.evaluation import Mistake, Scene
from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.scoring import result_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings, suite_of
from fogtable.games.minesweeper.evaluation.drawing import draw
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.rules.play import Action
from fogtable.games.minesweeper.view import View


def settings_of(suite="beginner", **options):
    return new_settings("test", suite, "1", baseline=False, **options)


@pytest.mark.parametrize(
    ("config", "board", "cap"),
    [
        ({"mines": 20}, (9, 9, 20), 162),
        ({"preset": "Expert"}, (30, 16, 99), 960),
        ({"width": 2, "height": 12, "mines": "4"}, (2, 12, 4), 48),
    ],
)
def test_a_config_changes_the_board_and_keeps_the_opening(config, board, cap):
    settings = settings_of(config=config)
    view = suite_of(settings).deal("1", 0).view()
    assert (view[:3], view.flag_win, settings.max_moves) == (board, False, cap)
    assert "0" in view.cells


def test_equal_deals_have_equal_settings():
    assert settings_of(config={"mines": 10, "preset": "beginner"}) == settings_of()
    expert = {"width": 30, "height": 16, "mines": 99}
    assert settings_of(config=expert) == settings_of(config={"preset": "expert"})


@pytest.mark.parametrize(
    ("suite", "options", "complaint"),
    [
        ("beginner", {"config": {"flag_win": True}}, "cannot have flag_win"),
        ("minesweeper", {"config": {"flag_win": "TRUE"}}, "cannot have flag_win"),
        ("beginner", {"config": {"bombs": 3}}, "config.bombs is not a known field"),
        ("beginner", {"config": {"no_guess": True}, "luck_free": True}, "needs exact odds"),
    ],
)
def test_a_config_that_would_spoil_the_score_is_refused(suite, options, complaint):
    with pytest.raises(Rejected, match=complaint):
        settings_of(suite, **options)


def safest(view, swapped):
    risks = exact_odds(view).probabilities()
    risk, cell = min((risk, cell) for cell, risk in enumerate(risks) if risk is not None)
    y, x = divmod(cell, view.width)
    return risk, {"type": "open", "x": y if swapped else x, "y": x if swapped else y}


def test_a_player_that_mixes_up_x_and_y_is_found_out():
    def play(index, swapped):
        def player(turn):
            risk, action = safest(turn.view, swapped)
            return Reply([action if risk == 0 else safest(turn.view, False)[1]])

        return result_of(Trial(settings_of(), index).play(player), 1)

    swapping = [play(index, swapped=True) for index in range(12)]
    blunders, illegal = (
        sum(getattr(r, n) for r in swapping) for n in ("blunders", "illegal_moves")
    )
    assert blunders and illegal
    assert sum(each.swaps for each in swapping) == blunders + illegal
    assert [play(index, swapped=False).swaps for index in range(3)] == [0, 0, 0]


def test_a_chord_is_called_one_and_a_batch_is_drawn_as_it_was_faced():
    faced, view = View(3, 2, 1, "1#####"), View(3, 2, 1, "1##F1#")
    mistake = Mistake(action=4, verdict="needless_guess", cost=0.5, explanation="")
    svg, caption = draw(Scene(mistake, Action("chord", 0, 0), faced, view))
    assert "its chord at (x=0, y=0), which opened the dashed cells" in caption
    board = ElementTree.fromstring(svg)
    assert len(board.findall("*[@class='covered']")) == 5
    assert [each.text for each in board.findall("*[@class='unseen']")] == ["F", "1"]
    assert [each.get("x") for each in board.findall("*[@class='mark bad swept']")] == ["20"]
