import re
import shlex

import pytest

from fogtable import Rejected
from fogtable.games.minesweeper.parsing.readings import read_position
from tests.games.minesweeper.odds.brute_force import position


@pytest.mark.parametrize(
    ("empty", "covered"), ["□■", "■□", "⬜⬛", ".#", ".X", ".*", "_H", "-?", "·x", "BE", "🟩🟦"]
)
def test_the_board_decides_which_mark_is_which(empty, covered):
    text = "001##\n012##\n01###".translate(str.maketrans("0#", empty + covered))
    reading = read_position(text, 3)
    assert reading.view == position(3, "001##", "012##", "01###")
    assert reading.inferred == {empty: "0"} | ({} if covered == "#" else {covered: "#"})


@pytest.mark.parametrize(
    ("text", "mines", "rows"),
    [
        ("01.\n01.", 1, ["01#", "01#"]),
        ("01*.\n01..", 2, ["01*#", "01##"]),
        (".1F", 1, ["#1F"]),
        ("#1X#\n####", 1, ["#1##", "####"]),
        ("#1XM\n#!##", 2, ["#1##", "#F##"]),
    ],
)
def test_a_usual_board_that_fits_is_read_the_usual_way(text, mines, rows):
    assert read_position(text, mines).view == position(mines, *rows)


@pytest.mark.parametrize(
    ("text", "mines", "meant"),
    [
        ("□□□\n111\n■■■", 1, [["###", "111", "000"], ["000", "111", "###"]]),
        ("#1X#\n####", 2, [["#1*#", "####"], ["#1##", "####"]]),
        ("01#\n01?", 1, [["01#", "01#"]]),
        ("01#\n01.", 1, [["01#", "01#"]]),
        ("01$\n01#", 1, [["01#", "01#"]]),
    ],
)
def test_a_question_gives_the_lines_that_settle_it(text, mines, meant):
    with pytest.raises(Rejected) as asked:
        read_position(text, mines)
    options = re.findall("`--symbols (.*?)`", asked.value.message)
    views = [read_position(text, mines, *shlex.split(option)).view for option in options]
    assert views == [position(mines, *rows) for rows in meant]


def test_a_clash_says_how_the_marks_were_read():
    with pytest.raises(Rejected, match=r'the 3 at .* with "🟦" as covered'):
        read_position("3🟦\n1🟦", 1)


@pytest.mark.parametrize("symbols", ["-2=F 9=* null=#", {-2: "F", 9: "*", None: "#"}])
def test_symbols_may_give_any_mark_a_meaning(symbols):
    view = read_position([[-2, 2, 9], [None, None, None]], 2, symbols).view
    assert view == position(2, "F2*", "###")


@pytest.mark.parametrize("symbols", ["■", "■=covered", "=#", "■=# ■=0"])
def test_bad_symbols_are_refused(symbols):
    with pytest.raises(Rejected, match="--symbols"):
        read_position("1#", 1, symbols)
