"""A finished game, move by move."""

import json
import re

import pytest
from playwright.sync_api import expect

from fogtable.core.record import verify
from tests.playing import flag_many
from tests.system.site.looking import PHONE, at_move, paint_at
from tests.system.site.playing import accusation, identity, lost_by_a_blunder, spy_act, spy_table


@pytest.fixture(scope="module")
def replay(server):
    ada = server.player()
    path = lost_by_a_blunder(ada)
    ada.post(f"{path}/end")
    return server.url + path


def test_keys_and_the_slider_scrub_through_it(replay, page):
    page.goto(replay)
    expect(page.locator("#report")).to_be_visible()
    at_move(page, 5)
    page.keyboard.press("Home")
    expect(page.locator("#cleared b")).to_have_text("0")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    at_move(page, 2)
    expect(page.locator("#flags-left b")).to_have_text("40")  # a mistake, as it was faced
    page.keyboard.press("b")
    expect(page.locator("#flags-left b")).to_have_text("39")
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    at_move(page, 4)
    expect(page.locator("#flags-left b")).to_have_text("40")

    page.get_by_role("slider").fill("2")
    at_move(page, 1)
    page.locator("#moves li", has_text="unflagged").click()
    at_move(page, 3)
    page.keyboard.press("Space")
    at_move(page, 5)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_every_move_has_a_link(replay, page):
    page.goto(f"{replay}#2")
    at_move(page, 2)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{replay}#3")
    page.goto(f"{replay}#999")
    at_move(page, 5)


def test_it_shows_the_verdicts_and_jumps_to_each_mistake(replay, page):
    page.goto(f"{replay}#1")
    page.get_by_role("button", name="Jump to the mistake").click()
    at_move(page, 5)
    for words in ("Known mine", "was a certain mine", "Surely not a mine."):
        expect(page.locator("#now")).to_contain_text(words)
    expect(page.locator("#now .reason")).to_contain_text("It was a blunder, and not bad luck.")
    expect(page.locator(".legend")).to_contain_text("The numbers that proved the mine")
    fatal = page.request.get(f"{replay}/review").json()["moves"][4]
    assert {paint_at(page, number) for number in fatal["mine_proof"]} == {"clue"}
    assert {paint_at(page, number) for number in fatal["proof"]} == {"open"}
    page.get_by_role("button", name="Mistake 1 of 2").click()
    expect(page.locator("#now")).to_contain_text("Wrong flag")
    expect(page.locator("#mistake")).to_have_text("Mistake 2 of 2")
    expect(page.locator("#accuracy")).to_contain_text("1 blunder in 2 graded moves")
    expect(page.locator("#graph .risk")).to_have_text(["Move 5: Known mine, 100%"])

    graph = page.locator("#graph")
    graph.click(position={"x": graph.bounding_box()["width"] * 0.7, "y": 50})
    at_move(page, 4)


def test_its_record_can_be_downloaded_and_verified(replay, page):
    page.goto(replay)
    with page.expect_download() as download:
        page.get_by_role("link", name="Record").click()
    assert verify(json.loads(download.value.path().read_text())).last_action_id == 5


def test_a_game_too_large_to_stream_whole_can_still_be_replayed(server, page):
    ada = server.player()
    path = ada.create(config={"width": 256, "height": 256, "mines": 9000})
    (flags,) = flag_many(110, 256)
    ada.post(f"{path}/batch", json={"actions": flags}).raise_for_status()
    ada.post(f"{path}/end")

    with page.expect_request("**/events?*") as stream:
        page.goto(f"{server.url}{path}#3")

    assert int(re.search(r"after=(\d+)", stream.value.url)[1]) > 3
    expect(page.locator("#now")).to_contain_text("Ada flagged (2, 0).")
    expect(page.locator("#flags-left b")).to_have_text("8997")
    expect(page.locator("#clock")).to_have_text(re.compile(r"Time played\d"))


def test_long_names_neither_squeeze_the_list_out_nor_move_a_phones_buttons(server, new_page):
    players = [server.player(f"{'A very long name, ' * 3}{seat}") for seat in (1, 2)]
    path, match = spy_table(players, "long names")
    spy_act(players, path, match, accusation(2, identity(match, 2)), comment="Surely. " * 20)
    page = new_page(viewport={"width": 1366, "height": 657})
    page.goto(server.url + path)
    expect(page.locator("#accounts")).to_be_visible()
    expect(page.locator("#now .reason")).to_be_attached()
    assert page.locator("#moves").bounding_box()["height"] > 80

    page.set_viewport_size(PHONE["viewport"])
    place = page.locator("#back").bounding_box()
    page.keyboard.press("Home")
    expect(page.locator("#place")).to_have_text("The start")
    expect(page.locator("#back")).to_be_in_viewport(ratio=1)
    assert page.locator("#back").bounding_box() == place


def test_a_table_that_never_began_has_a_page(server, page):
    ada = server.player()
    path = ada.create("spy_alley", config={"players": 3})
    ada.post(f"{path}/end")
    page.goto(server.url + path)
    expect(page.locator("#result")).to_have_text("Everyone left the table")
    expect(page.locator("#moves")).to_contain_text("The table closed")
    expect(page.locator(".pawn")).to_have_count(0)
