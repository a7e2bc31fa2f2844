"""`fogtable tournament`: bots, functions and models at one table."""

import csv
import json
import os
import re
import signal
import subprocess
import threading
from collections import Counter

import pytest

from fogtable import Chance, Rejected, new_match, verify
from fogtable.core.registry import find_game
from fogtable.evals.api import plan_tournament
from tests.evals.commands import evaluate, fogtable, record, results, wait_until
from tests.evals.stand_in import KEY, fails, says, tokens
from tests.servers import COMMAND

MODELS = "model:openai-api/local/one", "model:openai-api/local/other"
PLAYS_ONE_VERSION = """
import fogtable
from strategy import BOT

bot = fogtable.new_match("spy_alley").game.bots["bluffer"](fogtable.Chance("any"))

def play(view):
    return bot(view) if BOT else {"player_action": "cheat"}
"""
LOOKS_FOR_THE_SEED = """
import gc, os, re, sys

control = ["control-" + "7" * 9]

def play(view):
    frames = []
    while len(frames) < 100 and (frame := frames[-1].f_back if frames else sys._getframe()):
        frames.append(frame)
    holders = [sys.argv, dict(os.environ), *(each.f_locals for each in frames), *gc.get_objects()]
    held = gc.get_referents(*holders, *gc.get_referents(*holders))
    texts = [each for each in held if type(each) is str]
    found = {seed[1] for text in texts if (seed := re.fullmatch("([a-z]+)-7{9}", text))}
    return {"player_action": "roll_die", "comment": " ".join(sorted(found))}
"""


def arguments(out, agents, games, *options):
    entries = [word for agent in agents for word in ("--agent", agent)]
    chosen = ["--game", "spy_alley", *entries, "--games", games, "--out", out, *options]
    return ["tournament", "--concurrency", "1", *map(str, chosen)]


def tournament(*given):
    return json.loads(fogtable(*arguments(*given), "--json"))


def takes_the_first_action(prompt):
    """The first that is ready to send, with no ITEM or SEAT to fill in."""
    action = json.loads(re.search(r'\{"player_action"[^A-Z\n]*?\}', prompt)[0])
    return says("", (action.pop("player_action"), json.dumps(action)))


def test_bots_take_every_seat_in_turn_on_new_deals_and_are_ranked(out):
    agents = ["random", "detective", "random"]
    text = fogtable(*arguments(out, agents, 3))
    ranking = tournament(out, agents, 9)["ranking"]
    assert "random #1" in text
    assert (ranking[0]["agent"], ranking[0]["games"]) == ("detective", 9)
    assert sum(each["wins"] for each in ranking) == 9
    assert all(each["wins"] + sum(each["losses"].values()) == 9 for each in ranking)
    assert ranking[0]["interval"][0] < ranking[0]["win_rate"] == ranking[0]["wins"] / 9
    seats = [[each["seat"] for each in table["entrants"]] for table in results(out)]
    assert [Counter(own) for own in zip(*seats, strict=True)] == [{1: 3, 2: 3, 3: 3}] * 3
    assert len({record(out, index)["seed"] for index in range(9)}) == 9
    for table in results(out):
        (winner,) = (each["seat"] for each in table["entrants"] if each["won"])
        assert verify(record(out, table["index"])).outcome.winner == winner
    assert "Game 8:" in (out / "report.html").read_text("utf-8")

    with pytest.raises(Rejected, match='agent was "detective", not "bluffer"'):
        tournament(out, ["random", "bluffer", "random"], 9)
    with pytest.raises(Rejected, match="a tournament of 3 agents"):
        tournament(out, agents[:2], 9)
    with pytest.raises(Rejected, match="made by fogtable tournament"):
        evaluate(out, "random", 1)


@pytest.mark.parametrize(
    ("agents", "options", "complaint"),
    [
        (1, (), "has 2 seats, and there is 1 agent"),
        (7, (), "7 agents can form 35 tables of 4, and each needs a game"),
        (65, (), "number of agents must be from 1 to 64"),
        (3, ("--config", "players=4"), "has 4 seats, and there are 3 agents"),
        (2, ("--game", "minesweeper"), "one seat"),
        (2, ("-G", "temperature=0"), "for model: agents only"),
    ],
)
def test_a_table_that_cannot_be_is_refused_and_nothing_is_written(out, agents, options, complaint):
    with pytest.raises(Rejected, match=complaint):
        tournament(out, ["random"] * agents, 1, *options)
    assert not out.exists()


def test_more_agents_than_seats_play_every_table_equally_often(out):
    agents, options = ["random", "detective", "collector"], ("--config", "players=2", "--batch")
    summary = tournament(out, agents, 14, *options)
    seats = Counter(tuple(e and e["seat"] for e in game["entrants"]) for game in results(out))
    assert (summary["games"], list(seats.values())) == (12, [2] * 6)
    assert [each["games"] for each in summary["ranking"]] == [8] * 3
    assert summary["ranking"][0]["agent"] == "detective"
    with (out / "games.csv").open(newline="", encoding="utf-8") as file:
        wins = Counter(row["agent"] for row in csv.DictReader(file) if row["won"] == "1")
    assert all(wins[each["agent"]] == each["wins"] for each in summary["ranking"])
    assert (out / "replays" / "11.html").exists()
    assert [seat["name"] for seat in record(out, 2)["seats"]] == ["detective", "collector"]


def test_a_functions_process_holds_no_seed(out, function):
    arguments_ = arguments(out, [function(LOOKS_FOR_THE_SEED), "random"], 1, "--max-moves", 1)
    subprocess.run([*COMMAND, *arguments_, "--seed", "needle-" + "7" * 9], check=True)
    assert record(out, 0)["moves"][0]["comment"] == "control"


def test_models_have_a_price_and_bots_have_none(out, provider):
    provider.answer = takes_the_first_action
    options = "--max-moves", 2, "--price", "10,100", *provider.options
    ranking = tournament(out, [MODELS[0], "collector"], 1, *options)["ranking"]
    assert {each["agent"]: each["cost"] for each in ranking} == {
        MODELS[0]: 0.004,
        "collector": None,
    }


def test_two_versions_of_a_module_meet_and_illegal_moves_cost_only_their_own_seat(out, tmp_path):
    for version, works in (("old", False), ("new", True)):
        (tmp_path / version).mkdir()
        (tmp_path / version / "strategy.py").write_text(f"BOT = {works}")
        (tmp_path / version / "bot.py").write_text(PLAYS_ONE_VERSION)
    agents = [f"{tmp_path}/old/bot.py:play", f"{tmp_path}/new/bot.py:play", "bluffer"]
    ranking = tournament(out, agents, 2)["ranking"]
    old, new, bluffer = sorted(ranking, key=lambda each: each["entrant"])
    assert (old["losses"], old["illegal_moves"], old["moves"]) == ({"illegal_moves": 2}, 8, 0)
    assert (new["illegal_moves"], new["wins"] + bluffer["wins"]) == (0, 2)
    assert new["moves"] > 20


def test_a_providers_failure_voids_the_game_for_all(out, provider):
    def answer(prompt):
        return takes_the_first_action(prompt) if len(provider.requests) < 3 else fails(400)

    provider.answer = answer
    with pytest.raises(Rejected, match="not counted as lost: 1"):
        tournament(out, [MODELS[0], "collector"], 1, *provider.options)
    summary = json.loads((out / "summary.json").read_text())
    assert (summary["games"], summary["unfinished"]) == (0, 1)
    assert [(each["wins"], each["losses"]) for each in summary["ranking"]] == [(0, {})] * 2
    assert summary["ranking"][0]["tokens"] == tokens(200, 20)


def test_models_resume_after_ctrl_c_without_paying_twice_and_see_only_their_own_seat(out, provider):
    given = out, [*MODELS, "collector", "random"], 2, "--max-moves", 6, *provider.options
    interrupted = threading.Event()

    def answer(prompt):
        if len(provider.requests) == 18:
            interrupted.wait(60)
        return takes_the_first_action(prompt)

    provider.answer = answer
    with subprocess.Popen([*COMMAND, *arguments(*given)], start_new_session=True) as first:
        wait_until(lambda: len(provider.requests) == 18)
        os.killpg(first.pid, signal.SIGINT)
        assert first.wait(60) == 130
    interrupted.set()
    assert len(results(out)) == 1

    ranking = tournament(*given)["ranking"]
    asked = [(each["model"], each["messages"][-1]["content"]) for each in provider.requests]
    assert asked.pop(17) == asked[17]  # the one call that was cut short
    assert len(asked) == sum(each["calls"] for each in ranking if each["agent"] in MODELS) == 24

    told = []
    for table in results(out):
        played = record(out, table["index"])
        lines = (out / "transcripts" / f"{table['index']}.jsonl").read_text().splitlines()
        models = {
            each["seat"]: name
            for each, name in zip(table["entrants"], ("one", "other"), strict=False)
        }
        for exchange in map(json.loads, lines):
            prompt = exchange["messages"][-1]["content"]
            assert prompt.startswith(text_for(played, exchange["seat"], exchange["after"]))
            told.append((models[exchange["seat"]], prompt))
    assert told == asked
    assert not any(KEY.encode() in path.read_bytes() for path in out.rglob("*.*"))


def text_for(played, seat, actions):
    """What a seat would be shown after so many actions if all that it cannot see were redealt."""
    match = new_match(played["kind"], played["config"], played["seed"])
    position = match.position
    for move in played["moves"]:
        if move["type"] == "action" and position.last_action_id == actions:
            break
        position, _ = position.redo(move)
    twin = match.game.shuffle_secrets(position.state, seat, Chance("other secrets"))
    return match.game.text(match.game.view(twin, seat))


@pytest.mark.parametrize(("masters", "others"), [(2, 2), (3, 2), (2, 5)])
def test_several_masterminds_are_refused_beside_several_others(out, masters, others):
    agents = ["--agent=Mastermind"] * masters + ["--agent=bluffer"] * others
    with pytest.raises(Rejected, match="guard against the other players harder"):
        fogtable("tournament", "--game", "spy_alley", *agents, "--out", out)
    assert not out.exists()


@pytest.mark.parametrize(("masters", "others"), [(3, 1), (1, 3), (2, 0)])
def test_masterminds_that_can_bend_no_ranking_are_let_in(out, masters, others):
    agents = ["mastermind"] * masters + ["bluffer"] * others
    (plan,) = plan_tournament(agents, find_game("spy_alley"), out, {}, games=1)
    assert [each.agent for each in plan.entrants] == agents
