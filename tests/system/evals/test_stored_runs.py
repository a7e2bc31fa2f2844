"""The folders that releases wrote keep working. Never make a fixture again."""

import json
import shutil
from pathlib import Path
from zlib import crc32

import pytest

from fogtable import Rejected, verify
from fogtable.core.registry import find_game
from fogtable.evals.suites import find_suite
from tests.compatibility.test_releases import as_known_then
from tests.evals.commands import evaluate, fogtable, record
from tests.evals.stand_in import MODEL, tokens

FIXTURE = Path(__file__).parents[2] / "evals" / "fixtures" / "run-v1"
SETTINGS = "--seed", "fixture", "--luck-free", "--baseline"


@pytest.fixture
def old(out):
    return shutil.copytree(FIXTURE, out)


def test_it_opens_with_the_figures_that_it_had(old):
    stored, now = (
        json.loads((old / "summary.json").read_text()),
        evaluate(old, "random", 2, *SETTINGS),
    )
    for key in ("games", "wins", "cleared", "moves", "deaths"):
        assert now[key] == stored[key]
    assert now["interval"] == pytest.approx(stored["interval"])
    assert now.keys() >= stored.keys()
    assert "Worst mistakes" in (old / "report.html").read_text("utf-8")
    assert verify(record(old, 0)).outcome.reason == "mine"


def test_it_resumes_and_compares(old):
    assert evaluate(old, "random", 3, *SETTINGS)["games"] == 3
    assert (old / "games.jsonl").read_bytes().startswith((FIXTURE / "games.jsonl").read_bytes())
    found = json.loads(fogtable("compare", old, FIXTURE, "--json"))
    assert (found["games"], found["measure"]) == (2, "luck_free")
    assert found["pairs"][0]["difference"] == 0


def test_what_it_never_counted_is_unknown_and_not_zero(old):
    for games, known in ((2, None), (3, 1)):
        summary = evaluate(old, "random", games, *SETTINGS)
        assert [summary[name] for name in ("calls", "cut_off", "reckless", "swaps")] == [None] * 4
        assert (summary["excess_risk"] or {}).get("games") == known
        assert summary["abandoned"] == 0


def test_its_unfinished_replies_are_not_paid_for_again(out, provider):
    evaluate(out, MODEL, 1, *provider.options, "--max-moves", 1)
    (out / "games.jsonl").write_text("")
    view = find_game("minesweeper").dump_view(find_suite("beginner").deal("0", 0).view())
    turn = f"0/{crc32(json.dumps(view, sort_keys=True).encode()):08x}"
    reply = [{"type": "flag", "x": 8, "y": 8}, "", "As 0.1.0 kept it.", 7, 2]
    (out / "replies" / "0.jsonl").write_text(json.dumps([turn, reply]) + "\n")
    summary = evaluate(out, MODEL, 1, *provider.options, "--max-moves", 1)
    assert (summary["tokens"], len(provider.requests)) == (tokens(7, 2), 1)
    assert record(out, 0)["moves"][1]["comment"] == "As 0.1.0 kept it."


def test_it_needs_no_records_and_survives_a_windows_editor(old):
    shutil.rmtree(old / "records")
    for path in (old / "run.json", old / "games.jsonl"):
        path.write_text(path.read_text().strip(), "utf-8-sig", newline="\r\n")
    edited = (old / "games.jsonl").read_bytes()
    assert evaluate(old, "random", 3, *SETTINGS)["games"] == 3
    assert (old / "games.jsonl").read_bytes().startswith(edited + b'\n{"index":2')


@pytest.mark.parametrize(
    ("file", "text", "damage", "complaint"),
    [
        ("run.json", '"version": 1', '"version": 4', "version 3. Upgrade"),
        ("run.json", '"games": 2', '"games": -2', "run.json is damaged: run.games must be"),
        ("games.jsonl", "\n", "\r", "Line 1 of .* is not valid JSON"),
        ("games.jsonl", '"won":', "", "Line 1 of .* is not valid JSON"),
        ("games.jsonl", '"won":', '"lost":', "Line 1 of .* line.won is missing"),
        ("games.jsonl", '"index":1', '"index":0', "two of its lines have the index 0"),
    ],
)
def test_a_newer_or_damaged_run_is_refused_untouched(old, file, text, damage, complaint):
    (old / file).write_text((old / file).read_text().replace(text, damage))
    before = (old / "run.json").read_bytes(), (old / "games.jsonl").read_bytes()
    with pytest.raises(Rejected, match=complaint):
        evaluate(old, "random", 3, *SETTINGS)
    assert ((old / "run.json").read_bytes(), (old / "games.jsonl").read_bytes()) == before


@pytest.mark.parametrize(
    ("fixture", "command"),
    [
        (
            "run-v2",
            "eval --agent random --batch --config width=8 --config height=6 --config mines=7",
        ),
        ("run-v3", "eval --agent random --luck-free --config width=8 --config mines=9"),
        ("tournament-v1", "tournament --game spy_alley --agent bluffer --agent collector"),
        ("tournament-v2", "tournament --game spy_alley --agent detective --agent collector"),
    ],
)
def test_a_later_format_opens_with_its_figures_and_resumes(out, fixture, command):
    shutil.copytree(FIXTURE.with_name(fixture), out)
    stored = json.loads((out / "summary.json").read_text())
    options = "--seed", "fixture", "--concurrency", 1, "--json", "--out", out, "--games"
    assert as_known_then(json.loads(fogtable(*command.split(), *options, 2)), stored) == stored
    assert json.loads(fogtable(*command.split(), *options, 3))["games"] == 3
