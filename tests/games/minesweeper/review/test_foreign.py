import pytest

from tests.games.minesweeper.review.test_review import review, verdicts

WASTED = {
    "a flag on an open cell": ("flag", 0, 0),
    "a click on a flag": ("open", 3, 1),
    "a chord on a zero": ("chord", 0, 0),
    "a chord on a covered cell": ("chord", 3, 0),
    "a chord on a flag": ("chord", 3, 1),
    "a chord with too many flags": ("chord", 2, 1),
}


@pytest.mark.parametrize("click", WASTED)
def test_a_wasted_click_has_no_effect(click):
    before = [("open", 0, 0), ("flag", 3, 1), ("flag", 3, 2)]
    graded = review([[3, 1]], *before, WASTED[click], ("open", 3, 0))
    assert verdicts(graded) == ["opening", "proven_flag", "wrong_flag", "no_effect", "safe"]
    assert graded["summary"]["graded"] == 1
