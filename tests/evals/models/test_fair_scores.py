"""A model is scored on its final answers alone, and every token that it is served is counted."""

import json
import socket
import threading
from itertools import cycle

import pytest

from fogtable import Rejected
from tests.evals.commands import evaluate, record, results
from tests.evals.stand_in import KEY, MODEL, fails, plays_well, says, tokens

FLAG = {"type": "flag", "x": 8, "y": 8}
FINAL, DRAFT = f"ANSWER: {json.dumps(FLAG)}", 'ANSWER: {"type": "flag", "x": 8, "y": 7}'
ONE_REPLY = "--max-moves", 1, "--retries", 0


def with_body(answer, **fields):
    return answer[0], answer[1] | fields


FAILURES = {
    "openrouter": says(DRAFT, finish="error"),
    "deepseek": says("", finish="insufficient_system_resource"),
    "filtered": says("", finish="content_filter"),
    "empty": with_body(says(None), usage={"prompt_tokens": 100, "completion_tokens": 0}),
    "no choices": with_body(says(""), choices=[]),
    "null choices": with_body(says(""), choices=None),
    "not json": (200, b"<html>Bad gateway"),
    "server error": fails(500),
    "bad request": fails(400),
}


def played(out):
    return [move["action"] for move in record(out, 0)["moves"][1:] if "action" in move]


@pytest.mark.parametrize(
    ("reply", "moves"),
    [
        (says(f"<think>A first idea is {DRAFT}. On second look", finish="length"), []),
        (says(f"A first idea is {DRAFT}. On second look", finish="length"), []),
        (says(f"{DRAFT}. No, a mine.\n</think>\nI give up."), []),
        (says("", reasoning_content=DRAFT), []),
        (says(f"Candidate: {DRAFT}. No, a mine.\n</think>\n\n{FINAL}"), [FLAG]),
        (says(f"<think>{DRAFT}</think>{FINAL}"), [FLAG]),
        (says(f'I must end with ANSWER: {{"type": ...}}. Not {DRAFT}, but\n{FINAL}'), [FLAG]),
        (says(FINAL, finish=None), [FLAG]),
    ],
)
def test_only_a_final_answer_is_played(out, provider, reply, moves):
    provider.answer = lambda prompt: reply
    summary = evaluate(
        out, MODEL, 1, *provider.options, "--no-tools", *ONE_REPLY, "-G", "max_tokens=64"
    )
    assert played(out) == moves
    assert summary["cut_off"] == (reply[1]["choices"][0]["finish_reason"] == "length")


@pytest.mark.parametrize("finish", ["length", "tool_calls"])
def test_a_tool_call_that_met_the_limit_is_never_played(out, provider, finish):
    provider.answer = lambda prompt: says("", ("flag", '{"x": 8, "y": 8}'), finish=finish)
    summary = evaluate(out, MODEL, 1, *provider.options, *ONE_REPLY, "-G", "max_tokens=10")
    assert (played(out), summary["cut_off"]) == ([], 1)


@pytest.mark.parametrize("field", ["cached_tokens", "prompt_cache_hit_tokens"])
def test_cache_reads_are_counted_under_each_providers_name_for_them(out, provider, field):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110, field: 60}
    provider.answer = lambda prompt: with_body(says(FINAL), usage=usage)
    summary = evaluate(out, MODEL, 1, *provider.options, *ONE_REPLY)
    assert summary["tokens"] == tokens(100, 10, cache_read=60)


@pytest.mark.parametrize("arguments", ["2024-01-01", "2024-13-45", "!!binary /w==", '{"x": NaN}'])
def test_odd_tool_arguments_are_an_illegal_move(out, provider, arguments):
    provider.answer = lambda prompt: says("\ud800", ("open", arguments))
    summary = evaluate(out, MODEL, 1, *provider.options, "--retries", 1, "--history", 1)
    assert (summary["endings"], summary["tokens"]) == ({"illegal_moves": 1}, provider.tokens)
    assert summary["calls"] == len(provider.requests) == 2


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_failure_loses_no_game_and_is_counted_finished_or_not(out, provider, failure):
    provider.answer = lambda prompt: failure
    with pytest.raises(Rejected, match="not counted as lost: 1"):
        evaluate(out, MODEL, 1, *provider.options, *ONE_REPLY)
    stopped = json.loads((out / "summary.json").read_text())
    assert (stopped["games"], stopped["calls"]) == (0, len(provider.requests))
    assert stopped["tokens"] == provider.tokens

    answers = iter([failure, says(FINAL)])
    provider.answer = lambda prompt: next(answers)
    summary = evaluate(out, MODEL, 1, *provider.options, *ONE_REPLY)
    assert (played(out), summary["illegal_moves"]) == ([FLAG], 0)
    assert (summary["calls"], summary["tokens"]) == (len(provider.requests), provider.tokens)


@pytest.mark.parametrize("cap", [200, 300, 400])
def test_the_spending_bound_holds_although_replies_are_filtered(out, provider, cap):
    turns = cycle([plays_well, *[lambda prompt: FAILURES["filtered"]] * 2])
    provider.answer = lambda prompt: next(turns)(prompt)
    with pytest.raises(Rejected, match=r"met --max-tokens.* not counted as lost: 1"):
        evaluate(out, MODEL, 1, *provider.options, "--max-tokens", cap)
    assert cap <= provider.served.total() < cap + 110


def test_a_run_stops_early_with_the_fix_when_nearly_every_reply_is_cut_off(out, provider):
    provider.answer = lambda prompt: says("<think>Let me see", finish="length")
    with pytest.raises(Rejected, match=r"16 of 16 .* limit of 2,048 tokens.* -G max_tokens="):
        evaluate(out, MODEL, 100, *provider.options, "-G", "max_tokens=2048")
    assert len(provider.requests) == 16
    assert "cut off at the length limit" in results(out)[0]["last_illegal_error"]
    assert "raise -G max_tokens" in (out / "report.html").read_text("utf-8")


def test_a_hung_call_is_ended_and_asked_again(out, provider):
    released = threading.Event()

    def answer(prompt):
        if len(provider.requests) == 1:
            released.wait(120)
            return fails(500)
        return says(FINAL)

    provider.answer = answer
    summary = evaluate(out, MODEL, 1, *provider.options, *ONE_REPLY, "-G", "timeout=2")
    released.set()
    assert (played(out), summary["calls"]) == ([FLAG], len(provider.requests))


def test_a_dead_endpoint_is_named_at_once_and_shows_in_the_progress(out, monkeypatch, capsys):
    pytest.importorskip("inspect_ai")
    monkeypatch.setattr("fogtable.evals.progress.SECONDS_BETWEEN_LINES", 0.01)
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.02)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(Rejected, match=f"Cannot reach .* at {url}.* Check the address"):
            evaluate(out, MODEL, 30, "-M", f"base_url={url}", "-M", f"api_key={KEY}")
    assert (out / "errors.log").read_text().count("Game ") == 1
    assert "the last failed: APIConnectionError" in capsys.readouterr().err


def test_a_run_that_only_ever_failed_may_be_given_other_settings(out, provider):
    provider.answer = lambda prompt: fails(404, "No such model.")
    with pytest.raises(Rejected, match="No such model"):
        evaluate(out, f"{MODEL}-typo", 1, *provider.options)
    provider.answer = plays_well
    assert evaluate(out, MODEL, 1, *provider.options, *ONE_REPLY)["calls"] == 1


ANTHROPIC = {
    "id": "reply",
    "type": "message",
    "role": "assistant",
    "model": "claude-sonnet-4-5",
    "content": [{"type": "tool_use", "id": "call", "name": "flag", "input": {"x": 8, "y": 8}}],
    "stop_reason": "tool_use",
    "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10},
}
_PARTS = [{"functionCall": {"name": "flag", "args": {"x": 8, "y": 8}}}]
GOOGLE = {
    "candidates": [{"content": {"role": "model", "parts": _PARTS}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 4, "totalTokenCount": 110},
}


@pytest.mark.parametrize(
    ("model", "body"),
    [("anthropic/claude-sonnet-4-5", ANTHROPIC), ("google/gemini-2.5-flash", GOOGLE)],
    ids=["anthropic", "google"],
)
def test_the_extra_brings_the_other_large_providers(out, provider, model, body):
    provider.answer = lambda prompt: (200, body)
    options = *provider.options, *ONE_REPLY, "-M", "streaming=false", "-G", "max_tokens=99"
    summary = evaluate(out, f"model:{model}", 1, *options)
    assert (played(out), summary["tokens"]) == (
        [FLAG],
        tokens(100, 10, cache_read=40 * (body is ANTHROPIC)),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_address_and_the_key_may_come_from_dot_env(
    tmp_path, out, provider, monkeypatch, encoding
):
    for name in ("LOCAL_BASE_URL", "LOCAL_API_KEY"):
        monkeypatch.setenv(name, "")  # so that it is undone afterwards
        monkeypatch.delenv(name)
    settings = f"LOCAL_BASE_URL={provider.url}\nLOCAL_API_KEY={KEY}\n"
    (tmp_path / ".env").write_text(settings, encoding, newline="\r\n")
    monkeypatch.chdir(tmp_path)
    assert evaluate(out, MODEL, 1, *ONE_REPLY)["moves"] == 1
