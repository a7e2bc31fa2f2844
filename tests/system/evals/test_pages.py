"""A tournament's report and a ranking in a browser, with the pages that they link to."""

import csv
import json
import re
from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect, sync_playwright

from fogtable import evaluate
from tests.evals.commands import fogtable, results
from tests.evals.stand_in import StandIn, plays_well, says
from tests.programs import find_program
from tests.system.evals.test_tournament import arguments, takes_the_first_action
from tests.system.site.conftest import PATIENCE, errors, new_page, page  # noqa: F401
from tests.system.site.looking import PHONE

MARKUP = "<img src=x onerror=alert(1)><b>"
NAMES = [f"<i>Meta-Llama-3.{version}-70B-Instruct-Turbo" for version in (1, 3)]
MODELS = [f"model:openai-api/local/{name}" for name in NAMES]
SMALL = {"width": 6, "height": 6, "mines": 7}

# ruff: noqa: F811


def stammering(player):
    """It makes its move only when it is asked again."""
    return lambda prompt: player(prompt) if "It holds no move" in prompt else says(MARKUP)


def accuses_wildly(prompt):
    """Of its own nationality, which nobody else can have."""
    if not (target := re.search(r"make_accusation.* -> SEAT is (\d)", prompt)):
        return takes_the_first_action(prompt)
    own = re.search(r"the (\w+) spy", prompt)[1]
    guess = {"target_player_id": int(target[1]), "nationality": own}
    return says(MARKUP, ("make_accusation", json.dumps(guess)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, few_certificates):
    pytest.importorskip("inspect_ai")
    folder = tmp_path_factory.mktemp("pages")
    with StandIn() as provider, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", few_certificates)
        options = "--price", "1,2", *provider.options
        provider.answer = stammering(accuses_wildly)
        text = fogtable(*arguments(folder / "table", [*MODELS, "collector"], 3, *options))
        (folder / "table.txt").write_text(text, "utf-8")
        provider.answer = plays_well
        agents = [f"--agent={each}" for each in (*MODELS, MODELS[0])]
        fogtable("eval", *agents, "--games=1", "--max-moves=2", "--out", folder / "twins", *options)
        provider.shutdown()
    evaluate("collector", "spy-alley", 2, out=folder / "alone", max_moves=2, baseline=False)
    evaluate("safest", games=12, out=folder / "spared", config=SMALL, luck_free=True)
    return folder


@pytest.fixture(scope="module")
def browser(folder):
    """It starts after the games, since no command can run beside Playwright's event loop."""
    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def is_plain_text(page):
    fits = page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return fits and not page.locator("img, b, i, script").count()


def seated(folder, index):
    game = results(folder / "table")[index]["entrants"]
    names = {each["seat"]: name for each, name in zip(game, [*NAMES, "collector"], strict=True)}
    return [names[seat] for seat in (1, 2, 3)]


def test_a_tournament_opens_on_its_verdict_and_shows_each_agents_faults(folder, new_page):
    page = new_page(**PHONE)
    page.goto((folder / "table" / "report.html").as_uri())
    sentence = page.inner_text("h1 + p")
    assert sentence == (folder / "table.txt").read_text("utf-8").splitlines()[0]
    assert re.fullmatch("collector is ahead on win rate, with 100.0% .* could be chance.", sentence)
    assert is_plain_text(page)
    labels = page.locator("svg").first.locator("g text:not(.end)").all_text_contents()
    assert labels == ["1. collector", f"2. {NAMES[0]}", f"3. {NAMES[1]}"]

    rows = [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]
    assert rows[1:] == [[NAMES[0], "3 of 3", "3 of 6"], [NAMES[1], "3 of 3", "4 of 8"]]
    assert rows[0][2].startswith("0 of ")
    for heading, told in (("Worst mistakes", "impossible accusation"), ("Illegal moves", MARKUP)):
        cards = page.locator(f"h2:text-is('{heading}') + p + .cards section").all_inner_texts()
        assert [sum(name in card.splitlines()[0] for card in cards) for name in NAMES] == [2, 2]
        assert all(told in card for card in cards)


def test_replays_name_the_agents_whether_linked_or_made_by_hand(folder, page):
    page.goto((folder / "table" / "report.html").as_uri())
    page.locator(".game").nth(1).get_by_role("link", name="Replay").click()
    expect(page.locator(".seats bdi")).to_have_text(seated(folder, 1))
    expect(page.locator("#tally bdi")).to_have_text(seated(folder, 1))

    house = ["bluffer", "collector", "bluffer", "bluffer"]
    for run, index, names, bots in (("table", 2, seated(folder, 2), 0), ("alone", 1, house, 3)):
        made = folder / f"{run}.html"
        fogtable("view", folder / run / "records" / f"{index}.json", "--out", made)
        page.goto(made.as_uri())
        expect(page.locator(".seats bdi")).to_have_text(names)
        expect(page.locator(".seats .bot")).to_have_count(bots)


def test_a_mistake_leads_to_its_place_in_the_transcript_and_back(folder, new_page):
    page = new_page(**PHONE)
    page.goto((folder / "table" / "report.html").as_uri())
    card = page.locator("section", has_text=f"{NAMES[1]}: impossible accusation").first
    move = re.search(r"move \d+", card.locator("h3").inner_text())[0]
    card.get_by_role("link", name="Transcript").click()
    call = page.locator(".exchange:target")
    expect(call.locator("h3")).to_have_text(re.compile(rf": {NAMES[1]} in seat \d, {move}$"))
    reply, tool = call.locator("pre").all_inner_texts()[-2:]
    assert reply == MARKUP and tool.startswith("make_accusation")
    assert "100 tokens in, 10 out" in call.inner_text()
    assert is_plain_text(page)
    page.get_by_role("link", name="Back to the report").click()
    expect(page.locator("h1")).to_have_text("Spy Alley tournament")


def test_equal_runs_share_first_place_and_their_markers_hide_nothing(folder, page):
    page.goto((folder / "twins" / "ranking.html").as_uri())
    assert "share first place on win rate" in page.inner_text("h1 + p")
    assert is_plain_text(page)
    spent = json.loads(next(folder.glob("twins/*/summary.json")).read_text())
    for unit, amount in (("dollars", spent["cost"]), ("tokens", 110 * spent["calls"])):
        plot = page.get_by_role("img", name=f"Score against {unit}")
        assert plot.locator(".place").all_text_contents() == ["1", "2", "3"]
        rings = [ring.bounding_box() for ring in plot.locator(".ring").all()]
        point = centre(plot.locator(".point").first.bounding_box())
        for one, other in combinations(rings, 2):
            assert dist(centre(one), centre(other)) >= one["width"]
        assert all(dist(centre(ring), point) > ring["width"] / 2 for ring in rings)

        ticks = plot.locator(".axis[text-anchor=middle]").all()
        (low, left), (high, right) = (
            (float(tick.text_content().replace("k", "e3")), centre(tick.bounding_box())[0])
            for tick in (ticks[0], ticks[-1])
        )
        read = low * (high / low) ** ((point[0] - left) / (right - left))
        assert read == pytest.approx(amount, rel=0.01)


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_luck_free_game_that_was_spared_is_lost_in_the_report_as_in_the_csv(folder, page):
    with (folder / "spared" / "games.csv").open(newline="", encoding="utf-8") as file:
        lost = [row for row in csv.DictReader(file) if row["won"] == "0"]
    assert any(float(row["luck_free"]) > 0 for row in lost)
    page.goto((folder / "spared" / "report.html").as_uri())
    assert f"{12 - len(lost)} of 12 games" in page.locator("dd").first.inner_text()
    bars = page.get_by_role("img", name="Games by ending").locator("text").all_text_contents()
    endings = dict(zip(bars[::2], map(int, bars[1::2]), strict=True))
    assert endings == {"won": 12 - len(lost), "forced guess": len(lost)}
    assert "counts as lost at its first mine" in page.inner_text("h1 + p")
