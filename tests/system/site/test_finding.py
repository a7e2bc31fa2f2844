"""Finding a game or a player among many, and telling players apart."""

import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from fogtable.store.database import SECOND
from tests.servers import Server
from tests.stored import SOLVER, resigned, store_games
from tests.system.site.playing import act

LONG_AGO = int(datetime(2025, 3, 9, 23, 30, tzinfo=UTC).timestamp()) * SECOND
LONG_NAME = "Grace Hopper’s very patient and very careful agent"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Ada has 45 old games, and the house 25 since. Her one win is closed, so it is not `won`."""
    with Server(tmp_path_factory.mktemp("site")) as server:
        names = ["Ada", "ADA", "solver", "آدا", LONG_NAME]
        ada, twin, visitor, arabic, grace = players = [server.player(name) for name in names]
        games = [resigned(ada, LONG_AGO + number) for number in range(45)]
        games += [resigned(SOLVER, LONG_AGO + 99 + number) for number in range(25)]
        store_games(server, games)
        win = ada.create(config={"width": 2, "height": 1, "mines": 1})
        act(ada, win, type="open", x=0, y=0)
        ada.post(f"{win}/end")
        spies = ada.create("spy_alley", config={"players": 6}, bots=["random"])
        for player in players[1:]:
            player.post(f"{spies}/join")
        for player in players:
            player.post(f"{spies}/end")
        for player in (ada, visitor, arabic):
            player.post(f"{player.create(rated=True)}/end")
        yield SimpleNamespace(
            url=server.url, ada=ada, twin=twin, visitor=visitor, grace=grace, win=win, spies=spies
        )
    assert "Traceback" not in server.log, server.log


def tagged(player):
    return f"{player.name} #{player.slug[2:6]}"


def row(page, path):
    return page.locator(f".row[href='{path}']")


def addresses(page):
    return re.findall('class="row game-row" href="(.*?)"', page.content())


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()


def test_a_name_leads_to_a_players_standing_and_their_one_win(site, page):
    page.goto(site.url)
    follow(page, "Players")
    page.get_by_role("searchbox").fill("dA")
    page.keyboard.press("Enter")
    expect(page.locator(".row")).to_have_count(2)
    row(page, f"/users/{site.ada.slug}").click()
    expect(page.locator(".standing")).to_contain_text("Unranked")
    follow(page, "Won")
    assert addresses(page) == [site.win]

    page.goto(f"{site.url}/users?name=nobody")
    expect(page.get_by_text("Nobody has such a name")).to_be_visible()


def test_search_takes_the_tags_and_ids_that_the_site_shows(site, page):
    def search(text):
        page.get_by_role("searchbox").fill(f" {text}  ")
        with page.expect_navigation():
            page.keyboard.press("Enter")

    page.goto(f"{site.url}/games")
    for text in (tagged(site.twin), site.twin.slug):
        search(text)
        expect(page.locator(".row")).to_have_attribute("href", f"/users/{site.twin.slug}")
    search(site.win.removeprefix("/games/"))
    assert page.url == site.url + site.win


def test_a_link_to_a_row_of_a_leaderboard_marks_it(site, page):
    page.goto(f"{site.url}/leaderboards/beginner#{site.ada.slug}")
    expect(page.locator("tr:target")).to_contain_text(tagged(site.ada))
    expect(page.locator("tr:target")).to_have_css("outline-style", "solid")


def test_filters_hold_through_older_and_newer_pages_without_script(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site.url}/games")
    expect(page.locator(".row", has_text="solver bot")).to_have_count(15)
    for link in ("Finished", "Hide bot games", "Minesweeper"):
        follow(page, link)
    pages = []
    for _ in range(2):
        pages.append(addresses(page))
        follow(page, "Older games")
    assert len({*pages[0], *pages[1], *addresses(page)}) == 45 + 4
    expect(page.get_by_role("link", name="Older games")).to_have_count(0)
    while pages:
        follow(page, "Newer games")
        assert addresses(page) == pages.pop()
    expect(page.get_by_role("link", name="Newer games")).to_have_count(0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"timezone_id": "Asia/Tokyo"}, "10 Mar 2025 08:30"),
        ({"java_script_enabled": False}, "9 Mar 2025 23:30 UTC"),
    ],
)
def test_on_a_phone_a_row_keeps_its_date_and_the_masthead_one_line(site, new_page, options, words):
    page = new_page(viewport={"width": 390, "height": 800}, **options)
    page.goto(f"{site.url}/games?player={site.ada.slug}")
    time = page.locator(".row time").last
    assert time.is_visible()
    assert " ".join(time.inner_text().split()) == words
    assert page.locator(".masthead").bounding_box()["height"] == 54


def test_a_finished_table_names_every_visitor_in_full(site, new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(f"{site.url}/games?kind=spy_alley")
    others = ", ".join([*map(tagged, (site.ada, site.twin, site.visitor)), "آدا", LONG_NAME])
    expect(row(page, site.spies)).to_contain_text("random bot won as the last spy left")
    expect(row(page, site.spies)).to_contain_text(f"against {others}")
    last = row(page, site.spies).locator("bdi").last.bounding_box()
    assert last["x"] + last["width"] <= 390


def test_namesakes_are_tagged_and_bots_marked_on_every_page(site, new_page):
    page = new_page(java_script_enabled=False)
    for path, players in {
        "/": [site.ada, site.twin, site.visitor],
        "/games": [site.ada, site.twin, site.visitor],
        "/users": [site.ada, site.twin, site.visitor],
        "/leaderboards": [site.ada, site.visitor],
        "/leaderboards/beginner": [site.ada, site.visitor],
        f"/users/{site.twin.slug}": [site.twin],
        site.spies: [site.ada, site.twin, site.visitor],
    }.items():
        page.goto(site.url + path)
        text = page.locator("main").text_content()
        assert [player.name for player in players if tagged(player) not in text] == [], path
        assert f"{LONG_NAME} #" not in text
        if not path.startswith("/leaderboards"):
            assert "random bot" in text, path
    page.goto(f"{site.url}/users/{SOLVER.slug}")
    expect(page.locator("h1")).to_have_text("solver bot")
    expect(page).to_have_title(re.compile(r"solver \(bot\)"))


def test_a_right_to_left_name_leaves_the_words_round_it_in_order(server, page):
    players = [server.player(name) for name in ("Host", "אבג", "דהו")]
    path = players[0].create("spy_alley", config={"players": 4})
    for player in players[1:]:
        player.post(f"{path}/join")
    page.goto(f"{server.url}/games?player={players[0].slug}")
    lefts = [name.bounding_box()["x"] for name in page.locator(".row bdi").all()]
    assert len(lefts) == 3
    assert lefts == sorted(lefts)


def test_twice_the_text_size_fits_a_phone(site, new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    spill = """() => [
        getComputedStyle(document.body).fontSize,
        Math.max(...[document.documentElement, ...document.querySelectorAll(".card")]
            .map(box => box.scrollWidth - box.clientWidth)),
    ]"""
    for path in (
        *("/", "/games", "/users", "/users/new", "/leaderboards", "/leaderboards/beginner"),
        *(f"/users/{site.ada.slug}", f"/users/{site.grace.slug}", site.spies),
    ):
        page.goto(site.url + path)
        assert page.evaluate(spill) == ["30px", 0], path


def test_each_leaderboard_has_its_own_heading_and_says_what_a_score_is(site, page):
    page.goto(site.url)
    expect(page.locator("#leaders .score")).to_have_text("0.0% score")
    expect(page.locator("#leaders + .note")).to_contain_text("low end of the 95% interval")
    follow(page, "Leaderboards")
    for name in ("Beginner", "Intermediate", "Expert"):
        follow(page, f"All of Minesweeper: {name}")
        expect(page.locator("h1")).to_have_text(f"Minesweeper: {name}")
        page.go_back()
