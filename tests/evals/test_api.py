"""`fogtable.evaluate`, as a notebook calls it."""

import asyncio
import json
import random
import shutil
import signal
import threading
from functools import partial
from itertools import count

import pytest

import fogtable
from fogtable import Rejected
from fogtable.evals.api import plan_runs
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from tests.manual import blocks

evaluate = partial(fogtable.evaluate, games=3, baseline=False)


def opener(skip=0):
    def play(view):
        covered = [cell for cell, shown in enumerate(view.cells) if shown == "#"]
        y, x = divmod(covered[-skip], view.width)
        return {"type": "open", "x": x, "y": y, "comment": "long " * 500}

    return play


def test_it_plays_a_closure_inside_a_running_loop_and_gives_the_summary(tmp_path):
    async def cell():
        return evaluate(opener(), suite="beginner", seed=1, out=tmp_path / "run")

    summary = asyncio.run(cell())
    assert summary == json.loads((tmp_path / "run" / "summary.json").read_text())
    assert (summary["agent"], summary["seed"], summary["games"]) == ("play", "1", 3)
    assert summary["calls"] == summary["moves"] > summary["illegal_moves"] == 0
    assert evaluate(opener(), seed=1) == summary


def test_the_manuals_example_runs_and_renews_its_replays(tmp_path, monkeypatch, capsys):
    (example,) = blocks("docs/evaluation.md", "python")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert 0.5 < float(capsys.readouterr().out) < 1
    replay = next(tmp_path.glob("runs/a/replays/*"))
    page = replay.read_bytes()
    replay.write_text("As an earlier release told it.")
    exec(example, {})
    assert len(replay.read_bytes()) == pytest.approx(len(page), rel=0.01)


class Agent:
    def __init__(self, bot):
        self.bot = bot

    def __call__(self, view):
        game = fogtable.new_match("minesweeper").game
        return game.bots[self.bot](fogtable.Chance(str(random.random())))(view)


def test_the_same_function_resumes_after_a_few_games_are_put_to_it_again(tmp_path):
    calls = count()

    def counting(view):
        next(calls)
        return Agent("safest")(view)

    first = evaluate(counting, games=40, out=tmp_path)
    assert evaluate(counting, games=40, out=tmp_path) == first
    assert 200 < next(calls) - first["calls"] < first["calls"] / 2


@pytest.mark.parametrize("has_records", [True, False])
def test_a_function_is_judged_by_its_moves_and_not_by_its_code(tmp_path, has_records):
    first = evaluate(Agent("solver"), out=tmp_path)
    if not has_records:
        shutil.rmtree(tmp_path / "records")
    before = [(tmp_path / name).read_bytes() for name in ("run.json", "summary.json")]
    with pytest.raises(
        Rejected, match=r"Agent has changed since .* in game 2, (move 2|it has ano)"
    ):
        evaluate(Agent("random"), games=5, out=tmp_path)
    assert [(tmp_path / name).read_bytes() for name in ("run.json", "summary.json")] == before
    assert evaluate(Agent("solver"), out=tmp_path) == first
    assert evaluate(Agent("random"), out=tmp_path, same_agent=True) == first


def test_a_function_and_a_bot_of_one_name_do_not_share_a_folder(tmp_path):
    def solver(view):
        return opener()(view)

    for number, agents in enumerate([(solver, "solver"), ("solver", solver)]):
        evaluate(agents[0], out=tmp_path / str(number))
        with pytest.raises(Rejected, match="changed since"):
            evaluate(agents[1], out=tmp_path / str(number))


def test_a_function_that_raises_shows_its_traceback_and_leaves_random_alone():
    before = random.getstate()
    with pytest.raises(Rejected, match="<lambda> raised ZeroDivisionError") as raised:
        evaluate(lambda view: 1 / 0)
    assert "1 / 0" in raised.value.__notes__[0]
    assert random.getstate() == before


def test_an_interrupt_stops_it_and_frees_the_folder(tmp_path):
    calls = count()

    def play(view):
        if next(calls) == 10:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return opener()(view)

    with pytest.raises(KeyboardInterrupt):
        evaluate(play, games=100_000, out=tmp_path)
    assert evaluate(play, out=tmp_path)["games"] == 3


def test_a_list_is_a_batch_only_where_batches_are_allowed():
    def play(view):
        return [opener(1)(view), opener(2)(view)]

    assert evaluate(play)["endings"] == {"illegal_moves": 3}
    batched = evaluate(play, batch=True)
    assert batched["illegal_moves"] == 0 < batched["calls"] < batched["moves"]


def test_giving_up_shows_beside_a_clean_blunder_rate():
    summary = evaluate(lambda view: None)
    assert (summary["blunders"]["count"], summary["excess_risk"]["mean"]) == (0, 0)
    assert summary["abandoned"] == 3


def test_a_bot_plays_any_game_by_its_kind():
    assert evaluate("safest", "Minesweeper", config={"mines": 1})["wins"] == 3
    assert evaluate("random", "spy_alley", games=1, config={"players": 2})["suite"] == "spy-alley"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"games": "3"}, "--games must be from 1"),
        ({"history": 2}, "for model: agents only"),
        ({"price": (-1, 2)}, "price.0 must be greater"),
        ({"config": [1]}, "config must be"),
        ({"lucky": True}, "There is no option lucky"),
    ],
)
def test_bad_input_names_its_cause(options, complaint):
    with pytest.raises(Rejected, match=complaint):
        evaluate("random", **options)


def test_a_function_that_has_the_baselines_name_is_not_taken_for_it():
    def solver(view):
        return opener()(view)

    summary = fogtable.evaluate(solver, games=3)
    assert (summary["wins"], summary["baseline"]["wins"]) == (0, 3)


@pytest.mark.parametrize("name", ["safest", opener(1)])
def test_an_agent_plays_the_same_in_a_seat_as_in_a_job(name, tmp_path):
    [(_, [agent], [settings], *_)] = plan_runs(
        [name], "beginner", tmp_path, games=1, in_process=True
    )

    async def both():
        trial = Trial(settings, 0)
        async with agent.player(trial, 1, None) as answer:
            while not trial.is_over:
                trial.submit(await answer(trial.turn()))
        whole = await agent.play([settings], 0)
        await agent.stop()
        return finish(trial), whole

    seated, whole = asyncio.run(both())
    assert seated == whole
