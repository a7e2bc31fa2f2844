"""The lobby when it is busy, and invitations."""

from playwright.sync_api import expect

from fogtable.store.database import SECOND, now
from tests.servers import Server, patched
from tests.stored import SOLVER, begun, resigned, store_games


def test_a_thinking_visitor_keeps_a_board_and_one_who_has_gone_does_not(tmp_path, page):
    brisk = patched("fogtable.server.pages.lobby", _LINGER=0)
    with Server(tmp_path, command=brisk) as server:
        ada = server.player()
        games = [begun(ada, now() - 300 * SECOND), *(begun(SOLVER, now()) for _ in range(7))]
        games += [begun(ada, now(), "spy_alley") for _ in range(5)]
        games += [begun(ada, now() - 660 * SECOND) for _ in range(6)]
        path = store_games(server, games)[0]
        page.goto(server.url)
        expect(page.locator(".board").first).to_have_attribute("href", path)
        expect(page.locator(".board strong")).to_have_text(["Ada", *["solver bot"] * 5])
        expect(page.get_by_role("link", name="1 more open table")).to_be_visible()
        expect(page.get_by_role("link", name="8 more live games")).to_be_visible()

        # When the game ends and loses its board, the keyboard's place goes with it to the results.
        page.locator(".board").first.focus()
        ada.post(f"{path}/end")
        expect(page.locator(f"#results [href='{path}']")).to_be_focused()
        page.get_by_role("link", name="7 more live games").click()
        expect(page.locator(".row")).to_have_count(13)
        page.close()


def test_the_game_that_ended_last_leads_the_results_whatever_tables_were_left(tmp_path, page):
    with Server(tmp_path) as server:
        ada, start = server.player(), now() - 3 * 86_400 * SECOND
        games = [resigned(ada, start, after=2 * 86_400 * SECOND)]
        games += [resigned(ada, start + SECOND - number) for number in range(21)]
        games += [resigned(ada, now(), "spy_alley") for _ in range(20)]
        paths = store_games(server, games)

        def listed(rows):
            return page.locator(rows).evaluate_all("rows => rows.map(row => row.pathname)")

        page.goto(server.url)
        assert listed("#results .row") == paths[:8]
        expect(page.get_by_text("No game has finished yet")).to_be_hidden()
        ended = page.locator("#results time").first.get_attribute("datetime")
        page.goto(server.url + page.get_by_role("link", name="All results").get_attribute("href"))
        assert listed(".row") == paths[:20]
        expect(page.locator(".row time").first).to_have_attribute("datetime", ended)
        page.get_by_role("link", name="Older games").click()
        expect(page.locator(".row")).to_have_count(2)
        page.close()

        by_creation = server.http.get("/games?status=finished&limit=100").json()["games"]
        assert (len(by_creation), f"/games/{by_creation[-1]['public_id']}") == (42, paths[0])


def test_an_invitation_says_where_and_how_quickly_to_play(server, new_page):
    ada = server.player()
    path = ada.create("spy_alley", config={"players": 3}, turn_seconds=90)
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(server.url + path)
    server.player("Joiner").post(f"{path}/join")
    expect(page.locator("#result")).to_have_text("Waiting for 1 player")
    button = page.locator("#heading [data-copy]")
    button.click()
    expect(button).to_have_text("Copied")
    invitation = page.evaluate("navigator.clipboard.readText()")
    game = ada.game(path)
    assert f"{game['public_id']} on the server {server.url} " in invitation
    assert f"by {game['deadline'][11:16]} UTC" in invitation
    assert "1 minute and 30 seconds for each move" in invitation
