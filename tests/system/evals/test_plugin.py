"""The example plug-in, which says nothing about evaluations, is evaluated like any game."""

import json
import subprocess
import sys

from tests.evals.commands import eval_arguments, results
from tests.evals.stand_in import MODEL, says
from tests.example import EXAMPLE
from tests.servers import environment

AGENT = """
from liars_dice import Bid, Challenge

def play(view):
    return Challenge() if view.bid else Bid(count=1, face=view.dice[0])
"""
EACH_COMMAND = """
import json, sys
from fogtable.cli.commands import app
for arguments in json.loads(sys.argv[1]):
    app(arguments, standalone_mode=False)
"""


def bids_or_challenges(prompt):
    opening = "bid", '{"count": 1, "face": 1}'
    return says("", opening if "Last bid: none" in prompt else ("challenge", "{}"))


def test_bots_a_function_and_a_model_play_it_and_compare(tmp_path, provider, function):
    installed = tmp_path / "site" / "liars_dice-1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: liars_dice\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[fogtable.games]\nliars_dice=liars_dice:LiarsDice")
    provider.answer, suite = bids_or_challenges, ("--suite", "liars_dice")
    commands = [
        eval_arguments(tmp_path / "cautious", "cautious", 200, *suite),
        eval_arguments(tmp_path / "random", "random", 200, *suite, "--baseline"),
        eval_arguments(tmp_path / "function", function(AGENT), 4, *suite),
        eval_arguments(tmp_path / "model", MODEL, 4, *suite, *provider.options),
        ["compare", "--json", str(tmp_path / "cautious"), str(tmp_path / "random")],
    ]
    printed = subprocess.check_output(
        [sys.executable, "-c", EACH_COMMAND, json.dumps(commands)],
        env=environment(PYTHONPATH=f"{EXAMPLE}:{installed.parent}"),
    )
    cautious, random, _, model, comparison = map(json.loads, printed.splitlines())

    for name in ("cautious", "random", "function", "model"):
        games = results(tmp_path / name)
        assert [game["seat"] for game in games[:4]] == [1, 2, 1, 2]
        assert {(game["ending"], game["illegal_moves"]) for game in games} == {("challenge", 0)}
        assert "How the games ended" in (tmp_path / name / "report.html").read_text("utf-8")
    assert random["baseline"]["wins"] == cautious["wins"] > random["wins"]
    assert comparison["pairs"][0]["settled"] and comparison["pairs"][0]["difference"] > 0
    assert model["reckless"] is model["excess_risk"] is model["cleared"] is None
    tools = {tool["function"]["name"]: tool["function"] for tool in provider.requests[0]["tools"]}
    assert tools["bid"]["parameters"]["required"] == ["count", "face"]
    assert tools["challenge"]["parameters"]["properties"] == {}
