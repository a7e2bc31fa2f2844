"""Each defect of mineswepttd, and what happens here instead."""

import pytest

from fogtable.server.stateless.mines import lay_mines
from tests.system.stateless.front_end import DEMO

SAFE_IN_DEMO = ["reveal/0/0", "reveal/1/2", "reveal/2/2", *(f"reveal/{x}/3" for x in range(4))]


def true_rows(width, height, mines, seed):
    """The whole board, counted the slow way."""
    laid = {divmod(cell, width) for cell in lay_mines(width * height, mines, seed)}

    def symbol(y, x):
        near = sum(abs(y - row) <= 1 and abs(x - column) <= 1 for row, column in laid)
        return "." if (y, x) in laid else str(near)

    return ["".join(symbol(y, x) for x in range(width)) for y in range(height)]


def clear(front, width, height, mines):
    """Reveals every safe cell, checking that each one that shows is right."""
    truth = true_rows(width, height, mines, "a")
    state, shown = f"{width} {height} {mines} a", "." * width * height
    for cell, symbol in enumerate("".join(truth)):
        if shown[cell] != symbol:
            turn = front.play(state, f"reveal/{cell % width}/{cell // width}")
            state, shown = turn.state, "".join(turn.rows)
    assert turn[:2] == (truth, ["Win!"])


@pytest.mark.parametrize("board", [(30, 16, 99), (9, 8, 10), (4, 12, 5)])
def test_a_board_that_is_not_square_has_true_numbers(front, board):
    clear(front, *board)


@pytest.mark.parametrize("board", [(1, 5, 1), (5, 1, 1), (1, 1, 0)])
def test_a_single_row_or_column_plays_normally(front, board):
    clear(front, *board)


def test_a_flag_can_be_removed_when_all_are_down(front, front_0_2):
    for each in (front, front_0_2):
        assert each.play(DEMO, "flag/0/0", "flag/1/0", "flag/0/0").rows[0] == ".F.."


def test_the_flag_count_is_true(front_0_2):
    assert front_0_2.play(DEMO, "flag/0/0", "flag/1/0").notes == ["2"]
    assert front_0_2.play(DEMO, "flag/0/0", "flag/0/0").notes == ["0"]
    assert front_0_2.play(DEMO, "reveal/0/0", "flag/0/0").notes == ["0"]


def test_flagging_every_cell_does_not_win(front):
    everywhere = [f"flag/{x}/{y}" for y in range(4) for x in range(4)]
    assert front.play(DEMO, *everywhere)[:2] == (["FFFF"] * 4, [""])


def test_revealing_every_safe_cell_wins(front):
    assert front.play(DEMO, *SAFE_IN_DEMO[:-1]).notes == [""]
    assert front.play(DEMO, *SAFE_IN_DEMO).notes == ["Win!"]


def test_no_move_undoes_the_end(front):
    lost = front.play(DEMO, "reveal/0/2")
    assert front.play(lost.state, "reveal/0/0", "flag/3/2") == lost
    won = front.play(DEMO, "flag/0/2", "flag/3/2")
    assert front.play(won.state, "flag/0/2", "flag/0/0") == won
    cleared = front.play(DEMO, *SAFE_IN_DEMO)
    assert front.play(cleared.state, "reveal/0/2") == cleared


def test_a_won_game_can_still_be_tidied_up(front):
    by_flags = front.play(DEMO, "flag/0/2", "flag/3/2", *SAFE_IN_DEMO)
    assert by_flags == front.play(DEMO, *SAFE_IN_DEMO, "flag/0/2", "flag/3/2")
    assert by_flags[:2] == (["0000", "1111", "F11F", "1111"], ["Win!"])


def test_a_lone_mine_does_not_spread(front):
    assert front.play(DEMO, "reveal/0/2")[:2] == (["....", "....", "M...", "...."], ["Lose!"])


def test_a_mine_that_is_revealed_and_flagged_loses(front):
    turn = front.play("1 1 1 a 11", "flag/0/0")
    assert turn == (["M"], ["Lose!"], "1 1 1\na\n11 \n")


@pytest.mark.parametrize("path", ["/reveal/4/0", "/flag/4/0"])
def test_a_column_past_the_edge_does_not_wrap(front, path):
    assert front.post(path, DEMO).status == 400


@pytest.mark.parametrize("path", ["/reveal/0/4", "/flag/3/4", "/flag/0/" + "9" * 5000], ids=len)
def test_a_cell_past_the_last_is_refused_in_any_position(front, path):
    for moves in (["flag/0/0", "flag/1/0"], ["reveal/0/2"]):
        assert front.post(path, front.play(DEMO, *moves).state).status == 400


def test_a_seed_with_a_space_plays(front):
    fresh = front.get("/new/3/3/2?seed=two+words").text
    assert front.play(fresh, "flag/0/0", "flag/0/0").state == fresh


def test_more_mines_than_cells_is_refused(front):
    assert front.get("/new/2/2/5").status == front.post("/flag/0/0", "2 2 5 a").status == 400
    assert front.play("2 2 4 a", "reveal/0/0").notes == ["Lose!"]


def test_a_board_with_no_cells_is_refused(front):
    assert front.get("/new/0/3/0").status == front.get("/new/3/0/0").status == 400


@pytest.mark.parametrize("body", [b"", b"four 4 2 a", b"1 1 1 a 00 00", b"1 1 1 \xff"])
def test_a_broken_body_is_refused(front, body):
    assert front.post("/reveal/0/0", body).status == 400


def test_a_byte_order_mark_is_dropped(front):
    for body in ("\ufeff" + DEMO, DEMO.encode("utf-16")):  # as Notepad and PowerShell save it
        assert front.post("/reveal/0/0", body).text == "0000\n1111\n....\n....\n"


def test_a_cell_that_is_not_a_pair_is_refused(front):
    reply = front.post("/reveal/0/0", "2 1 1 a 00 02")
    assert reply.status == 400 and '"02"' in reply.text


def test_a_state_over_eight_kilobytes_plays(front):
    fresh = front.get("/new/60/60/500").text
    assert len(fresh) > 8192
    assert front.play(fresh, "flag/59/59").rows[59].endswith(".F")


def test_a_huge_open_area_spreads(front):
    assert front.play("120 120 1 a", "reveal/0/0").rows == true_rows(120, 120, 1, "a")


def test_the_board_has_a_size_limit(front):
    assert front.get("/new/500/500/1").status == 200
    assert front.get("/new/250001/1/1").status == 400
    assert front.post("/reveal/0/0", "99999999 99999999 1 a").status == 400


def test_a_browsers_preflight_succeeds(front):
    asking = {"Origin": "http://localhost:3000", "Access-Control-Request-Method": "POST"}
    assert front.send("OPTIONS", "/reveal/0/0", headers=asking)[:2] == (204, "")
