"""The OpenSpiel example: games that Fogtable's authors did not write, with payoffs."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tomllib
from collections import Counter

import pytest

from tests.evals.commands import results
from tests.example import ROOT
from tests.programs import find_program
from tests.servers import Server, environment, run_command

EXAMPLE = ROOT / "examples" / "openspiel"
PROJECT = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]
KINDS = list(PROJECT["entry-points"]["fogtable.games"])
# Each is scored here as its rules tell a model, and OpenSpiel must agree.
RULES_ARE_TRUE = """
import sys
from fogtable import Chance, new_match
from fogtable.testing import check_game

def dice(hands, played):
    bid, challenger = played[-2], played[-1]["seat"]
    found = sum(die in (str(bid["face"]), "6") for hand in hands.values() for die in hand)
    return (1 if challenger == 1 else -1) * (1 if found < bid["count"] else -1)

def poker(hands, played):
    stakes, size, shared = {1: 1, 2: 1}, 2, None
    for move in played:
        if move["type"] == "turned_up":
            size, shared = 4, move["card"]
        elif move["type"] in ("fold", "pass"):
            if stakes[move["seat"]] < max(stakes.values()):
                return stakes[2] if move["seat"] == 2 else -stakes[1]
        elif move["type"] == "bet":
            stakes[move["seat"]] += 1
        else:
            stakes[move["seat"]] = max(stakes.values()) + size * (move["type"] == "raise")
    one, other = ((c == shared, ["jack", "queen", "king"].index(c)) for (c,) in hands.values())
    return stakes[1] * ((one > other) - (one < other))

for kind in sys.argv[1:]:
    check_game(kind)
    for seed in range(200):
        match, chance = new_match(kind, seed=seed), Chance("moves", seed)
        while not match.outcome:
            match.act(chance.choice(match.legal_actions()))
        view = match.view(None)
        won = (dice if "dice" in kind else poker)(view.hands, view.played)
        assert match.outcome.payoffs == (won, -won), (kind, view)
    print(kind)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("openspiel")
    source = shutil.copytree(EXAMPLE, folder / "source")
    (open_spiel,) = (each for each in PROJECT["dependencies"] if "spiel" in each)
    install = ["pip", "install", "--python", sys.executable, "--no-deps", "--target"]
    subprocess.run([find_program("uv"), *install, folder / "site", source, open_spiel], check=True)
    return {"PYTHONPATH": folder / "site"}


def fogtable(installed, *arguments, **options):
    done = run_command(*arguments, env=installed, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_game_passes_the_check_and_pays_as_its_rules_say(installed):
    command = [sys.executable, "-c", RULES_ARE_TRUE, *KINDS]
    checked = subprocess.check_output(command, env=environment(**installed), text=True)
    assert checked.split() == ["kuhn_poker", "leduc_poker", "openspiel_liars_dice"]


def test_each_is_played_at_a_hosted_table_for_payoffs(installed, tmp_path):
    with Server(tmp_path, env=installed) as host:
        ada = host.player()
        for kind in KINDS:
            path = ada.create(kind, bots=["random"])
            assert list(ada.game(path)["hands"]) == ["1"]
            while not (game := ada.game(path, wait=50))["outcome"]:
                ada.post(f"{path}/actions", json=game["legal"][-1]).raise_for_status()
            won, lost = game["outcome"]["payoffs"]
            assert won == -lost and list(game["hands"]) == ["1", "2"]
        record = host.http.get(f"{path}/record").text
    verified = json.loads(fogtable(installed, "verify", "-", "--json", input=record))
    assert verified["outcome"] == game["outcome"]


def test_the_readmes_round_robin_ranks_by_payoff_and_not_by_wins(installed, tmp_path):
    _, command = re.findall("```sh\n(.*?)```", (EXAMPLE / "README.md").read_text("utf-8"), re.S)
    printed = fogtable(installed, *command.replace("\\", "").split()[1:], cwd=tmp_path)
    out = tmp_path / "runs" / "kuhn"
    summary = json.loads((out / "summary.json").read_text())
    ranking = {each["agent"]: each for each in summary["ranking"]}
    best, aggressive = summary["ranking"][0], ranking["aggressive"]
    assert (summary["measure"], best["agent"]) == ("payoff", "equilibrium")
    assert best["win_rate"] < aggressive["win_rate"]
    assert best["payoff"]["interval"][0] > 0 > aggressive["payoff"]["mean"]
    assert sum(each["payoff"]["mean"] for each in ranking.values()) == pytest.approx(0)
    seats = Counter(tuple(e and e["seat"] for e in game["entrants"]) for game in results(out))
    assert list(seats.values()) == [500] * 6

    with (out / "games.csv").open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["agent"] == "aggressive"]
    for name in ("bluffs", "payoff"):
        assert sum(float(row[name]) for row in rows) == pytest.approx(
            aggressive[name]["mean"] * 2000
        )
    assert aggressive["bluffs"]["mean"] > ranking["cautious"]["bluffs"]["mean"] == 0
    report = (out / "report.html").read_text("utf-8")
    assert report.count("Bluffs") == printed.count("Bluffs") == 3
    assert (out / re.search('href="(replays/.*?)"', report)[1]).exists()


def test_runs_compare_by_payoff_or_by_the_games_own_figure(installed, tmp_path):
    for bot in ("aggressive", "equilibrium"):
        options = "--suite", "kuhn_poker", "--games", 600, "--concurrency", 1, "--json"
        played = fogtable(installed, "eval", "--agent", bot, *options, "--out", tmp_path / bot)
    assert json.loads(played)["baseline"]["payoff"] == json.loads(played)["payoff"]
    runs = tmp_path / "aggressive", tmp_path / "equilibrium"
    page = "--out", tmp_path / "page.html"
    for measure, best in (("payoff", "equilibrium"), ("bluffs", "aggressive")):
        asked = ("--measure", measure) * (measure != "payoff")
        found = json.loads(fogtable(installed, "compare", *runs, *asked, *page, "--json"))
        assert (found["measure"], found["ranking"][0]["agent"]) == (measure, best)


def test_the_source_knows_nothing_of_it():
    sources = (path.read_text("utf-8").lower() for path in (ROOT / "src").rglob("*.py"))
    assert not any(word in text for text in sources for word in ("spiel", "kuhn", "leduc"))
