import pytest

from fogtable import Outcome, Rejected, new_match
from fogtable.testing import check_game
from tests.playing import cells, mines_of


def board(*rows, **config):
    """A game with its mines where the picture has a *."""
    mines = [[x, y] for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "*"]
    size = {"width": len(rows[0]), "height": len(rows), "mines": len(mines)}
    match = new_match("minesweeper", {**size, **config})
    match.redeal({"mines": mines})
    return match


def play(match, *moves):
    for move in moves:
        name, x, y = move.split()
        match.act({"type": name, "x": x, "y": y})
    return match.view().rows


def refused(match, move):
    before = match.record()
    with pytest.raises(Rejected) as caught:
        play(match, move)
    assert (caught.value.code, match.record()) == ("invalid_move", before)
    return caught.value.reason


def test_a_zero_spreads_as_far_as_the_numbers():
    assert play(board("....", "..*.", "...."), "open 0 0") == ["01##", "01##", "01##"]


def test_a_flag_stays_and_blocks_the_spread():
    assert play(board("....*"), "flag 2 0", "open 0 0") == ["00F##"]


def test_opening_an_open_cell_changes_nothing_and_is_not_logged():
    match = board("....*")
    play(match, "flag 2 0", "open 0 0", "flag 2 0")
    assert (play(match, "open 1 0"), match.last_action_id) == (["00###"], 3)


def test_a_flagged_cell_cannot_be_opened_nor_an_open_one_flagged():
    match = board(".*..")
    play(match, "flag 3 0", "open 0 0")
    assert (refused(match, "open 3 0"), refused(match, "flag 0 0")) == ("cell_flagged", "cell_open")


def test_there_are_as_many_flags_as_mines_and_a_wrong_one_can_be_removed():
    match = board("*...")
    play(match, "flag 3 0")
    assert (match.view().flags_left, refused(match, "flag 2 0")) == (0, "no_flags_left")
    assert play(match, "flag 3 0", "flag 2 0") == ["##F#"]


def test_flagged_sets_instead_of_toggling():
    match = board("*...")
    for _ in range(2):
        match.act({"type": "flag", "x": 3, "y": 0, "flagged": True})
    assert (match.view().rows, match.last_action_id) == (["###F"], 1)


def test_a_chord_opens_the_other_neighbours():
    match = board("*...", "...*")
    assert play(match, "open 1 0", "flag 0 0", "chord 1 0") == ["F11#", "111#"]


def test_a_chord_needs_a_number_with_exactly_its_flags():
    match = board("*....*.")
    play(match, "open 2 0")
    assert refused(match, "chord 1 0") == "flag_count_mismatch"
    assert refused(match, "chord 2 0") == refused(match, "chord 6 0") == "not_a_number"


def test_a_chord_on_a_wrong_flag_loses_and_the_defeat_shows_everything():
    match = board("*...*", "....*")
    rows = play(match, "open 1 0", "flag 0 1", "flag 4 1", "chord 1 0")
    assert (rows, match.outcome.reason) == (["X102M", "!102F"], "mine")
    assert refused(match, "open 0 0") == "game_over"


def test_opening_every_safe_cell_wins():
    match = board("..*")
    assert (play(match, "open 0 0"), match.outcome) == (["01#"], Outcome(1, "cleared", (1,)))


@pytest.mark.parametrize(
    ("flag_win", "outcome"), [(True, Outcome(1, "flagged", (1,))), (False, None)]
)
def test_flagging_every_mine_wins_only_with_the_flag_win(flag_win, outcome):
    match = board(".*..", flag_win=flag_win)
    play(match, "open 0 0", "flag 1 0")
    assert match.outcome == outcome


def test_a_mine_opened_with_one_safe_cell_left_is_a_loss():
    match = board(".*.")
    assert (play(match, "open 0 0", "open 1 0"), match.outcome.winner) == (["1X#"], None)


def test_x_is_the_column_and_a_swap_is_pointed_out():
    match = new_match("minesweeper", {"width": 10, "height": 16, "mines": 60})
    with pytest.raises(Rejected, match=r"you meant \(x=1, y=11\)"):
        play(match, "open 11 1")
    assert play(match, "open 1 11")[11][1].isdigit()
    assert refused(match, "open -1 0") == refused(match, "flag 0 16") == "off_board"


def test_the_largest_board_opens_in_one_spread():
    match = new_match("minesweeper", {"width": 256, "height": 256, "mines": 1}, "wide")
    (event,) = match.act({"type": "open", "x": 0, "y": 0})
    assert (len(event["changed_cells"]), match.outcome.winner) == (256 * 256 - 1, 1)


@pytest.mark.parametrize(("first_click", "mines"), [("safe", 24), ("opening", 16)])
def test_the_first_click_is_protected_on_any_seed(first_click, mines):
    config = {"width": 5, "height": 5, "mines": mines, "first_click": first_click}
    for seed in range(100):
        x, y = seed % 5, seed // 5 % 5
        shown = play(new_match("minesweeper", config, seed), f"open {x} {y}")[y][x]
        assert shown == "0" if first_click == "opening" else shown.isdigit()


def test_a_seed_gives_nearly_the_same_board_whatever_the_first_click():
    config = {"preset": "expert"}
    one = mines_of(config, "same", {"x": 0, "y": 0})
    other = mines_of(config, "same", one[0])
    assert len(one) == len(other) == 99
    assert [mine for mine in one if mine not in other] == [one[0]]


def test_a_new_deal_must_fit_what_is_open():
    match = board(".*..")
    play(match, "open 0 0")
    with pytest.raises(Rejected, match="do not fit"):
        match.redeal({"mines": [[3, 0]]})


def test_resigning_shows_the_mines():
    match = board(".*..")
    match.resign()
    assert cells(match.view().board, "M") == [{"x": 1, "y": 0}]
    assert match.outcome == Outcome(None, "resigned", (1,))


@pytest.mark.parametrize("size", [(9, 9, 10), (4, 3, 2), (1, 9, 2), (9, 1, 2), (1, 1, 0)])
def test_it_keeps_the_game_protocol(size):
    check_game("minesweeper", dict(zip(["width", "height", "mines"], size, strict=True)), games=20)
