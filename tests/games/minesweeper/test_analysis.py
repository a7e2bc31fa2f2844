import numpy as np
import pytest

import fogtable
from fogtable.games.minesweeper.rules.play import Action

ODDS = [None, None, 0.5, 0.5, None, None, 0.5, 0.5]


@pytest.mark.parametrize(
    "board",
    [
        "01##\n01##",
        ["01##", "01##"],
        ([0, 1, "#", "#"], (0, 1, "#", "#")),
        np.array([list("01##")] * 2),
        {"rows": ["01##", "01##"], "mines": 1},
    ],
)
def test_a_board_is_text_or_rows(board):
    expected = {"width": 4, "height": 2, "mines": 2, "probabilities": ODDS, "exact": True}
    assert fogtable.analyze(board, mines=2) == expected


def test_a_board_may_be_a_game():
    match = fogtable.new_match("minesweeper", seed="analyzed")
    match.act(Action("open", 4, 4))
    view = match.view()
    for game in match, view, match.text(), {"game": match.game.dump_view(view)}:
        assert fogtable.analyze(game)["probabilities"] == match.game.odds(view)["probabilities"]


def test_flags_count_only_if_they_are_trusted():
    assert fogtable.analyze("#1F", 1)["probabilities"] == [0.5, None, 0.5]
    assert fogtable.analyze("#1F", 1, trust_flags=True)["probabilities"] == [0, None, 1]


@pytest.mark.parametrize(
    ("board", "mines", "cause"),
    [
        ("1#", -1, "0 or more"),
        ("1#", "one", "whole number"),
        (None, 1, "rows"),
        (b"1#", 1, "rows"),
        (fogtable.new_match("spy_alley"), None, "Only Minesweeper"),
    ],
)
def test_what_is_no_board_is_refused(board, mines, cause):
    with pytest.raises(fogtable.Rejected, match=cause):
        fogtable.analyze(board, mines)
