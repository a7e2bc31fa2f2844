import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogtable
from fogtable import Rejected
from fogtable.games.minesweeper.parsing.position import read_json_position, read_typed_position
from fogtable.games.minesweeper.rules.actions import Action
from tests.games.minesweeper.odds.brute_force import position, positions

BOARD = position(3, "01F#", "012#", "0001")
TYPED = {
    "plain": "01F#\n012#\n0001",
    "spaced": "0 1 F #\n0 1 2 #\n0 0 0 1\n",
    "dots": "01F.\n012.\n0001\n",
    "question marks": "01f?\n012?\n0001\n",
    "Windows, indented": "\r\n  01F#  \r\n  012#\r\n  0001\r\n\r\n",
    "double spaced": "01F#\n\n012#\n\n0001\n",
    "commas": "0,1,F,#\n0,1,2,#\n0,0,0,1\n,,,\n",
    "tabs with axes": "\t0\t1\t2\t3\n0\t0\t1\tF\t#\n1\t0\t1\t2\t#\n2\t0\t0\t0\t1",
    "axes from 0": "  0 1 2 3\n0 0 1 F #\n1 0 1 2 #\n2 0 0 0 1",
    "axes from 1, with a corner": "0 1 2 3 4\n1 0 1 F #\n2 0 1 2 #\n3 0 0 0 1",
    "compact axes": "   0123\n0: 01F#\n1: 012#\n2: 0001",
    "only row labels": "1 0 1 F #\n2 0 1 2 #\n3 0 0 0 1",
    "only column labels": "A B C D\n0 1 F #\n0 1 2 #\n0 0 0 1",
    "as in chess": "3 0 1 F # 3\n2 0 1 2 # 2\n1 0 0 0 1 1\n  a b c d",
    "Markdown": "| |0|1|2|3|\n|-|:-:|-|-|-|\n|0|0|1|F|#|\n|1|0|1|2|#|\n|2|0|0|0|1|",
    "boxed": "┌────┐\n│01F#│\n│012#│\n│0001│\n└────┘",
    "fenced, with a title": "# Puzzle 12\n```text\n01F#\n012#\n0001\n```\nWhat now?",
    "emoji": "0 1 🚩 ⬜\n0 1 2 ⬜\n0 0 0 1",
    "mineswepttd 0.2": "01F.\n012.\n0001\n1",
}


@pytest.mark.parametrize("form", TYPED)
def test_a_board_is_read_however_it_is_typed(form):
    assert read_typed_position(TYPED[form], 3) == BOARD


@pytest.mark.parametrize(
    "text",
    [
        "Mines: 3\n01F#\n012#\n0001",
        "01F#\n012#\n0001\n\n4x3, 3 mines",
        "4 3 3\n01F#\n012#\n0001",
        "01F.\n012.\n0001\n\n4 3 3\nseed\n10 10 01 00 \n10 10 10 00 \n10 10 10 10 \n",
    ],
)
def test_the_text_may_give_the_mine_total(text):
    assert read_typed_position(text) == BOARD
    assert read_typed_position(text, 2).mines == 2


@given(positions())
def test_our_own_text_reads_back(view):
    assert read_typed_position(fogtable.new_match("minesweeper").game.text(view)) == view


@given(positions(), st.sampled_from(["", " "]))
def test_a_real_board_is_never_taken_for_labels(view, gap):
    assert read_typed_position("\n".join(map(gap.join, view.rows)), view.mines) == view


def test_a_lost_board_is_read_as_it_stood_before_the_defeat():
    match = fogtable.new_match("minesweeper", {"preset": "expert"}, "lost")
    match.act(Action("open", 3, 3))
    before = match.view()
    y, x = divmod(match.position.state.layout.index("*"), 30)
    match.act(Action("open", x, y))
    assert read_typed_position(match.text())[:4] == before[:4]
    assert read_json_position({"game": match.game.dump_view(match.view())})[:4] == before[:4]


def test_a_mine_that_is_shown_is_a_known_mine():
    assert read_typed_position("1M.\n1..\nLose!", 2) == position(2, "1*#", "1##")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".1#\n.1#", "a dot could be covered or empty"),
        ("01#\n0#", "Line 2 has 2 cells, but line 1 has 3"),
        ("#1 1#\n#1 1#", "Line 1 has a blank"),
        ("#,,1\n#,,1", "Line 1 has a blank"),
        ("01#\n09#", 'Line 2 has "9"'),
        ("01#\n01#\n\n01#\n01#", "Line 4 is cut off"),
        ("0 1 2 3 4\n0 1 #\n0 1 #", "labels 5 columns"),
        ("Nothing but words.", "no board"),
        ("#" * 257, "the limit is 256"),
    ],
)
def test_what_is_unclear_is_named(text, cause):
    with pytest.raises(Rejected, match=cause):
        read_typed_position(text, 1)


def test_the_mine_total_is_never_guessed():
    with pytest.raises(Rejected, match="--mines"):
        read_typed_position("01#\n01#\n3 mines left")


@given(st.text("0123#.F ,|\n\n:xyabc=-²", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        view = read_typed_position(text, 1)
    except Rejected:
        return
    assert len(view.cells) == view.width * view.height > 0


@pytest.mark.parametrize(
    "data",
    [
        {"width": 4, "height": "3", "mines": 3, "rows": BOARD.rows},
        {"mines": 3, "rows": ["0 1 F .", "0 1 2 .", "0 0 0 1"]},
        {"mines": 3, "board": [[0, 1, "F", "#"], [0, 1, 2, "#"], [0, 0, 0, 1]]},
    ],
)
def test_a_position_is_read_from_json(data):
    assert read_json_position(data) == BOARD


def test_a_stated_size_must_match_the_rows():
    with pytest.raises(Rejected, match="4 wide and 3 high"):
        read_json_position({"width": 3, "height": 4, "mines": 3, "rows": BOARD.rows})
