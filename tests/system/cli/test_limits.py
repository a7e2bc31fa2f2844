"""Records that would take a command's memory or time, under a cap on each."""

import json
import resource
import subprocess
import sys
from random import Random

import pytest

import fogtable
from tests.site.test_replay import contents

MEMORY = 400 * 2**20
CPU_SECONDS = 60
# With smaller budgets of work, so that the test need not wait for the real ones to run out.
HASTY = """
from fogtable.cli import main
from fogtable.games.minesweeper import game
from fogtable.games.minesweeper.review import grader
game._REPLAY_STEPS, grader._COUNTING_STEPS = 4_000_000, 0
main()
"""


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command = [sys.executable, "-c", HASTY, *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)


MANY = "[" + "0," * 2_000_000 + "0]"
FAULTS = {
    "moves": ({"moves": "X"}, MANY, "record.moves.0"),
    "events": ({"moves": [{"type": "halt", "cause": "", "events": "X"}]}, MANY, "events.0"),
    "mines": (
        {"moves": [{"type": "redeal", "secrets": {"mines": "X"}, "events": []}]},
        MANY,
        "mines.0",
    ),
    "config": ({"config": "X"}, json.dumps(dict.fromkeys(range(500_000))), "record.config"),
    "values": ({"moves": "X"}, "[" + "{}," * 10_000_000 + "{}]", "4,000,000 values"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_record_of_a_million_faults_is_refused_at_the_first(tmp_path, fault):
    fields, value, cause = FAULTS[fault]
    record = fogtable.new_match("minesweeper", seed="faults").record() | fields
    (tmp_path / "record.json").write_text(json.dumps(record).replace('"X"', value))
    done = capped("verify", tmp_path / "record.json")
    assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (1, True, 1)


def hard_game(flags):
    """Numbers that are strewn all over the board, so that no position can be counted."""
    match = fogtable.new_match("minesweeper", {"width": 60, "height": 60, "mines": 900}, "hard")
    match.act({"type": "open", "x": 0, "y": 0})
    layout = match.position.state.layout
    safe = [cell for cell, shown in enumerate(layout) if shown in "2345"]
    for cell in Random(1).sample(safe, 900):
        match.act({"type": "open", "x": cell % 60, "y": cell // 60})
    y, x = divmod(layout.index("*"), 60)
    for _ in range(flags):
        match.act({"type": "flag", "x": x, "y": y})
    match.resign()
    return match


def test_a_replay_of_positions_too_hard_to_count_has_every_frame_and_some_odds(tmp_path):
    match, page = hard_game(flags=1000), tmp_path / "replay.html"
    (tmp_path / "record.json").write_text(json.dumps(match.record()))
    assert capped("view", tmp_path / "record.json", "--out", page).returncode == 0
    saved = contents(page.read_text("utf-8"))
    assert 0 < len(saved["odds"]) < len(saved["frames"]) == len(match.moves) + 1
