"""A client that sends paths and bodies exactly as they are given."""

from http.client import HTTPConnection, HTTPMessage
from typing import NamedTuple
from urllib.parse import urlsplit

CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "POST, GET, PATCH, OPTIONS",
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Allow-Credentials": "true",
    "X-Content-Type-Options": "nosniff",
}
DEMO = "4 4 2 demo"
"""A fresh game with mines at (0, 2) and (3, 2)."""


class Reply(NamedTuple):
    status: int
    text: str
    headers: HTTPMessage


class Turn(NamedTuple):
    rows: list[str]
    notes: list[str]
    """The lines between the board and the state."""
    state: str


class FrontEnd:
    def __init__(self, url):
        self.address = urlsplit(url).netloc

    def connect(self):
        return HTTPConnection(self.address, timeout=120)

    def send(self, method, path, body=None, headers=None):
        """The reply, after checking what every reply of the protocol has in common."""
        connection = self.connect()
        try:
            data = body.encode() if isinstance(body, str) else body
            connection.request(method, path, data, headers or {})
            response = connection.getresponse()
            reply = Reply(response.status, response.read().decode(), response.headers)
        finally:
            connection.close()
        assert {name: reply.headers[name] for name in CORS} == CORS
        if reply.status != 204:
            assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
        if reply.status >= 400 and method != "HEAD":
            assert len(reply.text.splitlines()) == 1 and len(reply.text) < 200
        return reply

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, body, headers=None):
        return self.send("POST", path, body, headers)

    def play(self, state, *moves):
        """The turn after moves such as "flag/0/2", each sent with the state of the one before."""
        width, height, mines = state.split()[:3]
        for move in moves:
            reply = self.post(f"/{move}?send_state=true", state)
            assert reply.status == 200, reply.text
            start = reply.text.index(f"\n{width} {height} {mines}\n")
            lines, state = reply.text[:start].split("\n"), reply.text[start + 1 :]
        return Turn(lines[: int(height)], lines[int(height) :], state)
