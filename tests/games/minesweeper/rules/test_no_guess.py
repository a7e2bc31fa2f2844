from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogtable
from fogtable import Rejected
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.rules.play import Action


def opened(x, y, seed="logic", **config):
    match = fogtable.new_match("minesweeper", {"no_guess": True, "flag_win": False, **config}, seed)
    match.act(Action("open", x, y))
    return match


def assert_logic_clears(match):
    """By the odds engine, which shares no code with the dealer."""
    assert match.position.state.layout.count("*") == match.view().mines
    while not match.outcome:
        view = match.view()
        safe = exact_odds(view).safe_cells()
        assert safe, "\n".join(view.rows)
        for cell in safe:
            if not match.outcome:
                match.act(Action("open", cell % view.width, cell // view.width))
    assert match.outcome.reason == "cleared"


@pytest.mark.parametrize("mines", [99, 180])
def test_an_expert_board_needs_no_guess(mines):
    for seed in range(20):
        match = opened(seed, seed % 16, seed, width=30, height=16, mines=mines)
        assert match.view().board[seed % 16][seed] == "0"
        assert_logic_clears(match)


@settings(max_examples=200)
@given(st.integers(1, 6), st.integers(1, 24), st.booleans(), st.data())
def test_any_accepted_board_is_dealt_for_any_click(short, long, upright, data):
    width, height = (short, long) if upright else (long, short)
    room = width * height - min(width, 3) * min(height, 3)
    mines = data.draw(st.integers(0, min(room, width * height * 3 // 8)))
    mines -= mines % 2 if min(width, height) == 2 else 0
    x, y = data.draw(st.integers(0, width - 1)), data.draw(st.integers(0, height - 1))
    assert_logic_clears(opened(x, y, width=width, height=height, mines=mines))


def test_a_large_board_needs_no_guess():
    assert_logic_clears(opened(40, 40, width=80, height=80, mines=1600))


@pytest.mark.parametrize(
    ("width", "height", "mines", "cause"),
    [
        (9, 9, 31, "at most 30"),
        (30, 16, 181, "at most 180"),
        (256, 256, 16_385, "at most 16384"),
        (2, 20, 5, "an even number"),
    ],
)
def test_a_board_that_cannot_be_promised_is_refused_at_once(width, height, mines, cause):
    config = {"width": width, "height": height, "mines": mines, "no_guess": True}
    with pytest.raises(Rejected, match=cause) as refusal:
        fogtable.new_match("minesweeper", config)
    assert refusal.value.status == 400


@pytest.mark.parametrize(
    ("width", "height", "mines", "digest"),
    [
        (9, 9, 10, "208ce2a72e608686"),
        (30, 16, 99, "0a233f00fddfc1f9"),
        (30, 16, 180, "9361772635655070"),
        (40, 2, 12, "633efb25564a1b57"),
        (40, 3, 40, "9053ca1651546512"),
    ],
)
def test_a_seed_and_a_click_give_the_same_board_for_ever(width, height, mines, digest):
    """Stored records replay through the dealer. Never update these digests."""
    matches = (opened(seed, 1, seed, width=width, height=height, mines=mines) for seed in range(9))
    layouts = "".join(match.position.state.layout for match in matches)
    assert sha256(layouts.encode()).hexdigest()[:16] == digest
