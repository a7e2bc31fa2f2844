import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogtable
from fogtable import Rejected
from fogtable.games.minesweeper.parsing.readings import read_position
from fogtable.games.minesweeper.rules.play import Action
from tests.games.minesweeper.odds.brute_force import position, positions

BOARD = position(2, "01F#", "012#", "0011")
TYPED = {
    "plain": "01F#\n012#\n0011",
    "spaced": "0 1 F #\n0 1 2 #\n0 0 1 1\n",
    "dots": "01F.\n012.\n0011\n",
    "question marks": "01f?\n012?\n0011\n",
    "Windows, indented": "\r\n  01F#  \r\n  012#\r\n  0011\r\n\r\n",
    "double spaced": "01F#\n\n012#\n\n0011\n",
    "commas": "0,1,F,#\n0,1,2,#\n0,0,1,1\n,,,\n",
    "tabs with axes": "\t0\t1\t2\t3\n0\t0\t1\tF\t#\n1\t0\t1\t2\t#\n2\t0\t0\t1\t1",
    "axes from 0": "  0 1 2 3\n0 0 1 F #\n1 0 1 2 #\n2 0 0 1 1",
    "axes from 1, with a corner": "0 1 2 3 4\n1 0 1 F #\n2 0 1 2 #\n3 0 0 1 1",
    "compact axes": "   0123\n0: 01F#\n1: 012#\n2: 0011",
    "only row labels": "1 0 1 F #\n2 0 1 2 #\n3 0 0 1 1",
    "only column labels": "A B C D\n0 1 F #\n0 1 2 #\n0 0 1 1",
    "as in chess": "3 0 1 F # 3\n2 0 1 2 # 2\n1 0 0 1 1 1\n  a b c d",
    "Markdown": "| |0|1|2|3|\n|-|:-:|-|-|-|\n|0|0|1|F|#|\n|1|0|1|2|#|\n|2|0|0|1|1|",
    "boxed": "┌────┐\n│01F#│\n│012#│\n│0011│\n└────┘",
    "boxed, with spaces for zeros": "+----+\n| 1F#|\n| 12#|\n|  11|\n+----+",
    "boxed and spaced": "|   1 F # |\n|   1 2 # |\n|     1 1 |",
    "boxed and padded": "| 01F# |\n| 012# |\n| 0011 |",
    "boxed numbers": "|  0  1  F -1 |\n|  0  1  2 -1 |\n|  0  0  1  1 |",
    "boxed with its axes": "|  a b c d|\n|1 0 1 F #|\n|2 0 1 2 #|\n|3 0 0 1 1|",
    "with blank rows": "0,1,F,#\n,,,\n0,1,2,#\n,,,\n0,0,1,1",
    "labelled, with an empty line": ",A,B,C,D\n1,0,1,F,#\n\n2,0,1,2,#\n3,0,0,1,1",
    "fenced, with a title": "# Puzzle 12\n```text\n01F#\n012#\n0011\n```\nWhat now?",
    "emoji": "0 1 🚩 ⬜\n0 1 2 ⬜\n0 0 1 1",
    "mineswepttd 0.2": "01F.\n012.\n0011\n1",
    "decimals": "0.0,1.0,F,#\n0.0,1.00,2.0,#\n0.0,0.0,1.0,1.0",
    "decimal commas": "0,0;1,0;F;#\n0,0;1,0;2,0;#\n0,0;0,0;1,0;1,0",
    "exponents": "0.00e+00 1.00e+00 F -1.00e+00\n0E+00 1E+00 2E+00 -1E+00\n0 0 1 1",
    "quoted": '"0","1","F","#"\n"0","1","2","#"\n"0","0","1","1"',
    "a sheet with margins": "Board,,,,,\n,,,,,\n,0,1,F,#,\n,0,1,2,#,\n,0,0,1,1,\n,,,,,",
    "a sheet with inset axes": ",,,,,\n,,A,B,C,D\n,1,,1,F,#\n,2,,1,2,#\n,3,,,1,1",
    "pandas": "     0    1    2    3\n0  0.0  1.0    F  NaN\n1  0.0  1.0  2.0  NaN\n2  0 0 1 1",
    "named axes": "y\\x c0 c1 c2 c3\nr0 0 1 F #\nr1 0 1 2 #\nr2 0 0 1 1",
    "Markdown, dressed": (
        "| y\\x | 0 | 1 | 2 | 3 |\n|---|---|---|---|---|\n| **0** | | 1 | `F` | \\# |\n"
        "| **1** | | 1 | 2 | \\# |\n| **2** | | | 1 | 1 |"
    ),
    "Markdown with dashes": "| |a|b|c|d|\n|-|-|-|-|-|\n|1|0|1|F|-|\n|2|0|1|2|-|\n|3|0|0|1|1|",
    "ruled": "Board\n----\n01F#\n012#\n0011\n----",
    "ruled, with axes": "2026-12-25, game 7\n----\n  0123\n01F.\n012.\n0011\n----\nAny ideas....",
    "gridded": "+-+-+-+-+\n|0|1|F|#|\n+-+-+-+-+\n|0|1|2|#|\n+-+-+-+-+\n|0|0|1|1|\n+-+-+-+-+",
    "cells in brackets": "A B C D\n[ ][1][F][?]\n[ ][1][2][?]\n[ ][ ][1][1]",
    "keycaps": "0️⃣1️⃣🚩⬜️\n0️⃣1️⃣2️⃣⬜️\n0️⃣0️⃣1️⃣1️⃣",
    "Discord": (
        ":zero::one::triangular_flag_on_post::blue_square:\n:zero::one::two::blue_square:\n"
        ":zero: :zero: :one: :one:"
    ),
    "full width": "０１Ｆ＃\n０１２＃\n００１１",  # noqa: RUF001
    "coloured": "0\x1b[34m1\x1b[0mF#\n012#\n0011",
    "printed row by row": "[0, 1, 'F', None],\n[0, 1, 2, None],\n[0, 0, 1, 1]",
    "JSMinesweeper": "4x3x2\n01MH\n012H\n0011\n",
}


def read(text, mines=None, symbols=""):
    return read_position(text, mines, symbols).view


@pytest.mark.parametrize("form", TYPED)
def test_a_board_is_read_however_it_is_typed(form):
    assert read(TYPED[form], 2) == BOARD


@pytest.mark.parametrize(
    "text",
    [
        "Mines: 2\n01F#\n012#\n0011",
        "01F#\n012#\n0011\n\n4x3, 2 mines",
        "Remaining mines: 1\nTotal mines: 2\n01F#\n012#\n0011",
        "Flags left: 1 Mines: 2 Time: 30\n01F#\n012#\n0011",
        "**Mines:** 2, remaining: 1\n01F#\n012#\n0011",
        "Mines,2.0,,\n0,1,F,#\n0,1,2,#\n0,0,1,1",
        "4x3/2\n01F#\n012#\n0011",
        "4 3 2\n01F#\n012#\n0011",
        "01F.\n012.\n0011\n\n4 3 2\nseed\n10 10 01 00 \n10 10 10 00 \n10 10 10 10 \n",
    ],
)
def test_the_text_may_give_the_mine_total(text):
    assert read(text) == BOARD
    with pytest.raises(Rejected, match="the mine total is 3"):
        read(text, 3)


@given(positions())
def test_our_own_text_reads_back(view):
    assert read(fogtable.new_match("minesweeper").game.text(view)) == view


@given(positions(), st.sampled_from(["", " "]))
def test_a_real_board_is_never_taken_for_labels(view, gap):
    assert read("\n".join(map(gap.join, view.rows)), view.mines) == view


def test_a_lost_board_is_read_as_it_stood_before_the_defeat():
    match = fogtable.new_match("minesweeper", {"preset": "expert"}, "lost")
    match.act(Action("open", 3, 3))
    before = match.view()
    y, x = divmod(match.position.state.layout.index("*"), 30)
    match.act(Action("open", x, y))
    assert read(match.text())[:4] == before[:4]
    assert read({"game": match.game.dump_view(match.view())})[:4] == before[:4]


def test_a_mine_that_is_shown_is_a_known_mine():
    assert read("1M.\n1..\nLose!", 2) == position(2, "1*#", "1##")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01#\n0#", "Line 2 has 2 cells, where other rows have 3"),
        ("1\n01#\n01#", "Line 1 has 1 cell.*mine total"),
        ("01#\n01#\nMoves: [[0, 0], [0, 1]]", "Line 3 has a list"),
        ("[[0, 0], [0, 1]]\n01#\n01#", "Line 1 has a list"),
        ("0,1,#,first note\n0,1,#,second note", "no notes beside it"),
        ("01#\n01#\nLater on:\n01#", 'Line 3 has "Later"'),
        ("0,1,\n,,\n0,1,\n,,\n0,1,", "Every other row is blank"),
        ("|  1# |\n| 11# |", "could be cells, or only padding"),
        ("|  1# |\n|  1# |", "A blank column at the edge could be cells"),
        ("|| :one: || || :bomb: ||\n|| :one: || || :one: ||", "spoilers"),
        ("1 ||`#`||\n1 1", "spoilers"),
        ("||1||||#||\n||1||||1||", "spoilers"),
        ("#1 1#\n#1 1#", 'Line 1 has "#1", which is not a cell'),
        ("0,,1,#\n0,0,1,#", r"a blank \(line 1\)"),
        ("01#\n09#", r'"9" \(line 2\)'),
        ("01#\n01#\n\n01#\n01#", "Line 4 is cut off"),
        ("0 1 2 3 4\n0 1 #\n0 1 #", "labels 5 columns"),
        ("001##\n001## <- here\n001##", 'Line 2 has "here"'),
        ("0 1 # #\n0 1 # #\n0 1 # # mine", 'Line 3 has "mine"'),
        ("inf,0,1,,\n0,1,2,,\n0,1,,,", 'Line 1 has "inf"'),
        ("0,1,oops,#\n0,1,#,#\n0,1,#,#", 'Line 1 has "oops"'),
        ("0 1 # # #\n0 1 # # #\nzero one # # #", 'Line 3 has "zero"'),
        ("Board: 00000\n00111\n001##", 'Line 1 has "Board"'),
        ("0,1,#\n0,1.5,#", 'Line 2 has "1.5"'),
        ("1,,\n,,\n1,,", "Line 2 could be cells, or only spacing"),
        (",,\n1,1,1\n#,#,#", "Line 1 could be cells, or only spacing"),
        (",1,#\n,1,#", "A blank column at the edge could be cells"),
        ("---\n111\n###", "Line 1 could be cells"),
        ("3x3x1\n01H\n01H", "3 wide and 2 high. Line 1 says 3x3"),
        ("||:one:||||:bomb:||\n:one::one:", "spoilers"),
        ("Nothing but words.\n-----", "no board"),
        ("#" * 257, "the limit is 256"),
    ],
)
def test_what_is_unclear_is_named(text, cause):
    with pytest.raises(Rejected, match=cause):
        read(text, 1)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("- - -\n1 1 -\n2 - -\n- - -", ["###", "11#", "2##", "###"]),
        ("----\n1111\n0000\n1111\n----", ["####", "1111", "0000", "1111", "####"]),
        ("# 1   1 #\n# 1   1 #", ["#101#", "#101#"]),
        ("#,1,,1,#\n#,1,,1,#\n,,,,", ["#101#", "#101#"]),
        ("1,2,\n,,\n1,,1", ["12#", "###", "1#1"]),
        ("1x2x1\n1x2x1\n", ["1#2#1", "1#2#1"]),
    ],
)
def test_cells_that_look_like_spacing_or_a_heading_are_kept(text, rows):
    mines = 4 if len(rows) == 5 else 2
    assert read(text, mines) == position(mines, *rows)


def test_an_empty_line_is_spacing_if_neither_side_of_it_is_a_board():
    assert read("1,1,0\n#,1,0\n\n1,2,1\n0,1,#", 2) == position(2, "110", "#10", "121", "01#")


def test_symbols_settle_a_blank_margin():
    assert read(",,\n1,1,1\n#,#,#", 1, "blank=0") == position(1, "000", "111", "###")


@pytest.mark.parametrize(
    "counter",
    [
        "1 mine left",
        "Remaining mines: 1",
        "Mines remaining: 1",
        "Mines: 1 (remaining)",
        "Remaining: 1 mine",
        "remaining_mines = 1",
        "1 mine is still hidden",
        "Unflagged mines: 1",
        "Found 1 mine",
        "Hidden mines: 1",
        "Mines: 1/2",
        "Mines: -1",
        "Mines:",
        "Mines: 1\nMines: 2",
    ],
)
def test_the_mine_total_is_never_guessed(counter):
    with pytest.raises(Rejected, match="--mines"):
        read(f"{counter}\n01#\n01#")


def test_a_flood_of_combining_marks_is_refused():
    with pytest.raises(Rejected, match="the limit is 256"):
        read("1" + "\u0301\u0316" * 100_000, 1)


@given(st.text("0123#.F ,|\n\n:xyabc=-²", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        view = read(text, 1)
    except Rejected:
        return
    assert len(view.cells) == view.width * view.height > 0
