"""A game as it is played."""

import re

from playwright.sync_api import expect

from fogtable.service.feed import QUIET_SECONDS
from tests.nginx import nginx
from tests.servers import Server, eventually
from tests.system.site.looking import at_move, hurry_to, play_out
from tests.system.site.playing import accusation, act, flag, identity, spy_act, spy_table
from tests.system.site.tap import Tap

SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def pixels(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator("#stage canvas").evaluate("canvas => canvas.toDataURL()")


def watch(page, server, path):
    """Opens the page, and marks it so that a reload would show."""
    page.goto(server.url + path)
    expect(page.locator("#now header")).to_be_visible()
    page.evaluate("window.neverReloaded = true")


def test_a_move_made_over_the_api_appears_without_a_reload(server, page):
    ada = server.player()
    path = ada.create()
    watch(page, server, path)
    expect(page.locator("#flags-left")).to_have_text("10 of 10 flags left")
    expect(page.locator("#clock b")).to_contain_text("29:")
    before = pixels(page)

    flag(ada, path, 4, comment="A hunch.")

    expect(page.locator("#flags-left")).to_have_text("9 of 10 flags left")
    expect(page.locator("#now")).to_contain_text("Ada flagged (4, 0).")
    expect(page.locator("#moves [aria-current] q")).to_have_text("A hunch.")
    assert pixels(page) != before
    assert page.evaluate("window.neverReloaded")


def test_the_page_survives_a_restart_and_misses_nothing(tmp_path, page, errors):
    with Server(tmp_path) as server:
        ada = server.player()
        path = ada.create()
        flag(ada, path, 0)
        watch(page, server, path)
        expect(page.locator("#moves")).to_contain_text("(0, 0)")

        server.kill()
        expect(page.locator("#connection")).to_have_text("Reconnecting…")
        # Then a proxy answers for the server, at which an EventSource would give up for good.
        page.route("**/events?*", lambda route: route.fulfill(status=502))
        page.wait_for_event("response", lambda response: response.status == 502)
        server.start()
        flag(ada, path, 1)
        flag(ada, path, 2)
        page.unroute_all(behavior="wait")

        expect(page.locator("#moves")).to_contain_text("(2, 0)")
        flag(ada, path, 3)
        expect(page.locator("#moves li div")).to_have_text(
            ["The game began.", *(f"Ada flagged ({x}, 0)." for x in range(4))]
        )
        expect(page.locator("#connection")).to_be_empty()
        assert page.evaluate("window.neverReloaded")
        page.close()
    # Chromium itself reports each connection that failed.
    errors[:] = [error for error in errors if not error.startswith("Failed to load resource")]


def test_a_stream_reaches_the_page_through_nginx_on_postgres(postgres_server, tmp_path, page):
    ada = postgres_server.player()
    path = ada.create()
    with nginx(tmp_path, postgres_server) as url:
        page.goto(url + path)
        expect(page.locator("#moves")).to_contain_text("The game began.")
        for x in range(3):  # each alone, which a proxy that buffers would hold back
            flag(ada, path, x)
            at_move(page, x + 1)
        ada.post(f"{path}/end")
        expect(page.locator("#result")).to_have_text("Ada lost by resigning")
        expect(page.locator("#now")).to_contain_text("Ada resigned.")
        expect(page.locator("#moves .sign")).to_have_count(3)
        page.close()


def test_after_a_silent_cut_the_page_stops_saying_live_and_then_recovers(server, page):
    ada = server.player()
    path = ada.create()
    badge = page.locator("#heading .badge")
    page.clock.install()
    with Tap(server) as tap:
        page.goto(tap.url + path)
        expect(page.locator("#moves")).to_contain_text("The game began.")

        tap.cut()
        flag(ada, path, 0)
        page.clock.fast_forward(8_000)
        assert badge.inner_text() == "No signal"
        expect(page.locator("#connection")).to_have_text("Reconnecting…")

        page.clock.fast_forward(QUIET_SECONDS * 3_000)
        at_move(page, 1)
        expect(badge).to_have_text("Live")
        expect(page.locator("#connection")).to_be_empty()
        page.close()


def test_each_move_of_a_full_batch_is_shown_within_twelve_seconds(server, new_page):
    page, ada = new_page(reduced_motion="reduce"), server.player()
    path = ada.create()
    page.clock.install()
    watch(page, server, path)
    flags = [{"type": "flag", "x": 0, "y": 0}] * 200

    def batch():
        return ada.post(f"{path}/batch", json={"actions": flags}).json()["game"]["version"]

    places, clocks = play_out(page, batch, seconds=12)

    assert places == [f"Move {number}" for number in range(1, 201)]
    assert any(re.fullmatch(r"Catching up\d+ moves to go", each) for each in clocks)
    assert clocks[-1].startswith("Time left for this move")
    expect(page.locator("#moves li")).to_have_count(201)


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_later(server, page):
    ada = server.player()
    path = ada.create()
    watch(page, server, path)
    expect(page.locator("#moves")).to_contain_text("The game began.")

    with page.expect_event("requestfailed", lambda request: "/events" in request.url):
        page.evaluate(SET_HIDDEN, True)
    flag(ada, path, 5)
    with page.expect_request("**/events?after=1"):
        page.evaluate(SET_HIDDEN, False)

    expect(page.locator("#now")).to_contain_text("(5, 0)")


def test_one_can_look_back_while_play_goes_on(server, page):
    ada = server.player()
    path = ada.create()
    flag(ada, path, 0)
    watch(page, server, path)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#now")).to_contain_text("The start")

    flag(ada, path, 1)

    expect(page.locator("#moves")).to_contain_text("(1, 0)")
    expect(page.locator("#flags-left b")).to_have_text("10")
    page.get_by_role("button", name="Back to live").click()
    expect(page.locator("#flags-left b")).to_have_text("8")


def test_a_rated_game_shows_its_odds_only_once_it_is_over(server, page):
    ada = server.player()
    path = ada.create(config={"preset": "expert"}, rated=True)
    act(ada, path, type="open", x=4, y=4)
    watch(page, server, path)
    odds = page.get_by_role("switch", name="Odds")
    expect(odds).to_be_disabled()

    ada.post(f"{path}/end")

    expect(page.locator("#result")).to_have_text("Ada lost by resigning")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#now")).to_contain_text("Ada opened (4, 4).")
    before = pixels(page)
    odds.click()
    expect(page.locator(".legend")).to_contain_text("the chance of a mine")
    assert pixels(page) != before


def test_a_table_fills_pawns_move_and_the_spies_are_unmasked(server, page):
    ada, bob = players = server.player("Ada"), server.player("Bob")
    path = ada.create("spy_alley", config={"players": 2})
    watch(page, server, path)
    expect(page.locator("#result")).to_have_text("Waiting for 1 player")
    bob.post(f"{path}/join")
    expect(page.locator("#heading .badge")).to_have_text("Live")
    expect(page.locator(".pawn")).to_have_count(2)

    path, match = spy_table(players, "live")
    page.clock.install()
    watch(page, server, path)
    for _ in range(6):
        spy_act(players, path, match)
    hurry_to(page, 6)
    for spy in match.view(None).players:
        pawn = page.locator(f".pawn.seat-{spy.seat}")
        expect(pawn).to_have_attribute("data-space", str(spy.location))
        expect(page.locator(f".scorecard.seat-{spy.seat} .money")).to_have_text(f"${spy.money}")
    expect(page.locator(".identity")).to_have_text(["Masked", "Masked"])

    nations = [identity(match, 1).title(), f"Was {identity(match, 2).title()}"]
    while accusation(2, "french") not in match.legal_actions():
        spy_act(players, path, match)
    spy_act(players, path, match, accusation(2, identity(match, 2)))
    hurry_to(page, match.last_action_id)
    expect(page.locator("#result")).to_have_text("Ada won as the last spy left")
    expect(page.locator(".identity")).to_have_text(nations)


def test_the_lobby_follows_its_games_without_a_stream(tmp_path, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    with Server(tmp_path) as server:
        page.goto(server.url)
        expect(page.get_by_text("Nobody is playing right now")).to_be_visible()

        ada = server.player()
        path = ada.create(seed="lobby")
        ada.create("spy_alley", config={"players": 3})
        board = page.locator(f".board[href='{path}']")
        expect(board).to_contain_text("About to begin")
        expect(page.get_by_text("Nobody is playing right now")).to_be_hidden()
        expect(page.locator("#tables")).to_contain_text("2 free")
        board.focus()
        drawing = board.locator("canvas")
        before = drawing.evaluate("canvas => canvas.toDataURL()")

        act(ada, path, type="open", x=4, y=4)
        expect(board).to_contain_text("Move 1")
        eventually(lambda: drawing.evaluate("canvas => canvas.toDataURL()") != before)
        expect(board).to_be_focused()

        ada.post(f"{path}/end")
        expect(page.locator("#results")).to_contain_text("Ada lost by resigning")
        page.close()
    assert not [url for url in requests if "/events" in url]
