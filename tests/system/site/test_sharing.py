"""Handing a game on: as a link to one move, and as a file."""

import json

import pytest
from playwright.sync_api import expect

from tests.servers import eventually, run_command
from tests.system.site.looking import at_move, paint_at
from tests.system.site.playing import (
    accusation,
    flag,
    identity,
    lost_by_a_blunder,
    spy_act,
    spy_table,
)

MARKUP = "</script><img src=//example.invalid/x id=injected>'\"{{7*7}}"

PLAY_AND_COPY_AT_THE_NEXT_MOVE = """() => {
    new MutationObserver((_, observer) => {
        observer.disconnect();
        document.getElementById("link").click();
    }).observe(document.getElementById("now"), {childList: true});
    document.getElementById("play").click();
}"""


def test_a_link_opens_what_was_on_show(server, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    ada = server.player()
    url = server.url + (path := ada.create())

    def copied():
        return page.evaluate("navigator.clipboard.readText()")

    def copy():
        page.evaluate("navigator.clipboard.writeText('')")
        page.locator("#link").click()
        return eventually(copied)

    for x in range(8):
        flag(ada, path, x)
    page.goto(url)
    expect(page.locator("#moves li")).to_have_count(9)
    assert copy() == f"{url}#8"
    page.get_by_role("button", name="Pause").click()
    assert copy() == f"{url}#8"

    page.locator("#moves a[href='#3']").click()
    expect(page).to_have_url(f"{url}#3")
    page.evaluate(PLAY_AND_COPY_AT_THE_NEXT_MOVE)
    assert eventually(lambda: copied() != f"{url}#8") and copied() == f"{url}#4"

    ada.post(f"{path}/end")
    expect(page.locator("#result")).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator("#now")).to_contain_text("Ada resigned.")
    resignation = copy()
    page.goto(f"{url}#8")  # as links have always been written
    expect(page.locator("#now")).to_contain_text("Ada flagged (7, 0).")
    page.goto("about:blank")
    page.goto(resignation)
    expect(page.locator("#now")).to_contain_text("Ada resigned.")


@pytest.fixture
def offline(new_page):
    """A page with no network, which must ask for nothing but the file that it opens."""
    page, requests = new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert len({url for url in requests if not url.startswith("data:")}) == 1


def save(player, path, folder):
    file = folder / "new folder" / "replay.html"
    done = run_command("view", "-", "--out", file, input=player.get(f"{path}/record").text)
    assert (done.stdout, done.stderr) == (f"Open {file.as_uri()}\n", "")
    return file.as_uri()


def test_a_saved_minesweeper_game_has_its_review_and_odds(server, offline, tmp_path):
    page, ada = offline, server.player(MARKUP)
    path = lost_by_a_blunder(ada, MARKUP)
    fatal = ada.get(f"{path}/review").json()["moves"][4]

    page.goto(f"{save(ada, path, tmp_path)}#2")
    at_move(page, 2)
    page.get_by_role("button", name="Jump to the mistake").click()
    page.get_by_role("switch", name="Odds").click()

    expect(page.locator("#now .reason")).to_contain_text(fatal["explanation"])
    expect(page.locator(".legend")).to_contain_text("the chance of a mine")
    assert paint_at(page, fatal) == "likely"
    expect(page.locator("#now q")).to_have_text(MARKUP)
    expect(page.locator("#result")).to_have_text(f"{MARKUP} lost on a mine")
    expect(page.locator("#injected")).to_have_count(0)
    expect(page.locator("a[href]:not([href^='#'])")).to_have_count(0)


def test_a_saved_game_of_spy_alley_is_unmasked(server, offline, tmp_path):
    page, players = offline, (server.player("Ada"), server.player("Bob"))
    path, match = spy_table(players, "saved")
    spies = [identity(match, seat) for seat in (1, 2)]
    spy_act(players, path, match, accusation(2, spies[1]))

    page.goto(save(players[0], path, tmp_path))

    expect(page.locator(".identity")).to_have_text([spies[0].title(), f"Was {spies[1].title()}"])
    expect(page.locator("#accounts")).to_contain_text("when Ada made a right accusation")
    assert page.locator(".pawn use").first.evaluate("drawing => drawing.getBBox().width") > 0


def test_a_bad_record_is_refused_as_by_verify_and_nothing_is_written(server, tmp_path):
    ada = server.player()
    record = ada.get(f"{lost_by_a_blunder(ada)}/record").json()
    record["moves"][-1]["action"]["x"] += 1
    (file := tmp_path / "record.json").write_text(json.dumps(record))

    viewed = run_command("view", file, "--out", tmp_path / "replay.html")

    assert (viewed.returncode, viewed.stderr) == (1, run_command("verify", file).stderr)
    assert "Move 5" in viewed.stderr
    assert list(tmp_path.iterdir()) == [file]
