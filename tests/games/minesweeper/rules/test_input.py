import pytest

from fogtable import Rejected, new_match


@pytest.mark.parametrize(
    ("config", "size"),
    [
        ({}, (9, 9, 10)),
        ({"preset": "Expert"}, (30, 16, 99)),
        ({"width": "5", "height": 4.0, "mines": 3}, (5, 4, 3)),
        ({"mines": 20}, (9, 9, 20)),
    ],
)
def test_a_config_is_read_as_meant(config, size):
    assert new_match("minesweeper", config).view()[:3] == size


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"width": 5, "height": 5, "mines": 17, "first_click": "opening"}, "at most 16"),
        ({"width": 3, "height": 3, "mines": 9}, "at most 8"),
        ({"width": 257}, "config.width"),
        ({"height": 0}, "config.height"),
        ({"mines": -1}, "config.mines"),
        ({"mines": True}, "config.mines must be a whole number"),
        ({"preset": "hard"}, "config.preset"),
        ({"preset": "expert", "mines": 5}, "not both"),
        ({"flagwin": False}, "config.flagwin is not a known field"),
        ({"flag_win": 1}, "true or false"),
        ([], "JSON object"),
    ],
)
def test_a_bad_config_names_its_cause(config, cause):
    with pytest.raises(Rejected, match=cause) as caught:
        new_match("minesweeper", config)
    assert caught.value.code == "invalid_request"


@pytest.mark.parametrize("x", [3, "3", " 3 ", 3.0])
def test_a_coordinate_is_read_as_meant(x):
    (event,) = new_match("minesweeper").act({"type": "Flag", "x": x, "y": "4"})
    assert event["changed_cells"] == [{"x": 3, "y": 4, "value": "F"}]


@pytest.mark.parametrize("x", [True, 3.5, "three", "", None, [3], "٣", float("nan")])
def test_anything_else_is_not_a_coordinate(x):
    with pytest.raises(Rejected, match="x must be a whole number"):
        new_match("minesweeper").act({"type": "open", "x": x, "y": 4})
