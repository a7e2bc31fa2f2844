import re

import pytest

from fogtable import Chance, analyze, new_match


@pytest.mark.parametrize(("width", "height"), [(9, 9), (30, 16), (3, 120), (120, 3)])
def test_every_cell_stands_under_its_x_and_after_its_y(width, height):
    match = new_match("minesweeper", {"width": width, "height": height, "mines": 9}, "axes")
    match.act({"type": "flag", "x": 2, "y": 1})
    match.act({"type": "open", "x": 0, "y": 2})
    header, *rows = (line for line in match.text().splitlines() if re.match("[xy]=", line))
    columns = {int(label[0]): label.end() - 1 for label in re.finditer(r"\d+", header)}
    assert [row.split()[0] for row in rows] == [f"y={y}" for y in range(height)]
    assert [[row[columns[x]] for x in range(width)] for row in rows] == match.view().board


def test_a_wide_board_has_a_bar_before_every_fifth_column_and_still_reads_as_a_board():
    match = new_match("minesweeper", {"preset": "expert"}, "bars")
    match.act({"type": "open", "x": 9, "y": 5})
    header, *rows = (line for line in match.text().splitlines() if re.match("[xy]=", line))
    assert re.findall(r"\| ?(\d+)", header) == ["5", "10", "15", "20", "25"]
    assert {len(part.split()) for row in rows for part in row[4:].split("|")} == {5}
    assert analyze(match.text()) == analyze(match.text().replace("|", " "))
    assert "|" not in new_match("minesweeper").text()


def test_the_text_says_what_the_last_move_did():
    match = new_match("minesweeper")
    match.act({"type": "flag", "x": 2, "y": 1})
    assert "flag (x=2, y=1), which is now flagged" in match.text()
    assert "Flags left: 9" in match.text()


def test_the_text_does_not_grow_with_the_game():
    match, chance = new_match("minesweeper", {"preset": "expert"}), Chance("long")
    at_first = len(match.text())
    for _ in range(190):
        match.act({"type": "flag", "x": chance.below(9), "y": chance.below(9)})
    assert len(match.text()) < at_first + 80
