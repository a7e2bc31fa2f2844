import json
import os
import subprocess
import sys

import pytest

import fogtable
from fogtable import Chance


def run(*arguments, given, **environment):
    command = [sys.executable, "-m", "fogtable", *arguments]
    env = os.environ | environment
    return subprocess.run(command, input=given, env=env, capture_output=True, text=True)


def test_analyze_gives_json_row_by_row():
    position = {"width": 3, "height": 2, "mines": 1, "rows": ["01#", "01F"]}
    plain = json.loads(run("analyze", "-", "--json", given=json.dumps(position)).stdout)
    assert plain["probabilities"] == [None, None, 0.5, None, None, 0.5]
    fenced = f"```json\n{json.dumps(position)}\n```"
    trusting = json.loads(run("analyze", "-", "--json", "--trust-flags", given=fenced).stdout)
    assert trusting["probabilities"] == [None, None, 0, None, None, 1]


def test_analyze_draws_a_coloured_board():
    shown = run("analyze", "-", "--mines", "1", given="01.\n01.\n01.", FORCE_COLOR="1").stdout
    assert shown.count(" ok\x1b[0m") == 2
    assert "Certainly safe: (x=2, y=0), (x=2, y=2)." in shown


def test_analyze_says_when_it_passes_the_budget():
    board = "\n".join(
        "".join("2" if x % 2 and y % 2 else "#" for x in range(41)) for y in range(41)
    )
    answer = json.loads(run("analyze", "-", "--mines", "420", "--json", given=board).stdout)
    assert (answer["probabilities"], answer["exact"]) == (None, False)


@pytest.mark.parametrize(
    ("command", "given", "cause"),
    [
        ("analyze", "Mines: 3\n3#\n1#", "the 3 at (x=0, y=0)"),
        ("review", '{"rows": []}', "fogtable analyze"),
    ],
)
def test_bad_input_gets_one_line(command, given, cause):
    result = run(command, "-", "--json", given=given)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_review_reads_our_records():
    match = fogtable.new_match("minesweeper", seed="reviewed")
    bot = match.game.bots["random"](Chance("reviewed"))
    while not match.outcome:
        match.act(bot(match.view()))
    result = run("review", "-", "--json", given=json.dumps(match.record()))
    assert json.loads(result.stdout) == match.review()


def test_review_reads_a_game_from_elsewhere():
    moves = [{"type": "open", "x": 0, "y": 0}, {"type": "open", "x": 3, "y": 1}]
    game = {"width": 4, "height": 3, "mines": [[3, 1]], "moves": moves}
    assert (
        "Move 2, open (x=3, y=1), known_mine" in run("review", "-", given=json.dumps(game)).stdout
    )


def test_analyze_in_python_loads_no_web_stack_or_terminal_library():
    program = "import sys, fogtable; fogtable.analyze('1#', 1); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fogtable.games.minesweeper.analysis" in loaded
    assert not {"httpx2", "starlette", "fastapi", "typer", "rich", "numpy"} & set(loaded)
