"""A user's Python function as the agent."""

import json

import pytest

from fogtable import Rejected
from tests.evals.commands import evaluate, fogtable, record, results, start

FIRST_COVERED = """
def first_covered(view):
    for y in range(view.height):
        for x in range(view.width):
            if view.board[y][x] == "#":
                return {"type": "open", "x": x, "y": y}
"""


def test_whatever_it_prints_stays_out_of_the_json(out, function):
    agent = function(f"""{FIRST_COVERED}
import os
print("importing")
def play(view):
    print("thinking")
    os.write(1, b"from below")
    return first_covered(view)
""")
    with start(out, agent, 3) as process:
        output, errors = process.communicate()
    assert (process.returncode, json.loads(output)["games"]) == (0, 3)
    assert all(text in errors for text in ("importing", "thinking", "from below"))


def test_it_gets_the_error_of_an_illegal_move_if_it_asks(out, function):
    agent = function(f"""{FIRST_COVERED}
def play(view, error=None):
    return {{**first_covered(view), "comment": error}} if error else (0, 0)
""")
    summary = evaluate(out, agent, 2)
    assert summary["illegal_moves"] == summary["moves"] > 0
    assert record(out, 0)["moves"][1]["comment"] == "An action must be a dict, not [0, 0]."


def test_it_may_use_random_its_neighbours_and_our_bots(tmp_path, function):
    function(
        "from fogtable.core.registry import find_game\nbots = find_game('minesweeper').bots",
        "helper.py",
    )
    agent = function("""
import random, fogtable, helper
def play(view):
    return helper.bots["random"](fogtable.Chance(str(random.random())))(view)
""")
    one, other = (evaluate(tmp_path / str(n), agent, 6, "--concurrency", n) for n in (1, 2))
    assert one == other
    assert one["illegal_moves"] == 0 < one["moves"]


def test_a_change_to_a_module_that_it_imports_is_noticed(out, function):
    function(FIRST_COVERED, "helper.py")
    agent = function("def play(view):\n    import helper\n    return helper.first_covered(view)")
    evaluate(out, agent, 1)
    function(FIRST_COVERED.replace('"open"', '"flag"'), "helper.py")
    with pytest.raises(Rejected, match="A module that the agent's file imports has changed"):
        evaluate(out, agent, 2)


@pytest.mark.parametrize("others", [(), ("--agent", "bluffer")], ids=["eval", "tournament"])
def test_replaced_weights_are_noticed_although_no_code_changed(tmp_path, out, function, others):
    agent = function("""
import fogtable, pathlib, random
name = pathlib.Path(__file__).with_name("weights.txt").read_text()
def play(view):
    bots = fogtable.new_match("spy_alley").game.bots
    return bots[name](fogtable.Chance(str(random.random())))(view)
""")
    command = ("tournament", "--game", "spy_alley") if others else ("eval", "--suite", "spy-alley")
    options = *command, "--agent", agent, *others, "--concurrency", 1, "--out", out, "--games"
    (tmp_path / "weights.txt").write_text("collector")
    fogtable(*options, 1)
    fogtable(*options, 2)
    (tmp_path / "weights.txt").write_text("random")
    with pytest.raises(Rejected, match=r"has changed since .* in game 1, move \d+ was"):
        fogtable(*options, 3)


@pytest.mark.parametrize(
    ("crash", "complaint"),
    [
        ("1 / 0", "agent.py:play raised ZeroDivisionError at line 13: division by zero"),
        ("sys.exit(0)", "raised SystemExit"),
        ("os._exit(0)", "The process that ran agent.py:play died"),
    ],
)
def test_a_crash_stops_the_run_and_is_no_lost_game(out, function, crash, complaint):
    source = f"""{FIRST_COVERED}
import itertools, os, sys
calls = itertools.count()
def play(view):
    if next(calls) >= 20:
        # Some games have ended by now.
        CRASH
    return first_covered(view)
"""
    with pytest.raises(Rejected, match=complaint):
        evaluate(out, function(source.replace("CRASH", crash)), 30)
    before = json.loads((out / "summary.json").read_text())
    assert 0 < before["games"] == len(results(out)) == 30 - before["unfinished"] < 30
    assert set(before["endings"]) <= {"mine", "cleared"}

    mended = function(source.replace("CRASH", "pass"))
    with pytest.raises(Rejected, match=r"file .* changed .* --same-agent"):
        evaluate(out, mended, 30)
    assert evaluate(out, mended, 30, "--same-agent")["games"] == 30


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("def play(view:", "Importing agent.py raised SyntaxError"),
        ("def other(view): pass", 'agent.py has no function named "play"'),
        ("async def play(view): pass", "must be a plain function"),
    ],
)
def test_a_function_that_cannot_be_loaded_makes_no_folder(out, function, source, complaint):
    with pytest.raises(Rejected, match=complaint):
        evaluate(out, function(source), 1)
    assert not out.exists()
