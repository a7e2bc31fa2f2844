"""One stand-in that speaks OpenAI's, Anthropic's and Gemini's protocols, and keeps a bill."""

import json
import threading
from collections import Counter
from typing import NamedTuple

from tests.evals.stand_in import KEY, StandIn, fails

# Dollars for a million tokens in, out, read from the cache and written to it.
PRICES = {
    "gpt-4o": (2.5, 10, 1.25, 2.5),
    "gpt-4o-mini": (0.15, 0.6, 0.075, 0.15),
    "claude-sonnet-4-5": (3, 15, 0.3, 3.75),
    "gemini-2.0-flash": (0.1, 0.4, 0.025, 0.1),
}
SYSTEM_TOKENS, POSITION_TOKENS = 20_000, 3_000


class Said(NamedTuple):
    text: str
    tokens: int = 500
    finish: str | None = None
    """A reason in the provider's own words, in place of the true one."""


class Providers(StandIn):
    def __init__(self):
        super().__init__()
        self.players = {}
        """By model: from a prompt to what it says."""
        self.most_tokens = 64_000
        """A request for more room than this is refused."""
        self.refusal = "max_tokens is too large: {room}. At most {most} are supported."
        self.usual_tokens = 64_000
        """For a request that names no limit."""
        self.bill, self.dearest_call = Counter(), 0
        self._cached, self._lock = set(), threading.Lock()
        root = self.url.removesuffix("/v1")
        self.environment = {"ANTHROPIC_BASE_URL": root, "GOOGLE_BASE_URL": root}
        self.environment |= {
            f"{name}_BASE_URL": self.url for name in ("OPENAI", "TOGETHER", "LOCAL")
        }
        self.environment |= {name.replace("BASE_URL", "API_KEY"): KEY for name in self.environment}

    def respond(self, path, request, last):
        is_gemini = "contents" in request
        model = path.split("/")[-1].partition(":")[0] if is_gemini else request["model"]
        message = request["contents"][-1]["parts"] if is_gemini else last
        prompt = message if isinstance(message, str) else message[-1]["text"]
        limits = request | request.get("generationConfig", {})
        names = "max_tokens", "max_completion_tokens", "maxOutputTokens"
        room = next((limits[name] for name in names if limits.get(name)), self.usual_tokens)
        if room > self.most_tokens:
            return fails(400, self.refusal.format(room=room, most=self.most_tokens))
        said = self.players[model](prompt)
        is_cut = said.tokens > room
        said = said._replace(text="Let me think", tokens=room) if is_cut else said
        if "/messages" in path:
            return 200, _anthropic(said, is_cut, self._charge(model, said, _marked(request)))
        usage = self._charge(model, said, None)
        return 200, (_gemini if is_gemini else _openai)(said, is_cut, usage)

    def _charge(self, model, said, marked):
        """Anthropic caches what is marked, at a price. The others cache the system text freely."""
        with self._lock:
            read = SYSTEM_TOKENS * (model in self._cached and marked != 0)
            written = marked - read if marked else 0
            self._cached.add(model)
            usage = SYSTEM_TOKENS + POSITION_TOKENS - read - written, said.tokens, read, written
            prices = PRICES.get(model, (0, 0, 0, 0))
            dollars = sum(n * price for n, price in zip(usage, prices, strict=True)) / 10**6
            self.bill[model] += dollars
            self.dearest_call = max(self.dearest_call, dollars)
        return usage


def _marked(request):
    """How many of its tokens a request asks Anthropic to cache."""
    if "cache_control" in request or "cache_control" in json.dumps(request["messages"]):
        return SYSTEM_TOKENS + POSITION_TOKENS
    return SYSTEM_TOKENS * ("cache_control" in json.dumps(request.get("system")))


def _openai(said, is_cut, usage):
    fresh, output, read, _ = usage
    message = {"role": "assistant", "content": said.text}
    finish = said.finish or ("length" if is_cut else "stop")
    return {
        "id": "reply",
        "object": "chat.completion",
        "created": 0,
        "model": "any",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": fresh + read,
            "prompt_tokens_details": {"cached_tokens": read},
            "completion_tokens": output,
            "total_tokens": fresh + read + output,
        },
    }


def _gemini(said, is_cut, usage):
    fresh, output, read, _ = usage
    content = {"role": "model", "parts": [{"text": said.text}]}
    finish = said.finish or ("MAX_TOKENS" if is_cut else "STOP")
    return {
        "candidates": [{"content": content, "finishReason": finish}],
        "usageMetadata": {
            "promptTokenCount": fresh + read,
            "cachedContentTokenCount": read,
            "candidatesTokenCount": 20,
            "thoughtsTokenCount": output - 20,
            "totalTokenCount": fresh + read + output,
        },
    }


def _anthropic(said, is_cut, usage):
    """A request with this much room is streamed."""
    names = "input", "output", "cache_read_input", "cache_creation_input"
    counts = {f"{name}_tokens": tokens for name, tokens in zip(names, usage, strict=True)}
    message = {"id": "reply", "type": "message", "role": "assistant", "model": "any", "content": []}
    finish = said.finish or ("max_tokens" if is_cut else "end_turn")
    events = {
        "message_start": {"message": message | {"usage": counts}},
        "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
        "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": said.text}},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": finish}, "usage": counts},
        "message_stop": {},
    }
    lines = (f"event: {k}\ndata: {json.dumps({'type': k, **v})}\n\n" for k, v in events.items())
    return "".join(lines).encode()
