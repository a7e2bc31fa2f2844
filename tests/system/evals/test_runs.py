"""`fogtable eval`: the folder, resuming, and what it refuses."""

import json
import os
import signal

import pytest

import fogtable
from fogtable import Rejected
from tests.evals.commands import evaluate, record, results, start, wait_until


def test_a_run_gives_its_figures_and_records(out):
    summary = evaluate(out, "random", 5, "--baseline", "--luck-free")
    games = results(out)
    assert summary["games"] == len(games) == 5
    assert summary["wins"] == sum(game["won"] for game in games) == 0
    assert summary["interval"] == pytest.approx([0, 0.4345], abs=1e-4)
    assert summary["luck_free"]["interval"][1] > 0.4
    assert summary["blunders"]["count"] == sum(game["blunders"] for game in games) > 0
    assert sum(summary["deaths"].values()) == summary["endings"]["mine"] == 5
    assert summary["baseline"]["agent"] == "solver"
    assert summary["baseline"]["gap"]["interval"][1] < 0.5 < summary["baseline"]["win_rate"]
    assert json.loads((out / "summary.json").read_text()) == summary
    assert fogtable.verify(record(out, 4)).outcome.reason == "mine"


def test_the_games_depend_on_neither_concurrency_nor_how_the_run_grew(tmp_path):
    whole, grown = tmp_path / "whole", tmp_path / "grown"
    expected = evaluate(whole, "random", 12, "--concurrency", 2)
    first = evaluate(grown, "random", 5)
    written = (grown / "games.jsonl").read_bytes()
    assert evaluate(grown, "random", 12) == expected
    assert (grown / "games.jsonl").read_bytes().startswith(written)
    assert evaluate(grown, "random", 5) == first
    assert results(grown) == results(whole)


def test_a_half_written_line_is_played_again(out):
    expected = evaluate(out, "random", 4)
    log = out / "games.jsonl"
    log.write_bytes(log.read_bytes()[:-25])
    assert evaluate(out, "random", 4) == expected
    assert len(results(out)) == 4


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_has_its_folder_to_itself_and_resumes_after_a_signal(out, stop):
    log = out / "games.jsonl"
    with start(out, "random", 1_000_000) as process:
        try:
            wait_until(lambda: log.exists() and log.stat().st_size > 5000)
            with pytest.raises(Rejected, match="Another fogtable eval is using"):
                evaluate(out, "random", 3)
        finally:
            os.killpg(process.pid, stop)
        output, errors = process.communicate()
    if stop == signal.SIGINT:
        assert (process.returncode, output) == (130, "")
        assert "again to resume" in errors
        assert "Traceback" not in errors
    games = log.read_bytes().count(b"\n") + 10
    assert evaluate(out, "random", games)["games"] == games
    assert [game["index"] for game in results(out)] == list(range(games))


def test_other_settings_are_refused_and_change_nothing(out):
    evaluate(out, "random", 2)
    before = (out / "run.json").read_bytes(), results(out)
    for agent, options, complaint in [
        ("safest", [], 'agent was "random", not "safest"'),
        ("random", ["--seed", "7"], 'seed was "0", not "7"'),
        ("random", ["--luck-free"], "luck_free was false, not true"),
        ("random", ["--max-moves", "5"], "max_moves was 162, not 5"),
        ("random", ["--batch"], "batch was false, not true"),
        ("random", ["--config", "mines=11"], 'config was {}, not .*"mines": 11'),
    ]:
        with pytest.raises(Rejected, match=complaint):
            evaluate(out, agent, 9, *options)
    assert ((out / "run.json").read_bytes(), results(out)) == before


@pytest.mark.parametrize(
    ("agent", "games", "options", "complaint"),
    [
        ("bluffer", 1, [], r"a bot for beginner \(random, safest, solver\)"),
        ("nowhere.py:play", 1, [], "There is no file nowhere.py"),
        ("random", 0, [], "--games must be from 1"),
        ("random", 1, ["--concurrency", "0"], "--concurrency must be from 1"),
        ("random", 1, ["--retries", "-1"], "retries must be greater"),
        ("random", 1, ["--suite", "huge"], "suite must be one of beginner"),
        ("random", 1, ["--suite", "spy-alley", "--luck-free"], "needs exact odds"),
        ("random", 1, ["-G", "temperature=0"], "for model: agents only"),
        ("random", 1, ["--price", "0,25,2"], "--price takes dollars"),
        ("random", 1, ["--prompt", "nowhere.txt"], "Cannot read nowhere.txt"),
        ("random", 1, ["-M", "sk-secret"], r"^-M takes KEY=VALUE\.$"),
    ],
)
def test_bad_input_names_its_cause_and_makes_no_folder(out, agent, games, options, complaint):
    with pytest.raises(Rejected, match=complaint):
        evaluate(out, agent, games, *options)
    assert not out.exists()


def test_somebody_elses_files_are_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(Rejected, match="holds other files"):
        evaluate(tmp_path, "random", 1)
    with pytest.raises(Rejected, match="Cannot use"):
        evaluate(tmp_path / "report.html", "random", 1)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
