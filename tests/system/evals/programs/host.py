"""Stands in for the three hosts, with output in the form that each was seen to give."""

import json
import os
import sys

from wire import finish, step

VERSIONS = {"claude": "{} (Claude Code)", "codex": "codex-cli {}", "gemini": "{}"}
USED = {
    "inputTokens": 100,
    "outputTokens": 20,
    "cacheReadInputTokens": 1000,
    "cacheCreationInputTokens": 50,
    "costUSD": 0.25,
}


def claude(error):
    yield {"type": "system", "subtype": "init", "model": "its-model", "tools": []}
    yield {"type": "assistant", "message": {"content": [{"type": "tool_use", "input": {}}]}}
    yield {"type": "assistant", "message": {"content": [{"type": "text", "text": "I am done."}]}}
    spent = {"total_cost_usd": 0.25, "modelUsage": {"its-model": USED}}
    yield {"type": "result", "subtype": "success", "is_error": bool(error), "result": error} | spent


def codex(error):
    yield {"type": "error", "message": "Reconnecting... 1/5"}
    yield {"type": "item.completed", "item": {"type": "agent_message", "text": "I am done."}}
    used = {"input_tokens": 1150, "cached_input_tokens": 1000, "output_tokens": 20}
    failed = {"type": "turn.failed", "error": {"message": error}}
    yield failed if error else {"type": "turn.completed", "usage": used}


def gemini(error):
    yield {"type": "message", "role": "user", "content": "The prompt"}
    for part in ("I am", " done."):
        yield {"type": "message", "role": "assistant", "content": part, "delta": True}
    used = {"total_tokens": 1170, "input_tokens": 1150, "output_tokens": 15, "cached": 1000}
    ending = {"status": "error", "error": {"message": error}} if error else {"status": "success"}
    yield {"type": "result", "stats": used | {"models": {"its-model": used}}} | ending


def main(name):
    print("WARNING: proceeding, even though something is amiss", file=sys.stderr)
    mood = os.environ.get("MOOD")
    if "--version" in sys.argv:
        return print(VERSIONS[name].format(os.environ.get("VERSION", "1.2.3")))
    if not sys.stdin.read():
        codes = (42, 41) if name == "gemini" else (0, 1)
        return codes[mood == "logged out"]
    error = "Overloaded" if mood == "failing" else None
    if mood != "deaf":
        (step if error else finish)(_meta={"x-codex-turn-metadata": {"model": "its-model"}})
    print("Loaded cached credentials.")
    for event in globals()[name](error):
        print(json.dumps(event))
    return error and (144 if name == "gemini" else 1)
