"""Nothing that a browser receives during a game holds one of its secrets."""

import re

from playwright.sync_api import expect

from fogtable.core.record import verify
from tests.servers import Server
from tests.system.site.looking import hurry_to
from tests.system.site.playing import act, spy_act, spy_table
from tests.system.site.tap import Tap


def visit_everything(page, tap, path, player):
    """Ends on the game's page."""
    for other in ("/games", f"/users/{player.slug}", "/"):
        page.goto(tap.url + other)
        expect(page.locator(f"a[href='{path}']")).to_be_visible()
    page.wait_for_event("requestfinished", lambda request: "/site/overview" in request.url)
    page.goto(tap.url + path)
    expect(page.locator("#moves")).to_contain_text("The game began.")


def ask_for_more(page, tap, path):
    """What a curious visitor finds by reading the page's script."""
    for route in ("/secrets", "/heading", "/frames/1", "/frames/2", "/frames/3"):
        page.request.get(f"{tap.url}/site{path}{route}")
    for route in ("/odds", "/review", "/record"):
        page.request.get(f"{tap.url}{path}{route}")


def finish(page, tap, path, player):
    """Gives what was received before the end, what in all, and the record."""
    ask_for_more(page, tap, path)
    during = tap.received
    player.post(f"{path}/end")
    expect(page.get_by_role("link", name="Record")).to_be_visible()
    ask_for_more(page, tap, path)
    return during, tap.received, player.get(f"{path}/record").json()


def test_no_mine_seed_or_odds_of_a_rated_game(tmp_path, page):
    with Server(tmp_path) as server, Tap(server) as tap:
        ada = server.player()
        path = ada.create(config={"preset": "expert"}, rated=True)
        act(ada, path, type="open", x=4, y=4)
        visit_everything(page, tap, path, ada)
        page.keyboard.press("o")
        during, in_all, record = finish(page, tap, path, ada)
        page.close()

    for secret in (record["seed"], ',"M"', '"probabilities"'):
        assert secret in in_all
        assert secret not in during
    state = verify(record).position.state
    for secret in (state.seed, state.layout[:60], ada.token):
        assert secret not in in_all


def test_no_identity_card_comment_or_seed_of_spy_alley(tmp_path, page):
    with Server(tmp_path) as server, Tap(server) as tap:
        players = server.player("Ada"), server.player("Bob")
        path, match = spy_table(players, "a seed that nobody may see")
        for _ in range(10):
            spy_act(players, path, match, comment="My plan is secret.")
        page.clock.install()
        visit_everything(page, tap, path, players[0])
        for _ in range(50):
            spy_act(players, path, match, comment="My plan is secret.")
        hurry_to(page, 60)
        expect(page.locator("#moves a[href='#60']")).to_be_attached()
        during, in_all, record = finish(page, tap, path, players[0])
        expect(page.locator("#moves q")).to_have_count(60)
        page.close()

    assert "drew a move card" in during
    for secret in (
        record["seed"],
        '"spy_identity"',
        '"move_cards"',
        r'"move_card_drawn",[^}]*"card"',
        "My plan is secret",
    ):
        assert re.search(secret, in_all)
        assert not re.search(secret, during)
    assert not re.search(r"drew move card \d|_pile\":", during)
    assert not any(player.token in in_all for player in players)
