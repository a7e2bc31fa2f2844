"""A run that the first release wrote keeps working. Never make the fixture again."""

import json
import shutil
from pathlib import Path

import pytest

from fogtable import Rejected, verify
from tests.system.evals.commands import evaluate, fogtable, record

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
    assert (found["games"], found["difference"], found["measure"]) == (2, 0, "luck_free")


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
        ("run.json", '"version": 1', '"version": 2', "version 1 only. Upgrade"),
        ("run.json", '"games": 2', '"games": -2', "run.json is damaged: run.games must be"),
        ("games.jsonl", "\n", "\r", "Line 1 of .* is not valid JSON"),
        ("games.jsonl", '"won":', "", "Line 1 of .* is not valid JSON"),
        ("games.jsonl", '"won":', '"lost":', "Line 1 of .* line.won is missing"),
    ],
)
def test_a_newer_or_damaged_run_is_refused_untouched(old, file, text, damage, complaint):
    (old / file).write_text((old / file).read_text().replace(text, damage))
    before = (old / "run.json").read_bytes(), (old / "games.jsonl").read_bytes()
    with pytest.raises(Rejected, match=complaint):
        evaluate(old, "random", 3, *SETTINGS)
    assert ((old / "run.json").read_bytes(), (old / "games.jsonl").read_bytes()) == before
