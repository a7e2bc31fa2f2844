"""What a saved replay holds. tests/system/site opens such files in a browser."""

import base64
import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogtable
from fogtable import Chance, Rejected
from fogtable.site import replay
from fogtable.site.replay import patches, replay_html


def patched(old, patch):
    if isinstance(patch, list):
        return patch[0]
    if isinstance(old, list):
        return [patched(v, patch[str(i)]) if str(i) in patch else v for i, v in enumerate(old)]
    return {key: patched(v, patch[key]) if key in patch else v for key, v in old.items()}


def unpatched(changes):
    document = None
    return [document := patched(document, patch) for patch in changes]


def contents(page):
    packed = json.loads(re.search("data-setup='(.*?)'", page)[1])
    saved = json.loads(gzip.decompress(base64.b64decode(packed)))
    return {**saved, "frames": unpatched(saved["frames"])}


def played(kind, config, seed, bot):
    """A whole match, and what a spectator saw at each move."""
    match = fogtable.new_match(kind, config, seed)
    seats = range(1, match.game.seats(match.position.config) + 1)
    players = {seat: match.game.bots[bot](Chance(str(seat))) for seat in seats}
    views = [match.view(None)]
    while not match.outcome:
        match.act(players[match.to_move](match.view()))
        views.append(match.view(None))
    return match, views


DOCUMENTS = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from("ab"),
    lambda parts: st.lists(parts, max_size=2) | st.dictionaries(st.sampled_from("0x"), parts),
    max_leaves=6,
)


@given(st.lists(DOCUMENTS, max_size=4))
def test_patches_give_the_documents_back(documents):
    assert unpatched(patches(documents)) == documents


def test_a_won_expert_game_is_small_and_has_every_board_and_its_odds():
    match, views = played("minesweeper", {"preset": "expert"}, "2", "safest")
    assert match.outcome.winner

    page = replay_html(match.record())

    assert len(page.encode()) < 2_000_000
    saved = contents(page)
    assert [frame["game"]["board"] for frame in saved["frames"]] == [view.board for view in views]
    assert saved["odds"] == {str(n): match.game.odds(view) for n, view in enumerate(views, 1)}
    assert saved["review"] == match.review()


def test_where_not_all_odds_fit_those_that_a_guess_faced_are_kept(monkeypatch):
    match, views = played("minesweeper", {"preset": "expert"}, "2", "safest")
    guesses = [n for n, move in enumerate(match.review()["moves"], 1) if move["risk"]]
    monkeypatch.setattr(replay, "ODDS_BYTES", 100_000)
    kept = set(map(int, contents(replay_html(match.record()))["odds"]))
    assert guesses and set(guesses) < kept
    assert len(kept) < len(views) / 4


def test_its_frames_are_a_spectators_so_that_the_players_can_be_masked():
    match, views = played("spy_alley", {"players": 3}, "masks", "bluffer")
    record = {**match.record(), "seats": [{"seat": 2, "name": "Ada"}]}
    frames = contents(replay_html(record))["frames"]
    boards = [match.game.dump_view(view)["game_board"] for view in views]
    assert [frame["game"]["game_board"] for frame in frames] == boards
    story = " ".join(sentence for frame in frames for sentence in frame["story"])
    assert {"Player 1", "Ada", "Player 3"} == set(re.findall(r"(Ada|\w+ \d) landed", story))
    assert "drew a move card" in story
    assert "drew move card" not in story


def test_a_new_deal_is_no_step_and_any_halt_is_told():
    match = fogtable.new_match("minesweeper", {"width": 5, "height": 1, "mines": 1}, "dealt")
    match.redeal({"mines": [[2, 0]]})
    match.act({"type": "open", "x": 1, "y": 0})
    match.halt("a reason of our own")
    assert [frame["story"] for frame in contents(replay_html(match.record()))["frames"]] == [
        ["The game began."],
        ["The player opened (1, 0)."],
        ["The game was stopped, and nobody won."],
    ]


@pytest.mark.parametrize(
    ("seats", "words"),
    [
        ("Ada", "record.seats must"),
        ([{"seat": 1}], "record.seats.0.name is missing"),
        ([{"seat": 1, "name": "A" * 501}], "record.seats.0.name"),
        ([{"seat": 1, "name": "\ud800"}], "record.seats.0.name"),
        ([{"seat": 2, "name": "Ada"}], "each seat from 1 to 1 once"),
        ([{"seat": 1, "name": "Ada"}] * 2, "each seat from 1 to 1 once"),
    ],
)
def test_seats_that_make_no_sense_are_refused(seats, words):
    match = fogtable.new_match("minesweeper")
    match.resign()
    with pytest.raises(Rejected, match=words):
        replay_html({**match.record(), "seats": seats})


def test_a_version_that_no_link_can_name_is_refused():
    match = fogtable.new_match("minesweeper")
    match.resign()
    record = match.record()
    record["moves"][0]["version"] = "<b>"
    with pytest.raises(Rejected, match=r"record\.moves\.0\.version"):
        replay_html(record)


def test_a_game_with_too_many_frames_for_its_size_is_refused(monkeypatch):
    match = fogtable.new_match("minesweeper", {"width": 256, "height": 256, "mines": 1}, "long")
    monkeypatch.setattr(replay, "FRAME_BYTES", 2**22)
    for _ in range(17):
        match.act({"type": "flag", "x": 0, "y": 0})
    match.halt()
    with pytest.raises(Rejected, match=r"18 moves.*may have 15"):
        replay_html(match.record())
