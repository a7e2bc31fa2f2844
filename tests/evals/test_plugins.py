"""A plug-in's own suites and measures, beside the built-in games'."""

import csv
import runpy
from dataclasses import replace

import pytest

import fogtable
from fogtable import Evaluation, Measure, Rejected, Suite
from fogtable.core import registry
from fogtable.evals import suites
from fogtable.evals.report.comparison import comparison_text
from fogtable.evals.report.text import summary_text
from fogtable.evals.statistics.compare import compare_runs, open_runs
from tests.example import EXAMPLE, LiarsDice
from tests.manual import blocks

BIDS = Measure("bids", "Bids made", "total", "lower")


class Counting(Evaluation):
    measures = (BIDS,)

    def suites(self):
        names = "beginner", "minesweeper", "quick"
        return [Suite(name, self.game, {}, 50, opponents=("cautious",)) for name in names]

    def figures(self, match, seat, refused):
        bids = sum(move.seat == seat and move.action.type == "bid" for move in match.moves)
        return super().figures(match, seat, refused).plus(bids=bids, reward=0.25)


def dice(kind="dice", evaluation=Counting, **changes):
    changed = type("Changed", (evaluation,), changes)
    return type("Dice", (LiarsDice,), {"kind": kind, "evaluation": changed})()


@pytest.fixture
def install(monkeypatch):
    def install(*games):
        monkeypatch.setattr(suites, "games", lambda: (*registry.games(), *games))
        suites.find_suite.cache_clear()

    yield install
    suites.find_suite.cache_clear()


def test_a_built_in_name_wins_and_the_plug_ins_suite_has_its_full_name(install):
    install(dice())
    for name in ("beginner", "minesweeper", "minesweeper/beginner"):
        assert suites.find_suite(name).game.kind == "minesweeper"
    assert fogtable.evaluate("random", "Dice/Beginner", 1)["suite"] == "dice/beginner"
    assert suites.suite_names()[-4:] == ["dice/beginner", "dice/minesweeper", "quick", "dice"]


def test_a_run_keeps_its_suite_when_another_plug_in_takes_the_name(install, tmp_path):
    install(dice())
    assert fogtable.evaluate("random", "quick", 1, out=tmp_path)["suite"] == "quick"
    install(dice(), dice("other"))
    with pytest.raises(Rejected, match="Ask for dice/quick or other/quick"):
        suites.find_suite("quick")
    assert fogtable.evaluate("random", "dice/quick", 2, out=tmp_path)["games"] == 2


def test_a_declared_figure_and_a_reward_are_shown_beside_the_win_rate(install, tmp_path):
    install(game := dice())
    runs = {
        bot: fogtable.evaluate(bot, "quick", 4, out=tmp_path / bot)
        for bot in ("cautious", "random")
    }
    summary, out = runs["cautious"], tmp_path / "cautious"
    with (out / "games.csv").open(newline="") as file:
        assert sum(int(row["bids"]) for row in csv.DictReader(file)) == summary["bids"] > 0
    for text in (summary_text(Counting(game), summary), (out / "report.html").read_text("utf-8")):
        assert all(part in text for part in ("Win rate", "Bids made", "25.0%", "4 games"))
        assert "puzzle" not in text
    opened = open_runs([tmp_path / bot for bot in runs])
    assert compare_runs(opened)["measure"] == "win_rate"
    comparison = compare_runs(opened, "bids")
    scores = [each["score"] for each in comparison["ranking"]]
    assert scores == sorted(run["bids"] / 4 for run in runs.values())
    assert "\nBids made on the same 4 deals" in comparison_text(Counting(game), comparison)


def test_games_that_were_all_halted_pay_nothing_and_rank_above_losses(install, tmp_path):
    class Short(LiarsDice):
        def max_actions(self, config):
            return 1

        def outcome(self, state):
            return state.outcome and state.outcome._replace(payoffs=(-10, 10))

    install(Short())
    agents = {"quitter": lambda view: None, "bidder": "cautious"}
    for name, agent in agents.items():
        fogtable.evaluate(agent, "liars_dice", 1, out=tmp_path / name, baseline=False, max_moves=9)
    ranking = compare_runs(open_runs([tmp_path / name for name in agents]))["ranking"]
    assert [each["score"] for each in ranking] == [0, -10]


def test_the_guides_suite_and_measure_reach_a_summary_and_inspect(install):
    tasks = pytest.importorskip("fogtable.evals.inspect_tasks")
    guide = blocks("docs/adding-a-game.md", "python")
    names = runpy.run_path(str(EXAMPLE / "liars_dice.py"))
    exec(next(block for block in guide if "Measure(" in block), names)
    install(game := names["MeasuredLiarsDice"]())
    summary = fogtable.evaluate("cautious", "liars_dice/duel", 4)
    metrics = dict(tasks._flat(names["DiceEvaluation"](game), summary))
    assert metrics["bids_high"] > metrics["bids"] == summary["bids"]["mean"] > 0


@pytest.mark.parametrize(
    ("measures", "complaint"),
    [
        ((), "gave the figure bids, and has no such Measure"),
        ((BIDS, replace(BIDS, name="wins")), 'another name for its measure "wins"'),
        ((replace(BIDS, combine="share"),), r"gave \d for its share bids"),
    ],
)
def test_a_figure_that_would_be_dropped_or_misread_is_refused(install, measures, complaint):
    install(dice(measures=measures))
    with pytest.raises(Rejected, match=complaint):
        fogtable.evaluate("cautious", "quick", 20)
