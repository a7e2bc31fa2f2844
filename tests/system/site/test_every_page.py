"""What holds on all pages, with the most awkward names and comments."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.example import EXAMPLE
from tests.servers import Server
from tests.system.site.playing import (
    accusation,
    act,
    identity,
    lost_by_a_blunder,
    spy_act,
    spy_table,
)

NAME = """<img src=x id=injected>"'{{7*7}}""" + "W" * 32
COMMENT = "</q></script><b id=injected>" + "W" * 400


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server, and for each page's path something that shows once it has been drawn."""
    with Server(tmp_path_factory.mktemp("site")) as server:
        players = [server.player(NAME) for _ in range(6)]
        host = players[0]
        rated = host.create(config={"preset": "beginner"}, rated=True)
        host.post(f"{rated}/end")
        live = host.create(config={"preset": "expert"})
        act(host, live, type="open", x=4, y=4, comment=COMMENT)
        spies, match = spy_table(players[:2], "pages")
        spy_act(players, spies, match, accusation(2, identity(match, 2)), comment=COMMENT)
        yield (
            server,
            {
                live: "#moves q",
                lost_by_a_blunder(host, COMMENT): "#graph .risk",
                spies: "#moves q",
                spy_table(players, "six")[0]: ".scorecard",
                host.create("spy_alley", config={"players": 6}): ".scorecard",
                "/": ".board .pawn",
                "/games": ".row",
                f"/users/{host.slug}": ".standing",
                "/leaderboards/beginner": ".ranking",
            },
        )
    assert "Traceback" not in server.log, server.log


@pytest.mark.parametrize(("width", "scheme"), [(320, "dark"), (390, "light"), (1280, "dark")])
def test_names_and_comments_stay_text_and_nothing_overflows(site, new_page, width, scheme):
    server, pages = site
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def overflow():
        return page.evaluate("document.documentElement.scrollWidth - innerWidth")

    for path, drawn in pages.items():
        page.goto(server.url + path)
        expect(page.locator(drawn).first).to_be_visible()
        expect(page.locator("main")).to_contain_text(NAME)
        if drawn == "#moves q":
            expect(page.locator(drawn)).to_have_text(COMMENT)
        assert page.locator("#injected").count() == 0, path
        assert overflow() <= 0, path
    for path in ("/users/new", "/leaderboards/spy-alley"):
        page.goto(server.url + path)
        assert overflow() <= 0, path
    assert all(url.startswith(f"{server.url}/") for url in requests)


def test_a_games_page_fits_a_phone_at_twice_the_text_size(site, new_page):
    server, pages = site
    page = new_page(viewport={"width": 390, "height": 800})
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    for path, drawn in pages.items():
        if path.startswith("/games/"):
            page.goto(server.url + path)
            expect(page.locator(drawn).first).to_be_visible()
            page.locator("#guide summary").click()
            sizes = (
                "[getComputedStyle(document.body).fontSize, watch.scrollWidth - watch.clientWidth]"
            )
            assert page.evaluate(sizes) == ["30px", 0], path


def test_the_policy_stops_inline_script(server, page, errors):
    page.goto(server.url)
    with page.expect_console_message(lambda line: "Content Security Policy" in line.text):
        page.evaluate("""() => {
            const script = document.createElement("script");
            script.textContent = "window.ran = true";
            document.body.append(script);
        }""")
    assert page.evaluate("window.ran") is None
    errors.pop()


def test_without_script_a_game_shows_as_text(site, new_page):
    server, pages = site
    page = new_page(java_script_enabled=False)
    page.goto(server.url + next(iter(pages)))
    assert "# # #" in " ".join(page.locator("#stage pre").inner_text().split())


def test_a_plug_in_without_a_picture_shows_its_turn_and_the_facts_of_its_view(tmp_path, page):
    metadata = tmp_path / "site" / "liars_dice-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: liars-dice\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[fogtable.games]\nliars_dice = liars_dice:LiarsDice"
    )
    shutil.copy(EXAMPLE / "liars_dice.py", metadata.parent)

    with Server(tmp_path, env={"PYTHONPATH": metadata.parent}) as server:
        ada, bob = server.player("Ada"), server.player("Bob")
        path = ada.create("liars_dice")
        bob.post(f"{path}/join")
        page.goto(server.url)
        page.locator(".board", has_text="Ada, Bob").click()
        expect(page.locator("#stage .turn-line")).to_have_text("1Ada to move")
        expect(page.locator("#guide")).to_contain_text("at least count of the six show face.")

        act(ada, path, type="bid", count=2, face=3)
        expect(page.locator("#now")).to_contain_text("Ada Bid: count 2, face 3.")
        expect(page.locator("#stage dt")).to_have_text(["dice", "bid", "count", "face"])
        expect(page.locator("#stage .fact")).to_have_text(["2", "3"])
        assert not set("{}[]`") & set(page.locator("main").inner_text())

        act(bob, path, type="challenge")
        expect(page.locator("#result")).to_contain_text("won by challenge")
        expect(page.locator("#stage .several .fact")).to_have_count(6)
        page.keyboard.press("ArrowLeft")
        page.get_by_text("As an agent would read it").click()
        expect(page.locator("#details pre")).to_contain_text("Dice you can see: [].")
        page.close()
