"""`fogtable compare`, on runs whose results the tests choose."""

import gc
import json
import tracemalloc
from itertools import combinations
from math import dist
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from fogtable import Rejected, evaluate
from fogtable.evals.report.comparison.plots import _rings
from fogtable.evals.results import Scoresheet
from fogtable.evals.runs.run import writing
from fogtable.evals.settings import new_settings
from fogtable.evals.statistics.compare import MAX_RUNS
from fogtable.games.minesweeper.odds import exact_odds
from tests.evals.commands import fogtable
from tests.programs import find_program

OLD = Path(__file__).parents[1] / "fixtures" / "run-v1"
COUNTS = ("blunders", "graded", "moves", "illegal_moves", "input_tokens", "output_tokens")
GAMES = {
    "1": {"won": True, "ending": "cleared"},
    "0": {"won": False, "ending": "mine"},
    "x": {"won": False, "ending": "illegal_moves", "stopped_by": "illegal_moves"},
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Makes a run from a string of wins, losses and games abandoned. A dot is unfinished."""
    monkeypatch.chdir(tmp_path)

    def make(
        name, wins, luck_free=None, suite="beginner", seed="0", agent="bot", each=(), **others
    ):
        settings = new_settings(agent, suite, seed, luck_free=luck_free is not None, **others)
        usual = dict.fromkeys(COUNTS, 0) | {"seat": 1, "luck_free": luck_free} | dict(each)
        with writing(tmp_path / name, [settings], len(wins)) as folder:
            folder.save(in_order=False)
            (folder.path / "games.jsonl").write_bytes(
                b"".join(
                    Scoresheet(
                        index=index, entrants=[usual | GAMES[wins[index]] | {"index": index}]
                    ).to_line()
                    for index in reversed(range(len(wins)))
                    if wins[index] != "."
                )
            )
        return name

    return make


def compare(*arguments):
    return json.loads(fogtable("compare", *arguments, "--json"))


def pair(*arguments):
    (only,) = compare(*arguments)["pairs"]
    return only


def order(found):
    return [each["run"] for each in found["ranking"]]


def table_of(text):
    """Each column of the printed table, by its title."""
    lines = text[text.index("\n#") + 1 : text.index("\nBeats:")].splitlines()
    cells = ([cell.strip() for cell in line.split("  ") if cell] for line in lines)
    return {title: column for title, *column in zip(*cells, strict=True)}


def test_pairing_settles_what_separate_intervals_cannot(run):
    new, old = run("new", "1" * 55 + "0" * 45), run("old", "1" * 45 + "0" * 55)
    found = pair(new, old)
    assert found["difference"] == pytest.approx(0.1)
    assert 0 < found["interval"][0] < 0.1 < found["interval"][1] < 0.2
    assert (found["settled"], found["more_games"], compare(new, old)["measure"]) == (
        True,
        0,
        "win_rate",
    )
    assert pair(old, new)["interval"] == pytest.approx([-end for end in found["interval"][::-1]])
    assert "new is better" in fogtable("compare", old, new)


def test_a_close_call_says_how_many_more_games_would_settle_it(run):
    new, old = run("new", "1111100" + "0" * 13), run("old", "0000011" + "0" * 13)
    found = pair(new, old)
    assert not found["settled"]
    assert 80 < found["more_games"] < 150
    assert f"--games {20 + found['more_games']}" in fogtable("compare", new, old)


def test_two_agents_that_lose_every_game_keep_an_interval(run):
    found = pair(run("one", "0" * 20), run("other", "0" * 20))
    assert (found["difference"], found["more_games"]) == (0, None)
    assert found["interval"][0] < -0.14 and found["interval"][1] > 0.14
    assert "No difference was seen" in fogtable("compare", "one", "other")


def test_luck_free_scores_are_used_when_both_runs_have_them(run):
    good, bad, plain = run("good", "00", 0.75), run("bad", "10", 0.25), run("plain", "10")
    assert pair(good, bad)["difference"] == 0.5
    assert "\nLuck-free scores on the same" in fogtable("compare", good, bad)
    assert pair(good, plain)["difference"] == -0.5
    assert "Only one run has luck-free scores" in fogtable("compare", good, plain)


def test_only_the_games_that_both_finished_count(run):
    found = compare(run("one", "1.0111"), run("other", "010.", retries=0))
    assert (found["games"], found["pairs"][0]["difference"]) == (2, 0.5)
    warnings = " ".join(found["warnings"])
    assert all(part in warnings for part in ("lacks 1", "3 of one's", "retries is 3 and 0"))


@pytest.mark.parametrize("other", [{"seed": "1"}, {"suite": "expert"}, {"config": {"mines": 9}}])
def test_runs_on_different_deals_are_refused(run, other):
    with pytest.raises(Rejected, match=f"different deals: the {next(iter(other))} is") as refusal:
        compare(run("one", "1"), run("same", "1"), run("other", "1", **other))
    assert "config" not in other or refusal.match("mines=10 in one and .*mines=9 in other")


def test_what_cannot_be_compared_is_named(run):
    with pytest.raises(Rejected, match="no finished game in common"):
        compare(run("one", "1."), run("other", ".1"))
    with pytest.raises(Rejected, match="nowhere is not a run"):
        compare("one", "nowhere")
    for arguments, cause in [
        (("one",) * 200, "from 2 to 200 runs, not 201"),
        (("one", "--measure", "speed"), "must be win_rate, luck_free"),
        (("one", "--measure", "Luck-Free"), "one has no luck_free. It was played without"),
        (("one", "--measure", "blunder_rate"), "No run has a graded move"),
        (("one", "--out", "one/run.json"), "ends in .html"),
        (("one", "--out", "one/run.json/page.html"), "Cannot write"),
    ]:
        with pytest.raises(Rejected, match=cause):
            compare("one", *arguments)


def test_two_runs_have_the_shape_of_any_number_and_the_figures_of_the_first_release(run):
    found = compare(run("one", "0000011" + "0" * 13), run("other", "1111100" + "0" * 14, retries=0))
    assert found.keys() == {
        "measure",
        "games",
        "ranking",
        "pairs",
        "same_settings",
        "left_out",
        "warnings",
    }
    assert (found["measure"], found["games"]) == ("win_rate", 20)
    assert found["pairs"] == [
        {
            "first": "one",
            "second": "other",
            "difference": -0.15,
            "interval": pytest.approx([-0.43419646269012047, 0.16089830031532804], abs=1e-12),
            "settled": False,
            "more_games": 110,
        }
    ]
    assert [each["score"] for each in found["ranking"]] == [0.25, 0.1]
    assert found["warnings"] == [
        "Left out, since the other run lacks them: 1 of other's games.",
        "The limits differ: retries is 3 and 0.",
    ]
    assert order(found) == ["other", "one"]


def test_many_runs_are_ranked_and_their_intervals_allow_for_the_pairs(run):
    wins = {"c": 40, "a": 90, "e": 0, "b": 47, "d": 20}
    names = [run(name, ("1" * won).ljust(100, "0")) for name, won in wins.items()]
    found, alone = compare(*names), pair("c", "b")
    assert order(found) == list("abcde")
    assert [each["score"] for each in found["ranking"]] == [0.9, 0.47, 0.4, 0.2, 0]
    pairs = {each["first"] + each["second"]: each for each in found["pairs"]}
    assert len(pairs) == 10
    assert pairs["cb"]["difference"] == alone["difference"] == -0.07
    assert alone["settled"] and not pairs["cb"]["settled"]
    text = fogtable("compare", *names)
    assert table_of(text)["Beats"] == ["2–5", "4–5", "4–5", "5", "none"]
    assert "b minus c: +7.0 points" in text


def test_each_measure_ranks_by_its_own_figure(run):
    run("bold", "1" * 30, each={"cleared": 0.5, "blunders": 3, "graded": 10, "excess_risk": 0.25})
    run("shy", "0" * 30, each={"cleared": 0.9, "blunders": 2, "graded": 20, "excess_risk": 3.0})
    for measure, best, difference in [
        ("win_rate", "bold", 1),
        ("cleared", "shy", -0.4),
        ("blunder_rate", "shy", 0.2),
        ("excess_risk", "bold", -2.75),
    ]:
        found = compare("bold", "shy", "--measure", measure)
        (gap,) = found["pairs"]
        assert (order(found)[0], gap["difference"]) == (best, pytest.approx(difference))
        assert gap["settled"] and gap["interval"][0] < difference <= gap["interval"][1]


@pytest.mark.parametrize("measure", ["blunder_rate", "excess_risk"])
def test_giving_up_is_no_way_to_lead_by_caution(run, measure):
    clean, faulty = ({"graded": 10, "blunders": n, "excess_risk": n} for n in (0, 1))
    names = [
        run("mute", "x" * 100, each={"excess_risk": 0}),
        run("quits", "x" * 6 + "1" * 94, each=clean),
        run("plays", "0" * 100, each=faulty),
        run("tires", "x" * 5 + "0" * 95, each=clean),
    ]
    found = compare(*names, "--measure", measure)
    assert order(found)[:2] == ["tires", "plays"]
    assert [each["marked"] for each in found["ranking"]] == [False, False, True, True]
    table = table_of(fogtable("compare", *names, "--measure", measure, "--out", "page.html"))
    assert sorted(table["Agent"][2:]) == ["mute*", "quits*"]
    assert table["Beats"] == ["2", "none", "none", "none"]
    assert table["Blunder rate"][table["Agent"].index("mute*")] == "–"
    assert {"Excess risk", "Abandoned", "Win rate"} < table.keys()
    duel = fogtable("compare", "quits", "plays", "--measure", measure)
    assert "No verdict, since quits abandons too many games" in duel
    assert not any(each["marked"] for each in compare(*names)["ranking"])


def opening(*arguments):
    return fogtable("compare", *arguments).splitlines()[0]


def test_the_first_sentence_says_who_is_best_and_whether_the_lead_is_real(run):
    for name, won in {"a": 47, "b": 40, "c": 20, "d": 0, "e": 0}.items():
        run(name, ("1" * won).ljust(100, "0"))
    ahead = "on win rate, with 47.0% against 40.0% for b"
    assert opening(*"ba") == f"a is best {ahead}, and 100 deals show that its lead is real."
    assert opening(*"abcde") == (
        f"a is ahead {ahead}, but after 100 deals its lead over b could be chance."
    )
    run("elsewhere", "0" * 61 + "1" * 39)
    assert opening("a", "b", "elsewhere").endswith("elsewhere could be chance.")
    assert opening(*"de") == (
        "d and e share first place on win rate, with 0.0% after 100 deals, so no agent is shown "
        "to be best."
    )
    run("short", "000..", retries=0)
    assert opening("a", "short") == (
        "With games still unfinished, a is ahead on win rate, with 100.0% against 0.0% for short, "
        "but after 3 deals its lead over short could be chance; the runs' settings differ."
    )
    assert "with 50.0%, just ahead of g," in opening(run("f", "1", 0.5001), run("g", "1", 0.5))


def test_the_first_sentence_knows_when_lower_is_better_and_who_cannot_be_compared(run):
    for name, games, blunders in (("bold", "1", 3), ("shy", "0", 1), ("quits", "x", 0)):
        run(name, games * 30, each={"blunders": blunders, "graded": 10})
    run("mute", "0" * 30)
    assert opening("bold", "shy", "quits", "mute", "--measure", "blunder_rate") == (
        "shy is best on blunder rate (lower is better), with 10.0% against 30.0% for bold, and 30 "
        "deals show that its lead is real; mute and quits cannot be compared."
    )
    assert opening("bold", "quits", "--measure", "blunder_rate") == (
        "No agent can be called best on blunder rate (lower is better), since quits cannot be "
        "compared."
    )


def test_one_loss_in_two_thousand_is_not_rounded_away(run):
    text = fogtable("compare", run("a", "1" * 1999 + "0"), run("b", "0" * 2000), "--out", "p.html")
    for told in (text, Path("p.html").read_text("utf-8")):
        assert "with 99.95% against 0.0%" in told and "+99.95 points" in told


@pytest.mark.parametrize("spread", [0, 40])
def test_the_most_runs_that_can_be_compared_all_find_room_in_a_plot(spread):
    height = 6 * MAX_RUNS
    points = [(n % 20 * 17.0 * bool(spread), n // 20 * spread * 1.0) for n in range(MAX_RUNS)]
    rings = list(_rings(points, height))
    assert min(dist(*two) for two in combinations(rings, 2)) > 17
    assert all(dist(ring, point) > 12 for ring in set(rings) - set(points) for point in points)


def test_spending_is_counted_on_the_shared_deals(run):
    spent = {"calls": 3, "input_tokens": 1000, "output_tokens": 100}
    run("priced", "1111", each=spent, price=(100, 1000)), run("free", "10", each=spent)
    table = table_of(fogtable("compare", "priced", "free"))
    assert (table["Calls"], table["Tokens"]) == (["6", "6"], ["2,200", "2,200"])
    assert table["Cost"] == ["$0.40", "–"]


def test_other_settings_that_differ_are_named(run):
    run("bot", "1"), run("plain", "1", agent="model:a/b", tools=False)
    changed = {"batch": True, "history": 2, "prompt": "Win.", "generate": {"temperature": 0}}
    run("tuned", "1", agent="model:a/b", **changed)
    assert compare("bot", "plain")["warnings"] == []
    assert compare("bot", "plain", "tuned")["warnings"] == [
        "The settings differ: batch is false in bot and plain; true in tuned.",
        "The settings differ: tools is false in plain; true in tuned.",
        "The settings differ: history is 0 in plain; 2 in tuned.",
        'The settings differ: generate is {} in plain; {"temperature": 0} in tuned.',
        "The system prompts differ: --prompt was given for tuned.",
    ]


def test_models_that_read_other_versions_of_the_games_text_are_named(tmp_path):
    def played(name, games):
        evaluate("random", suite="intermediate", games=games, out=tmp_path / name, baseline=False)

    def rewrite(name, change):
        manifest = json.loads((path := tmp_path / name / "run.json").read_text())
        change(manifest)
        path.write_text(json.dumps(manifest))

    for name in "new", "old", "resumed":
        played(name, 1)
    for name, games in ("old", 1), ("resumed", 2):
        rewrite(name, lambda manifest: manifest.pop("text_versions"))
        played(name, games)
    folders = [tmp_path / name for name in ("new", "old", "resumed")]
    assert compare(*folders[:2])["warnings"] == []
    for folder in folders:
        rewrite(folder.name, lambda manifest: manifest["settings"].update(agent="model:a/b"))
    assert compare(*folders)["warnings"][-1] == (
        "The prompts differ: the game's text has version 2 in {}; 1 in {}; 1 and 2 in {}."
    ).format(*folders)


def test_what_the_first_release_never_counted_is_unknown(tmp_path):
    new = tmp_path / "new"
    evaluate("safest", games=2, seed="fixture", out=new, luck_free=True, baseline=False)
    table = table_of(fogtable("compare", OLD, new, "--out", tmp_path / "page.html"))
    assert table["Excess risk"] == ["0.00", "–"] and table["Calls"][1] == "–"
    assert "Left out, with none or with no figure: random" in (tmp_path / "page.html").read_text()
    with pytest.raises(Rejected, match="run-v1 has no excess_risk"):
        compare(new, OLD, "--measure", "excess_risk")


def test_a_player_that_swaps_x_and_y_is_told_from_a_careless_one(tmp_path):
    def swapper(view):
        risks = exact_odds(view).probabilities()
        _, cell = min((risk, cell) for cell, risk in enumerate(risks) if risk is not None)
        x, y = divmod(cell, view.width)
        return {"type": "open", "x": x, "y": y}

    for name, agent in (("swapper", swapper), ("careless", "random")):
        evaluate(agent, games=10, out=tmp_path / name, baseline=False)
    folders = tmp_path / "swapper", tmp_path / "careless"
    found = {each["agent"]: each for each in compare(*folders)["ranking"]}
    assert found["swapper"]["likely_swap"] and not found["random"]["likely_swap"]
    assert found["random"]["losses"] == found["random"]["summary"]["deaths"]
    assert fogtable("compare", *folders).count("probably swaps x and y") == 1


def test_memory_grows_only_by_the_index_of_the_games(run):
    def peak(games):
        names = [run(f"{name}{games}", "10" * (games // 2)) for name in "ab"]
        tracemalloc.start()
        compare(*names)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    # A collection empties Python's lists of free objects, which then fill again.
    gc.disable()
    try:
        peak(1100)
        assert peak(1100) - peak(100) < 2 * 1000 * 24
    finally:
        gc.enable()


@pytest.mark.system
def test_the_page_stands_alone_and_text_stays_text(run, tmp_path):
    from playwright.sync_api import sync_playwright

    odd = "model:a/<img src=x onerror=alert(1)>&_%\x1b[2J" + "long" * 30
    spent = {"calls": 3, "input_tokens": 1000, "lost_by": "<img>\x07"}
    agents = {"<b>": odd, "b": "model:a/same", "c": "model:b/same"}
    for name, agent in agents.items():
        run(name, "10", agent=agent, each=spent, price=(1, 2))
    printed = fogtable("compare", "<b>", "b") + fogtable("compare", *agents, "--out", "new/p.html")
    assert printed.replace("\n", "").isprintable()

    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        page, loaded = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: loaded.append(request.url))
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto((tmp_path / "new" / "p.html").as_uri())
        assert len(loaded) == 1 and page.locator("img, script, link, b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        first, *others = page.locator("td.name").all_inner_texts()
        assert first.startswith("<img src=x") and others == ["same (b)", "same (c)"]
        assert r"alert(1)\textgreater{}\&\_\%" in page.text_content("pre")
        saved = {
            link.get_attribute("download"): unquote(link.get_attribute("href").partition(",")[2])
            for link in page.get_by_role("link", name="Save as SVG").all()
        }
    dots = {
        name: ElementTree.fromstring(svg).findall(".//{*}circle") for name, svg in saved.items()
    }
    plots = "scores", "differences", "dollars", "tokens", "calls"
    assert {name: len(each) for name, each in dots.items()} == {f"{name}.svg": 3 for name in plots}
