"""An OpenAI-compatible provider on loopback, whose answers a test scripts."""

import json
import re
import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.view import View

KEY = "sk-stand-in-0123456789"
MODEL = "model:openai-api/local/player"


def safest_cell(prompt):
    """Reads the board from a prompt, as a careful model would."""
    rows = [
        line.replace("|", " ").split()[1:]
        for line in prompt.splitlines()
        if re.match(r"y=\d", line)
    ]
    width, mines = len(rows[0]), int(re.search(r"Mines: (\d+)", prompt)[1])
    risks = exact_odds(View(width, len(rows), mines, "".join(map("".join, rows)))).probabilities()
    _, cell = min((risk, cell) for cell, risk in enumerate(risks) if risk is not None)
    return {"x": cell % width, "y": cell // width}


def tokens(sent, received, cache_read=0):
    return {"input": sent, "output": received, "cache_read": cache_read, "cache_write": 0}


def says(text, *calls, finish="stop", **fields):
    """Each call is a tool's name and its arguments, as text."""
    message = {"role": "assistant", "content": text, **fields}
    for number, (name, arguments) in enumerate(calls):
        call = {"id": f"call_{number}", "function": {"name": name, "arguments": arguments}}
        message.setdefault("tool_calls", []).append({**call, "type": "function"})
    return 200, {
        "id": "reply",
        "object": "chat.completion",
        "created": 0,
        "model": "player",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def plays_well(prompt):
    return says("", ("open", json.dumps(safest_cell(prompt))))


def fails(status, message="Try later."):
    return status, {"error": {"message": message, "type": "error"}}


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = plays_well
        """From the last message to a status and a body."""
        self.requests = []
        self.served = Counter()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = ("-M", f"base_url={self.url}")
        # The OpenAI client still tries three times, without Inspect's long waits between.
        self.options += ("-M", f"api_key={KEY}", "-G", "max_retries=0")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def respond(self, path, request, last):
        return self.answer(last)

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    @property
    def tokens(self):
        """What it has served, as a summary counts it."""
        return tokens(self.served["input"], self.served["output"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        last = request["messages"][-1]["content"] if "messages" in request else None
        status, body = self.server.respond(self.path, request, last)
        if isinstance(body, dict) and "prompt_tokens" in (usage := body.get("usage") or {}):
            self.server.served.update(
                input=usage["prompt_tokens"], output=usage["completion_tokens"]
            )
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):  # A test may have killed the client.
            self.send_response(status)
            is_stream = data.startswith((b"event:", b"data:"))
            self.send_header(
                "Content-Type", "text/event-stream" if is_stream else "application/json"
            )
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
