"""Models, through Inspect's OpenAI-compatible provider and a stand-in on loopback."""

import gc
import json
import subprocess
import sys
import threading
from itertools import count

import pytest

import fogtable
from fogtable import Rejected
from tests.evals.commands import eval_arguments, evaluate, record, results, start
from tests.evals.stand_in import KEY, MODEL, fails, plays_well, safest_cell, says, tokens


def without_spending(summary):
    return {name: value for name, value in summary.items() if name not in ("calls", "tokens")}


def test_the_prompt_holds_no_secret_and_does_not_grow(out, provider):
    options = "--suite", "expert", "--seed", "long-3", "--luck-free"
    summary = evaluate(out, MODEL, 1, *provider.options, *options)
    calls, sizes = len(provider.requests), [len(json.dumps(each)) for each in provider.requests]
    assert calls == summary["moves"] > 150
    assert max(sizes) - min(sizes) < 20
    assert summary["tokens"] == tokens(100 * calls, 10 * calls)
    assert summary["blunders"]["count"] == summary["illegal_moves"] == 0
    game, sent = record(out, 0), json.dumps(provider.requests)
    assert not any(secret in sent for secret in ("long-3", game["seed"], game["seed_commitment"]))
    tools = [tool["function"]["name"] for tool in provider.requests[0]["tools"]]
    assert tools == ["open", "flag", "chord"]


def test_a_model_without_tools_marks_its_answer(out, provider):
    def answer(prompt):
        return says(f"Not (0,0).\nANSWER: {json.dumps({'type': 'open', **safest_cell(prompt)})}")

    provider.answer = answer
    assert evaluate(out, MODEL, 1, *provider.options, "--no-tools")["wins"] == 1
    assert "tools" not in provider.requests[0]
    assert fogtable.verify(record(out, 0)).moves[1].comment.startswith("Not (0,0).")


def test_a_model_plays_spy_alley_by_its_tools(out, provider):
    provider.answer = lambda prompt: says("", ("roll_die", "{}"))
    summary = evaluate(out, MODEL, 1, *provider.options, "--suite", "spy-alley", "--max-moves", 1)
    assert (summary["moves"], summary["endings"]) == (1, {"move_cap": 1})
    tools = {tool["function"]["name"]: tool["function"] for tool in provider.requests[0]["tools"]}
    assert tools["make_accusation"]["parameters"]["required"] == ["target_player_id", "nationality"]


def test_a_models_nonsense_is_an_illegal_move_that_it_hears_about(out, provider):
    replies = [
        says("Bananas."),
        says("", ("open", '{"x": 3, "y": ')),
        says("", ("open", '{"x": 99, "y": 0}')),
        says("", ("dig", '{"x": 0, "y": 0}')),
    ]
    provider.answer = lambda prompt: replies.pop(0)
    summary = evaluate(out, MODEL, 1, *provider.options)
    assert (summary["illegal_moves"], summary["endings"]) == (4, {"illegal_moves": 1})
    assert all(
        part in provider.prompts[3] for part in ("holds no move", "off the board", "game: 1")
    )


def test_a_providers_passing_failures_change_no_result(tmp_path, provider):
    expected = evaluate(tmp_path / "calm", MODEL, 2, *provider.options)
    no_choices = 200, {**says("")[1], "choices": []}
    faults = [fails(429), fails(500), (200, b"<html>Bad gateway"), no_choices, (200, b"[]")]
    calls = count()

    def answer(prompt):
        call = next(calls)
        return plays_well(prompt) if call % 2 else faults[call // 2 % len(faults)]

    provider.answer = answer
    stormy = evaluate(tmp_path / "stormy", MODEL, 2, *provider.options)
    assert without_spending(stormy) == without_spending(expected)
    assert next(calls) == stormy["calls"] == 2 * expected["moves"]
    assert stormy["tokens"]["input"] == provider.served["input"] - expected["tokens"]["input"]


@pytest.mark.parametrize("status", [429, 401])
def test_an_outage_loses_no_game_and_nothing_is_paid_twice(tmp_path, out, provider, status):
    expected = evaluate(tmp_path / "calm", MODEL, 2, *provider.options, "--luck-free")
    paid, credit = [], results(tmp_path / "calm")[0]["moves"] + 3

    def answer(prompt):
        if len(paid) >= credit:
            return fails(status, f"No credit for the key {KEY}.")
        paid.append(prompt)
        return plays_well(prompt)

    provider.answer = answer
    with pytest.raises(
        Rejected, match=r"No credit for the key \[hidden\].* not counted as lost: 49"
    ):
        evaluate(out, MODEL, 50, *provider.options, "--luck-free")
    assert len(results(out)) == 1
    assert (out / "errors.log").read_text().count("Game ") == 3
    assert not any(KEY in each.read_text("utf-8") for each in out.rglob("*") if each.is_file())
    credit = 1000
    resumed = evaluate(out, MODEL, 2, *provider.options, "--luck-free")
    assert resumed | {"calls": expected["calls"]} == expected
    assert len(paid) == expected["moves"]


@pytest.mark.system
def test_after_a_kill_only_the_reply_in_flight_is_asked_again(out, provider):
    asked, killed = threading.Event(), threading.Event()

    def answer(prompt):
        if len(provider.requests) == 4:
            asked.set()
            killed.wait()
        return plays_well(prompt)

    provider.answer = answer
    with start(out, MODEL, 1, *provider.options) as process:
        asked.wait(120)
        process.kill()
    killed.set()
    with (out / "replies" / "0.jsonl").open("a") as file:
        file.write('["3/half a li')
    assert evaluate(out, MODEL, 1, *provider.options)["moves"] == len(provider.requests) - 1 > 4
    assert provider.prompts[3] == provider.prompts[4]
    assert not list((out / "replies").iterdir())


def test_so_many_games_are_in_flight_and_no_more(out, provider):
    together, in_flight, most = threading.Barrier(3, timeout=60), [], []

    def answer(prompt):
        in_flight.append(prompt)
        together.wait()
        most.append(len(in_flight))
        together.wait()
        in_flight.pop()
        return says("Bananas.")

    provider.answer = answer
    assert (
        evaluate(out, MODEL, 9, *provider.options, "--concurrency", 3, "--retries", 0)["games"] == 9
    )
    assert max(most) == 3


def test_the_token_cap_holds_when_the_provider_reports_no_usage(out, provider):
    provider.answer = lambda prompt: (200, {**plays_well(prompt)[1], "usage": None})
    with pytest.raises(Rejected, match="met --max-tokens"):
        evaluate(out, MODEL, 1, *provider.options, "--max-tokens", 2000)
    assert len(provider.requests) <= 4


def test_no_call_is_kept_in_memory_once_it_is_answered(out, provider, monkeypatch):
    from inspect_ai.event import ModelEvent

    # A call's cancelled timeout holds on to it, and asyncio clears those a hundred at a time.
    monkeypatch.setattr("asyncio.base_events._MIN_SCHEDULED_TIMER_HANDLES", 0)
    monkeypatch.setattr("asyncio.base_events._MIN_CANCELLED_TIMER_HANDLES_FRACTION", 0)
    kept = []

    def answer(prompt):
        if len(provider.requests) in (2, 12):
            gc.collect()
            kept.append(sum(type(each) is ModelEvent for each in gc.get_objects()))
        return says("Bananas.")

    provider.answer = answer
    evaluate(out, MODEL, 3, *provider.options)
    assert kept[1] <= kept[0] + 1


def test_other_sampling_options_make_another_run(out, provider):
    evaluate(out, MODEL, 1, *provider.options, "--max-moves", 1, "-G", "temperature=0")
    assert provider.requests[0]["temperature"] == 0
    with pytest.raises(Rejected, match="generate was"):
        evaluate(out, MODEL, 1, *provider.options, "--max-moves", 1, "-G", "temperature=1")
    with pytest.raises(Rejected, match="-G heat is not an option"):
        evaluate(out, MODEL, 1, *provider.options, "-G", "heat=1")


@pytest.mark.system
def test_without_the_extra_a_model_gets_one_line_and_a_bot_plays(out):
    without = "import sys; sys.modules['inspect_ai'] = None; from fogtable.cli import main; main()"
    model, bot = (
        subprocess.run(
            [sys.executable, "-c", without, *eval_arguments(out, agent, 1)],
            capture_output=True,
            text=True,
        )
        for agent in (MODEL, "random")
    )
    assert model.stderr == "fogtable: Models need the llm extra: make install EXTRAS=llm\n"
    assert (model.returncode, bot.returncode) == (1, 0)
