"""The report and the CSV file, for an agent whose every word is markup or a formula."""

import csv

import pytest

from tests.evals.commands import evaluate, record, results
from tests.programs import find_program

MARKUP = "<img src=x onerror=alert(1)>"
AGENT = f"""
class Formula:
    def __repr__(self):
        return "=1+1 {MARKUP}\\x1b[2J"

def play(view, error=None):
    if not error:
        return Formula()
    y, x = divmod(view.cells.index("#"), view.width)
    return {{"type": "open", "x": x, "y": y, "comment": "{MARKUP}"}}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "<b>.py").write_text(AGENT)
    options = "--seed", MARKUP, "--luck-free", "--baseline"
    evaluate(folder / "run", f"{folder / '<b>.py'}:play", 3, *options)
    return folder / "run"


def test_the_csv_has_a_row_a_game_and_no_formula_or_escape_code(run):
    with (run / "games.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["cleared"]) for row in rows] == [game["cleared"] for game in results(run)]
    assert {row["last_illegal_reply"] for row in rows} == {f"'=1+1 {MARKUP}\\u001b[2J"}


def test_a_spy_alley_mistake_is_shown_with_what_the_agent_saw(out, function):
    agent = function("""
def play(view):
    guess = {"target_player_id": view.opponents[0].seat, "nationality": view.me.identity}
    return {"player_action": "make_accusation", **guess}
""")
    assert evaluate(out, agent, 2, "--suite", "spy-alley")["deaths"] == {"impossible_accusation": 2}
    assert (out / "report.html").read_text("utf-8").count("What the agent saw") == 2


def test_the_report_stands_alone_in_light_and_dark_and_text_stays_text(run):
    from playwright.sync_api import sync_playwright

    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        page, loaded = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: loaded.append(request.url))
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto((run / "report.html").as_uri())
        assert len(loaded) == 1
        assert page.locator("img, script, link").count() == 0
        assert page.inner_text("h1") == "<b>.py:play on beginner"
        assert page.locator("pre").first.inner_text() == MARKUP
        assert page.locator("svg:not(.board)").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        # The mark is round the cell that was played, on the board as it was before.
        card = page.locator("section", has=page.locator(".board")).first
        game = results(run)[int(card.locator("h3").inner_text().split()[1].rstrip(","))]
        moves = [move for move in record(run, game["index"])["moves"] if move["type"] == "action"]
        *before, played = moves[: game["worst_mistake"]["action"]]
        x, y = played["action"]["x"], played["action"]["y"]
        mark = card.locator(".mark.bad")
        assert (mark.get_attribute("x"), mark.get_attribute("y")) == (str(20 * x), str(20 * y))
        assert mark.evaluate("mark => getComputedStyle(mark).fill") == "none"
        opened = sum(len(move["events"][0]["changed_cells"]) for move in before)
        assert card.locator(".covered").count() == 81 - opened

        colours = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(colours) == 2

        card.get_by_role("link", name="Replay").click()
        page.wait_for_url(f"**/replays/{game['index']}.html#{game['worst_mistake']['action']}")
        page.get_by_text(game["worst_mistake"]["explanation"][:20]).first.wait_for()
