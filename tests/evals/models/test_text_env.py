"""`TextEnv` against `fogtable eval --no-tools`, and as a new user meets it."""

import json
import subprocess
import sys
from random import Random
from unittest.mock import ANY

import pytest

from fogtable import Chance, TextEnv
from fogtable.core.bots import new_bot
from tests.evals import test_plugins
from tests.evals.commands import evaluate, record, results
from tests.evals.stand_in import MODEL, says
from tests.example import LiarsDice
from tests.manual import blocks

install = test_plugins.install

HEAVY = "asyncio fastapi gymnasium httpx2 inspect_ai jinja2 mcp multiprocessing numpy rich typer"


def replies(env, bot, random):
    """Sound moves in several forms, with some that are illegal and some that are no move."""
    game, play = env.match.game, new_bot(env.match.game, bot, Chance("player"))
    yield "I need a moment."
    while True:
        move = json.dumps(game.dump_action(play(env.match.position.state)))
        wrong = json.dumps({game.action_key: "dance"})
        yield random.choice([f"ANSWER: {move}", f"So.\n```json\n{move}\n```"] * 3 + [wrong])


@pytest.mark.parametrize(
    ("suite", "bot", "options", "flags", "score"),
    [
        ("beginner", "safest", {"max_moves": 14}, ["--max-moves", 14], "won"),
        (
            "minesweeper",
            "random",
            {"luck_free": True, "batch": True, "config": {"mines": 30}},
            ["--luck-free", "--batch", "--config", "mines=30"],
            "luck_free",
        ),
        ("puzzles", "solver", {}, [], "reward"),
        ("spy-alley", "bluffer", {"max_moves": 5}, ["--max-moves", 5], "won"),
        ("liars_dice", "cautious", {"retries": 1}, ["--retries", 1], "won"),
    ],
)
def test_the_same_replies_meet_the_same_prompts_and_results(
    out, provider, install, suite, bot, options, flags, score
):
    install(LiarsDice())
    env, asked, said, games = TextEnv(suite, **options), [], [], []
    for index in range(2):
        prompt, _ = env.reset(seed=7, index=index)
        total, script = 0, replies(env, bot, Random(index))
        while not env.match.outcome:
            asked.append([*filter(None, [env.system]), prompt])
            said.append(next(script))
            prompt, reward, _, _, info = env.step(said[-1])
            total += reward
        games.append((total, info["won"], info["stopped_by"], env.match.record()))

    provider.answer = lambda prompt: says(said.pop(0))
    evaluate(out, MODEL, 2, "--suite", suite, "--seed", 7, "--no-tools", *flags, *provider.options)
    assert [[m["content"] for m in request["messages"]] for request in provider.requests] == asked
    assert [[*own, played | {"seats": ANY}] for *own, played in json.loads(json.dumps(games))] == [
        [result[score], result["won"], result["stopped_by"], record(out, result["index"])]
        for result in results(out)
    ]


@pytest.mark.system
def test_the_guides_example_runs_and_loads_no_heavy_library():
    program, _ = blocks("docs/guides/train.md", "python")
    check = f"import sys; print('loaded:', sys.modules.keys() & {set(HEAVY.split())})"
    printed = subprocess.check_output([sys.executable, "-c", f"{program}\n{check}"], text=True)
    assert printed.endswith("0.05 ['safe']\n0.0 ['known_mine']\nloaded: set()\n")
