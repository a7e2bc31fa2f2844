import json

import numpy as np
import pytest

from fogtable import Rejected
from fogtable.games.minesweeper.parsing.readings import read_position
from tests.games.minesweeper.odds.brute_force import position

BOARD = position(3, "001##", "012##", "01###")
NUMBERS = [[-1 if cell == "#" else int(cell) for cell in row] for row in BOARD.rows]
DOCUMENTS = {
    "rows": json.dumps({"width": 5, "height": "3", "mines": 3, "rows": BOARD.rows}),
    "spaced rows": json.dumps(["0 0 1 . .", "0 1 2 . .", "0 1 . . ."]),
    "padded rows": json.dumps([" 001## ", " 012## ", " 01### "]),
    "blank strings": json.dumps([[cell.strip("0") for cell in row] for row in BOARD.board]),
    "numbers": json.dumps(NUMBERS, indent=2),
    "fenced": f"Here it is:\n```json\n{json.dumps({'board': BOARD.board})}\n```\nWhat now?",
    "a count of rows": json.dumps({"board": BOARD.board, "rows": 3, "cols": 5}),
    "a Python dict": repr({"mines": 3, "rows": BOARD.rows}),
    "Python source": "board = [\n    '001##',  # the top\n    '012##',\n    '01###',\n]",
    "tuples": repr([tuple(row) for row in NUMBERS]),
    "an array": str(np.array(NUMBERS)),
    "an array's repr": repr(np.array(NUMBERS, np.int8)),
    "an array of strings": str(np.array(BOARD.board)),
    "an array of floats": str(np.where(np.array(NUMBERS) < 0, np.nan, NUMBERS)),
    "a wrapped array": np.array2string(np.array(NUMBERS), max_line_width=12),
}


@pytest.mark.parametrize("form", DOCUMENTS)
def test_a_board_is_read_from_data(form):
    assert read_position(DOCUMENTS[form], 3).view == BOARD


def test_the_words_round_the_data_may_give_the_total():
    assert read_position(f"mines = 3\nboard = {NUMBERS}").view == BOARD


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps({"width": 3, "height": 5, "rows": BOARD.rows}), "5 wide and 3 high"),
        (json.dumps({"board": BOARD.board, "rows": 5}), "5 wide and 3 high"),
        (json.dumps(NUMBERS)[:-20], "not valid JSON"),
        (f"{NUMBERS}\n{NUMBERS}", "not valid JSON"),
        (np.array2string(np.zeros((9, 9), int), threshold=9), "not valid JSON"),
        ("[[0, true], [0, 1]]", 'Row y=0 has "True"'),
        ("[[0, 1], [0]]", "Row y=1 has 1 cell"),
        ('["  1##", " 12##", " 1###"]', "blank=0"),
        ("[[0, 1], 0]", "Row y=1 must be"),
        ('{"moves": []}', "fogtable review"),
        ('{"rows": []}', "no board"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_unclear_is_named(text, cause):
    with pytest.raises(Rejected, match=cause):
        read_position(text, 3)
