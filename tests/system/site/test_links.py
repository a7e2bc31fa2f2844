"""A link opens the same step on every page of a game, whatever else the server has logged."""

from contextlib import closing

import apsw
from playwright.sync_api import expect

from fogtable.site.replay import replay_html
from fogtable.store.database import SECOND, now
from tests.playing import spy_table, take_turn
from tests.servers import Server, eventually, patched, run_command
from tests.system.site.looking import at_move
from tests.system.site.playing import flag


def restart_a_minute_later(server, player, path):
    version = player.game(path)["version"]
    server.kill()
    with closing(apsw.Connection(server.db)) as database:
        database.execute("UPDATE heartbeat SET beat_at = ? - 60 * ?", (now(), SECOND))
    server.start()
    eventually(lambda: player.game(path)["version"] > version)


def go_to(page, end):
    """At the worst moment: the page is just about to write the address of the step on show."""
    page.evaluate("end => { location.hash = end; history.replaceState(null, '', '#') }", end)


def test_links_reach_their_moves_in_the_part_that_is_not_streamed(tmp_path, page):
    three_frames = patched("fogtable.server.pages.watch", STREAM_BYTES=150_000)
    with Server(tmp_path, command=three_frames) as server:
        ada = server.player()
        path = ada.create(config={"width": 100, "height": 100, "mines": 1500})
        for x in range(9):
            flag(ada, path, x)
            if x == 2:
                restart_a_minute_later(server, ada, path)
        url = server.url + path

        page.goto(f"{url}#9")
        at_move(page, 9)
        flag(ada, path, 9)
        expect(page.locator("#moves a[href]")).to_have_text(["7", "8", "9", "10"])
        expect(page.get_by_role("button", name="Back to live")).to_be_visible()
        assert (page.text_content("#place"), page.url) == ("Move 9", f"{url}#9")

        page.goto("about:blank")
        page.goto(f"{url}#2")
        at_move(page, 2)
        for move in (4, 1, 3, 6):
            go_to(page, f"#{move}")
            expect(page.locator("#now")).to_contain_text(f"Ada flagged ({move - 1}, 0).")
            expect(page.locator("#link")).to_have_attribute("data-copy", f"{url}#{move}")
        go_to(page, "#v5")
        expect(page.locator("#now")).to_contain_text("The server was away")

        ada.post(f"{path}/end")
        file = tmp_path / "saved.html"
        run_command("view", path.removeprefix("/games/"), "--db", server.db, "--out", file)
        page.goto(f"{file.as_uri()}#v5")  # a step that the file lacks, with the board of move 3
    at_move(page, 3)
    go_to(page, "#v13")
    expect(page.locator("#now")).to_contain_text("Ada resigned.")


def test_forfeits_have_the_same_links_on_the_server_and_in_a_file(server, page, tmp_path):
    path, players = spy_table(server, 3, seed="links")
    for leaver in players[2], players[1]:
        take_turn(path, players)
        take_turn(path, players)
        leaver.post(f"{path}/end")
    file = tmp_path / "saved.html"
    file.write_text(replay_html(server.http.get(f"{path}/record").json()), "utf-8")

    # Versions 2 and 3 are the seats that were taken.
    for url in server.url + path, file.as_uri():
        page.goto(f"{url}#v6")
        expect(page.locator("#now")).to_contain_text("Spy 3 resigned.")
        expect(page.locator("#link")).to_have_attribute("data-copy", f"{url}#v6")
        expect(page.locator("#accounts [data-seat='3'] header a")).to_have_attribute("href", "#v6")
        page.get_by_role("link", name="See the win").click()
        expect(page.locator("#now")).to_contain_text("Spy 2 resigned.")
        expect(page.locator("#link")).to_have_attribute("data-copy", f"{url}#v9")
