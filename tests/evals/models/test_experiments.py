"""Transcripts, batches, prompts, history and prices, against the stand-in."""

import json
import re

import pytest

from fogtable import Rejected
from tests.evals.commands import evaluate
from tests.evals.stand_in import KEY, MODEL, fails, plays_well, safest_cell, says

CELLS = [{"x": x, "y": 15} for x in (27, 28, 29)]


def transcript(out):
    return list(map(json.loads, (out / "transcripts" / "0.jsonl").read_text().splitlines()))


def test_a_transcript_holds_the_whole_exchange_and_no_key(out, provider):
    thought, said = f"<b>Hmm</b>, {KEY}. " + "Long. " * 500, f"My key is {KEY}"

    def answer(prompt):
        if len(provider.requests) == 1:
            return fails(400, said)
        call = "open", json.dumps(safest_cell(prompt) | {"comment": KEY})
        return says(said, call, reasoning_content=thought)

    provider.answer = answer
    evaluate(out, MODEL, 1, *provider.options, "--max-moves", 2)
    failed, first, second = lines = transcript(out)
    assert [line["messages"] for line in lines] == [each["messages"] for each in provider.requests]
    assert "My key is [hidden]" in failed["failure"]
    assert first["reasoning"] == thought.replace(KEY, "[hidden]")
    assert (first["reply"], first["failure"], second["turn"]) == ("My key is [hidden]", None, 1)
    arguments = safest_cell(provider.prompts[1]) | {"comment": "[hidden]"}
    assert first["tool_calls"] == [{"name": "open", "arguments": arguments}]
    assert not any(KEY in each.read_text("utf-8") for each in out.rglob("*") if each.is_file())

    (link,) = re.findall(r'href="(transcripts/.*?)"', (out / "report.html").read_text("utf-8"))
    page = (out / link).read_text("utf-8")
    assert page.count("&lt;b&gt;Hmm&lt;/b&gt;") == 2
    assert page.count("Opening a mine loses") == 1


@pytest.mark.parametrize(
    ("reply", "option"),
    [
        (says("", *(("flag", json.dumps(cell)) for cell in CELLS)), "--tools"),
        (says(f"ANSWER: {json.dumps([{'type': 'flag', **cell} for cell in CELLS])}"), "--no-tools"),
    ],
)
def test_a_batch_is_parallel_tool_calls_or_a_list(out, provider, reply, option):
    provider.answer = lambda prompt: reply
    options = "--suite", "expert", "--batch", "--max-moves", 3, option
    summary = evaluate(out, MODEL, 1, *provider.options, *options)
    assert (summary["moves"], summary["calls"], summary["illegal_moves"]) == (3, 1, 0)
    (request,) = provider.requests
    assert "every move that you are sure of" in request["messages"][0]["content"]
    assert request.get("parallel_tool_calls") is not False


def test_the_last_turns_are_kept_and_a_resumed_game_sends_the_same(tmp_path, out, provider):
    options = *provider.options, "--history", 2, "--max-moves", 5, "--suite", "expert"
    evaluate(tmp_path / "calm", MODEL, 1, *options)
    calm, provider.requests = provider.requests, []
    turn = ["user", "assistant", "tool"]
    assert [each["role"] for each in calm[4]["messages"]] == ["system", *turn, *turn, "user"]
    assert calm[4]["messages"][1] == calm[2]["messages"][-1]

    provider.answer = lambda prompt: fails(401) if provider.requests[3:] else plays_well(prompt)
    with pytest.raises(Rejected):
        evaluate(out, MODEL, 1, *options)
    provider.answer = plays_well
    evaluate(out, MODEL, 1, *options)
    assert provider.requests[-2:] == calm[3:]


def test_a_prompt_is_a_setting_however_its_file_is_saved(tmp_path, out, provider):
    file = tmp_path / "prompt.txt"
    options = *provider.options, "--prompt", file, "--max-moves", 1
    file.write_text("Be careful, Łukasz.\nWin.", "utf-8")
    evaluate(out, MODEL, 1, *options)
    file.write_text("Be careful, Łukasz.\nWin.\n", "utf-16", newline="\r\n")
    evaluate(out, MODEL, 2, *options)
    sent = {request["messages"][0]["content"] for request in provider.requests}
    assert sent == {"Be careful, Łukasz.\nWin."}
    file.write_text("Be bold.")
    with pytest.raises(Rejected, match="the prompt was another"):
        evaluate(out, MODEL, 3, *options)


def test_a_price_may_be_given_later_and_is_then_kept(out, provider):
    options = *provider.options, "--max-moves", 2
    assert evaluate(out, MODEL, 1, *options)["cost"] is None
    assert evaluate(out, MODEL, 1, *options, "--price", "$3, $15")["cost"] == 0.0009
    assert evaluate(out, MODEL, 2, *options)["cost"] == 0.0018
