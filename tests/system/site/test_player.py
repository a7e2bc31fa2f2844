"""A player's page, without script."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from fogtable.service.ratings import interval
from fogtable.store.accounts import User
from fogtable.store.database import Statement
from fogtable.store.standings import Standing
from tests.servers import Server, eventually, patched
from tests.stored import SOLVER, played, saving, store_games, write_to
from tests.system.site.looking import at_move
from tests.system.site.playing import lost_by_a_blunder

LOST = [("random", deal) for deal in (0, 1, 2, 3, 4, 5, 6, 7, 10, 25)]
WON = [("safest", deal) for deal in range(10)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Ada lost ten games and then won ten, and Bob played the same games in the reverse order."""
    eager = patched("fogtable.service.node", REVIEW_SECONDS=0.1)
    with Server(tmp_path_factory.mktemp("site"), command=eager) as server:
        ada, bob = server.player("Ada"), server.player("Bob")
        games = list(enumerate(LOST + WON, 1))
        store_games(server, [played(ada, at, *game) for at, game in games])
        store_games(server, [played(bob, 99 - at, *game) for at, game in games])
        yield SimpleNamespace(server=server, ada=ada, bob=bob)
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def page(new_page):
    return new_page(java_script_enabled=False)


def visit(page, server, player):
    """Once the player's games are reviewed."""
    path = f"/users/{player.slug}"
    eventually(lambda: "waiting to be reviewed" not in server.http.get(path).text, seconds=120)
    page.goto(server.url + path)


def follow(page, link):
    with page.expect_navigation():
        link.click()


def texts(locator):
    return [" ".join(text.split()) for text in locator.all_inner_texts()]


def wins_from_the_left(card):
    """Whether each column of the plot is a win."""
    columns = card.locator(".results rect").all()
    columns.sort(key=lambda column: column.bounding_box()["x"])
    return [column.get_attribute("class") == "by-win" for column in columns]


def test_an_agent_that_improved_looks_unlike_one_that_got_worse(site, page):
    visit(page, site.server, site.bob)
    visit(page, site.server, site.ada)
    page.get_by_text("Put another player beside this one").click()
    page.get_by_role("searchbox").fill("bO")
    follow(page, page.get_by_role("button", name="Search"))
    follow(page, page.get_by_role("link", name="Bob", exact=True))
    board, hers, his = texts(page.locator("#unrated .boards tbody tr"))
    assert board == "Minesweeper · Beginner"
    assert hers.startswith("Ada 50.0% 10 of 20 games")
    assert his == hers.replace("Ada", "Bob")

    ada, bob = page.locator("#unrated .over-time").all()
    assert wins_from_the_left(ada) == wins_from_the_left(bob)[::-1] == [False] * 10 + [True] * 10
    expect(ada).to_contain_text("Won 0 of the earlier 10 games and 10 of the later 10, a rise")
    expect(bob).to_contain_text(re.compile(r"a fall .* blunder rate went from 0\.0% to [1-9]"))
    dots = [dot.bounding_box() for dot in ada.locator(".rates circle").all()]
    assert dots[0]["y"] < dots[-1]["y"]
    assert ada.bounding_box()["y"] == bob.bounding_box()["y"]
    assert texts(ada.locator(".causes h5")) == ["Blunders 7", "Risks taken 1", "Bad luck 2"]
    assert texts(ada.locator(".causes .by-blunder li")) == [
        "Opened a cell that was certainly a mine 4",
        "Guessed while a cell was certainly safe 3",
    ]
    assert texts(page.locator(".row .cause"))[:2] == ["Bad luck: had to guess, and chose well"] * 2

    follow(page, page.get_by_role("link", name="Won", exact=True))
    expect(page.locator(".beside summary")).to_have_text("Beside Bob")


def test_a_bot_is_offered_once_it_has_a_record_and_brings_its_baseline(site, page):
    none = Standing("beginner", SOLVER.slug)
    baseline = none._replace(games=1000, wins=961, graded=18_000)
    write_to(site.server, lambda store: store.standings.update(none, baseline))
    page.goto(f"{site.server.url}/users/{site.ada.slug}")
    page.locator(".beside summary").click()
    expect(page.get_by_role("link", name="safest bot")).to_have_count(0)
    follow(page, page.get_by_role("link", name="solver bot"))
    assert texts(page.locator("#rated tbody tr")) == [
        "Minesweeper · Beginner",
        "Ada – –",
        "solver bot 96.1% 961 of 1,000 games 0.0% 0 of 18,000 moves",
    ]


def test_the_mistakes_are_those_of_user_stats_and_lead_to_their_moves(site, page, new_page):
    server, eve = site.server, site.server.player("Eve")
    store_games(server, [played(eve, at, *game) for at, game in enumerate(LOST, 1)])
    latest = lost_by_a_blunder(eve)
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "user_stats"}}
    answer = eve.post("/mcp", json=call, headers={"Accept": "application/json, text/event-stream"})
    stats = answer.json()["result"]["structuredContent"]
    assert (stats["reviewed"], len(stats["mistakes"])) == (10, 3)

    visit(page, server, eve)
    shown = page.locator("#unrated .habits li").all()
    for habit, item in zip(stats["mistakes"], shown, strict=True):
        example = habit["latest"]
        expect(item).to_contain_text(re.compile(f"{habit['count']} times? in {habit['games']} g"))
        expect(item).to_contain_text(example["explanation"])
        address = f"/games/{example['public_id']}#{example['move']}"
        expect(item.get_by_role("link")).to_have_attribute("href", address)
    link = page.locator(".habits li", has_text="Flagged a cell").get_by_role("link")
    assert link.get_attribute("href") == f"{latest}#2"
    watching = new_page()
    watching.goto(server.url + link.get_attribute("href"))
    at_move(watching, 2)


def test_games_that_are_not_alike_are_kept_apart(site, page):
    server, eve = site.server, site.server.player("Eve")
    page.goto(f"{server.url}/users/{eve.slug}")
    expect(page.locator("#rated")).to_contain_text("No rated game yet")
    rated = eve.create(rated=True)
    eve.post(f"{eve.create('spy_alley')}/end")
    page.reload()
    expect(page.locator("#rated .empty")).to_have_text(
        "1 rated game is running, and none has finished yet."
    )
    expect(page.locator("#unrated")).to_contain_text("No unrated game has finished yet")

    eve.post(f"{rated}/end")
    for terms in ({}, {}, {"seed": 1}, {"config": {"flag_win": False}}):
        eve.post(f"{eve.create(**terms)}/end")
    eve.post(f"{eve.create('spy_alley', bots=['random'])}/end")
    visit(page, server, eve)
    assert texts(page.locator("#rated tbody")) == ["Minesweeper · Beginner 0.0% 0 of 1 game –"]
    assert texts(page.locator("#unrated tbody")) == [
        "Spy Alley · 2 players, against 1 random bot 0.0% 0 of 1 game –",
        "Minesweeper · Beginner · flag_win: false 0.0% 0 of 1 game –",
        "Minesweeper · Beginner · chosen seed 0.0% 0 of 1 game –",
        "Minesweeper · Beginner · flag_win: true 0.0% 0 of 2 games –",
    ]
    assert texts(page.locator("#unrated .causes li")) == ["Resigned 2"]
    follow(page, page.get_by_role("link", name="Spy Alley · 2 players, against"))
    assert texts(page.locator("#unrated .causes li")) == ["Resigned 1"]
    assert texts(page.locator(".row .cause")) == ["Resigned"]  # the others' headlines say so


def test_a_game_counts_before_its_review_and_the_page_says_that_it_waits(site, page):
    server, eve = site.server, site.server.player("Eve")
    games = [played(eve, 1, *WON[0]), played(eve, 2, *LOST[0])]
    hold = Statement("DELETE FROM unreviewed_games WHERE host = $1", (eve.slug,))
    write_to(server, lambda store: [*saving(store, games), hold])
    page.goto(f"{server.url}/users/{eve.slug}")
    expect(page.locator(".notice")).to_contain_text("2 games are waiting to be reviewed")
    assert texts(page.locator("tbody")) == ["Minesweeper · Beginner 50.0% 1 of 2 games –"]
    assert texts(page.locator(".causes h5, .row .cause")) == [
        *("Not reviewed yet 1", "Not reviewed yet")
    ]


def test_a_standing_leads_to_the_page_that_its_player_is_on(site, page):
    """Sixty players tie, so a rank does not tell the page, and sixty more have none."""
    users = [User(f"u_{number:016x}", f"Player {number}") for number in range(120)]

    def statements(store):
        for number, user in enumerate(users):
            none = Standing("expert", user.slug)
            standing = none._replace(games=9000 if number >= 60 else 9, wins=9000 * (number >= 60))
            yield store.accounts.add(user)
            yield from store.standings.update(none, standing._replace(score=interval(standing)[0]))

    write_to(site.server, statements)
    for number, query in ((70, ""), (69, "?cursor=50"), (0, "?cursor=100")):
        slug = users[number].slug
        page.goto(f"{site.server.url}/users/{slug}")
        follow(page, page.locator(".standing"))
        assert page.url == f"{site.server.url}/leaderboards/expert{query}#{slug}"
        expect(page.locator(".ranking :target")).to_contain_text(users[number].name)
