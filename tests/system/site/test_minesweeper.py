"""Minesweeper's mistakes, its large boards and its phone layout."""

import pytest
from playwright.sync_api import expect

import fogtable
from fogtable.games.minesweeper.odds import exact_odds
from tests.playing import cells, mines_of
from tests.system.site.looking import PHONE, at_move, in_view, on_show, paint_at
from tests.system.site.playing import act

COMMENT = "Nothing here looks certain, so I will take a cell with room round it. " * 5


class Game:
    """A hosted game after its first move, and the same in memory, where the odds can be had."""

    def __init__(self, player, seed, first, **config):
        config = {**config, "first_click": "opening"}
        self.player, self.path = player, player.create(config=config, seed=seed)
        self.match = fogtable.new_match("minesweeper", config, seed)
        self.mines = mines_of(config, seed, first)
        self.play("open", first)

    def play(self, kind, cell, **more):
        self.match.act({"type": kind, **cell})
        act(self.player, self.path, type=kind, **cell, **more)

    def covered(self, wanted):
        """The covered cells whose risk passes a test."""
        view = self.match.view()
        risks = exact_odds(view).probabilities()
        return [
            at for at in cells(view.board, "#") if wanted(risks[at["y"] * view.width + at["x"]])
        ]

    def grade(self, move):
        return self.player.get(f"{self.path}/review").json()["moves"][move - 1]


def touches(cell, other):
    return max(abs(cell["x"] - other["x"]), abs(cell["y"] - other["y"])) == 1


def test_a_mistake_is_drawn_as_the_player_faced_it(server, page):
    game = Game(server.player(), "replay", {"x": 8, "y": 8}, preset="intermediate")
    safe, one = next(
        (cell, one)
        for cell in game.covered(lambda risk: risk == 0)
        for one in cells(game.match.view().board, "1")
        if touches(cell, one)
    )
    mine = next(cell for cell in game.mines if touches(cell, one))
    game.play("flag", safe)
    game.play("chord", one)
    could_have = game.grade(3)["safe_cell"]

    page.goto(f"{server.url}{game.path}#3")
    expect(page.locator(".legend")).to_contain_text(f"The chord, at ({one['x']}, {one['y']})")
    assert [paint_at(page, cell) for cell in (mine, one)] == ["covered", "open"]
    assert paint_at(page, could_have, 0.5, 0.5) == "covered"
    with page.expect_request("**/odds?version=3"):  # the fourth is after the chord
        page.keyboard.press("o")
    expect(page.locator(".legend")).to_contain_text("the chance of a mine")
    assert paint_at(page, safe, 0.5, 0.72) == "covered"

    page.get_by_role("button", name="Before").dblclick()
    page.get_by_role("button", name="Before").click()
    assert paint_at(page, mine) != "blast"
    page.get_by_role("button", name="After").click()
    assert paint_at(page, mine) == "blast"
    expect(page.locator(".legend")).not_to_contain_text("Certainly safe")


def test_a_large_board_pans_and_keeps_what_matters_in_view(server, page):
    game = Game(server.player(), "large", {"x": 80, "y": 70}, width=100, height=100, mines=1200)
    far = next(cell for cell in cells(game.match.view().board, "#")[505:] if cell not in game.mines)
    game.play("open", far)
    game.player.post(f"{game.path}/end")
    grade = game.grade(2)

    page.goto(f"{server.url}{game.path}#1")
    at_move(page, 1)
    columns, rows = on_show(page)
    assert (80 in columns, 70 in rows, len(columns) < 50) == (True, True, True)
    page.locator("#stage canvas").hover()
    page.mouse.down()
    page.mouse.move(600, 200)
    page.mouse.up()
    dragged = on_show(page)
    assert (dragged[0].start < columns.start, dragged[1].start > rows.start) == (True, True)

    page.get_by_role("button", name="Jump to the mistake").click()
    at_move(page, 2)
    assert in_view(page, grade["safe_cell"], *grade["proof"])
    page.get_by_role("button", name="The move, at").click()
    assert in_view(page, far)

    game = Game(game.player, "large", {"x": 80, "y": 70}, width=100, height=100, mines=1200)
    game.player.post(f"{game.path}/end")
    page.goto(server.url + game.path)
    expect(page.locator("#now")).to_contain_text("Ada resigned.")
    assert in_view(page, {"x": 80, "y": 70})


@pytest.fixture(scope="module")
def reckless(server):
    """An expert game with a needless guess at move 2, lost by a reckless one."""
    game = Game(server.player(), "3", {"x": 15, "y": 8}, preset="expert")
    game.play("open", next(at for at in game.covered(lambda risk: risk) if at not in game.mines))
    while safe := game.covered(lambda risk: risk == 0):
        game.play("open", safe[0])
    rash = next(at for at in game.covered(lambda risk: 0.5 < risk < 1) if at in game.mines)
    game.play("open", rash, comment=COMMENT)
    return game


def test_the_losing_move_comes_first_with_its_explanation_in_sight(server, reckless, new_page):
    page = new_page(viewport={"width": 1280, "height": 680})
    page.goto(f"{server.url}{reckless.path}#1")
    page.get_by_role("button", name="Jump to the mistake").click()

    at_move(page, reckless.match.last_action_id)
    expect(page.locator("#mistake")).to_have_text("Mistake 1 of 2")
    expect(page.locator("#now header")).to_contain_text("Reckless guess")
    expect(page.locator("#tally")).to_contain_text("Reckless guess1")
    expect(page.locator("#now q")).to_have_text(COMMENT)
    expect(page.locator("#now .reason")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_button_and_switches_come_first_and_odds_are_figures(
    server, reckless, new_page
):
    page = new_page(**PHONE)
    page.goto(f"{server.url}{reckless.path}#1")
    zoom = page.get_by_role("switch", name="Zoom")
    for control in (page.locator("#mistake"), page.locator("#odds"), zoom):
        expect(control).to_be_in_viewport(ratio=1)
    assert len(on_show(page)[0]) == 30

    page.locator("#odds").click()

    expect(zoom).to_be_checked()
    assert page.locator("#stage canvas").bounding_box()["width"] / len(on_show(page)[0]) > 24
