"""`fogtable puzzles`."""

import json
import re
import shlex

from fogtable import puzzles
from tests.evals.commands import fogtable
from tests.manual import blocks
from tests.servers import run_command


def test_it_writes_the_librarys_puzzles_in_order(tmp_path):
    # Other processes have other hash seeds, so this also shows that no set's order matters.
    out = tmp_path / "new folder" / "pair.jsonl"
    options = ["--seed", "7", "--level", "pair", "--task", "odds", "--out", out]
    result = run_command("puzzles", "--count", "20", *options)
    assert (result.returncode, result.stdout) == (0, f"Wrote 20 puzzles to {out}.\n")
    assert result.stderr.splitlines() == [f"{n} of 20 puzzles" for n in range(2, 21, 2)]
    expected = puzzles.generate(20, seed=7, level="pair", task="odds")
    lines = out.read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == [puzzle.to_json() for puzzle in expected]
    assert list(out.parent.iterdir()) == [out]


def test_a_mistake_is_named_and_leaves_the_file_as_it_was(tmp_path):
    out = tmp_path / "kept.jsonl"
    out.write_text("kept")
    for options, reason in [
        (["--out", out, "--level", "hard"], "level must be one of single, pair"),
        (["--out", tmp_path], "--out must name a file"),
        (["--out", out / "inside"], "Cannot write"),
    ]:
        result = run_command("puzzles", "--count", "1", "--seed", "a", *options)
        assert result.returncode == 1
        assert result.stderr.startswith(f"fogtable: {reason}")
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "kept")


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(*blocks("docs/puzzles.md", "python"), {})
    assert capsys.readouterr().out.endswith("\n0.0 1.0\n")
    (script,) = blocks("docs/puzzles.md", "sh")
    runs = (fogtable(*shlex.split(line)[1:]) for line in script.splitlines())
    assert [re.search(r"Reward +(\S+)", printed)[1] for printed in runs] == ["100.0%"] * 2
