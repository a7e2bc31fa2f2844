"""Requests that offer another protocol, and requests for another host."""

import json
import subprocess

import pytest
from starlette.requests import Request

from fogtable import Rejected, verify
from fogtable.server.hosts import Hosts
from fogtable.server.http import read_object
from fogtable.server.settings import ServerSettings
from tests.programs import find_program
from tests.system.arena.test_connections import answer, sent, status


def test_a_game_is_played_by_a_client_that_offers_http2(server):
    ada = server.player()

    def curl(path, body=None):
        command = [find_program("curl"), "-sS", "--fail-with-body", "--http2", "--noproxy", "*"]
        command += ["-H", f"Authorization: Bearer {ada.token}", server.url + path]
        command += ["--data-binary", body] if body else []
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    started = json.loads(curl(f"/users/{ada.slug}/start?rated=true", '{"preset": "expert"}'))
    assert started["game"]["config"]["preset"] == "expert"
    path = started["game_url"]
    assert json.loads(curl(f"{path}/open", '{"x": 29, "y": 0}'))["game"]["board"][0][29] == "0"
    curl(f"{path}/end", "{}")
    assert verify(json.loads(curl(f"{path}/record"))).last_action_id == 1
    state = curl("/new/9/9/10")
    assert curl("/reveal/4/4", state) == server.http.post("/reveal/4/4", content=state).text


@pytest.mark.parametrize("offer", ["h2c", "websocket"])
@pytest.mark.parametrize("form", ["whole", "chunked", "late"])
def test_an_offer_is_passed_over_however_the_body_comes(server, offer, form):
    ada, body = server.player(), b'{"preset": "expert"}'
    head = f"POST /users/{ada.slug}/start HTTP/1.1\r\nAuthorization: Bearer {ada.token}\r\n"
    if form == "chunked":
        head += "Transfer-Encoding: chunked\r\n"
        body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
    else:
        head += f"Content-Length: {len(body)}\r\n"
    with sent(server, b"") as connection:
        for options in ("Upgrade", "Upgrade, HTTP2-Settings", "close, Upgrade"):
            request = f"{head}Upgrade: {offer}\r\nConnection: {options}\r\n".encode()
            if form == "late":
                connection.sendall(request + b"Expect: 100-continue\r\n\r\n")
                assert connection.recv(100).startswith(b"HTTP/1.1 100")
            connection.sendall(body if form == "late" else request + b"\r\n" + body)
            with answer(connection) as response:
                assert json.load(response)["game"]["config"]["preset"] == "expert"
    assert len(ada.get(f"/users/{ada.slug}/games").json()["games"]) == 3


def test_connect_is_refused(server):
    assert status(server, b"CONNECT /healthz HTTP/1.1\r\n\r\n") == 400


@pytest.mark.anyio
async def test_a_body_that_was_announced_and_did_not_come_is_no_empty_object():
    async def receive():
        return {"type": "http.request", "body": b""}

    with pytest.raises(Rejected, match="cut short"):
        await read_object(
            Request({"type": "http", "headers": [(b"content-length", b"9")]}, receive)
        )


def test_only_the_routes_without_state_answer_to_another_name(server):
    ada, rebound = server.player(), {"Host": f"page.example:{server.port}"}
    game = ada.create()
    for route in (
        "GET /", "GET /users/new", "POST /users", "GET /games", "POST /games", "GET /metrics",
        f"POST {game}/open", f"GET {game}/events", "POST /mcp", "POST /mcp/text", "GET /unknown",
    ):  # fmt: skip
        for accept in ("application/json", "text/html"):
            response = ada.request(*route.split(), headers={**rebound, "Accept": accept})
            assert (response.status_code, "--public-url" in response.text) == (421, True), route
    for path in ("/healthz", "/new/9/9/10"):
        assert server.http.get(path, headers=rebound).status_code == 200


PUBLIC = {"public_url": "https://Bücher.example:8443"}
PROXY = {"trusted_proxies": ("127.0.0.1/32",)}


@pytest.mark.parametrize(
    ("options", "host", "is_served"),
    [
        ({}, "LOCALHOST:9000", True),
        ({}, "[::1]:8000", True),
        ({}, "localhost.page.example", False),
        ({}, "127.0.0.1.page.example:8000", False),
        ({"host": "127.0.0.2"}, "127.0.0.2", True),
        ({"host": "127.0.0.2"}, "page.example", False),
        ({"host": "localhost"}, "page.example", False),
        ({"host": "::1"}, "page.example", False),
        ({"host": "0.0.0.0"}, "laptop.local", True),
        (PUBLIC, "xn--bcher-kva.example", True),
        (PUBLIC | PROXY, "page.example", False),
        (PROXY, "arena.example", True),
    ],
)
def test_which_names_are_served(options, host, is_served):
    hosts = Hosts(ServerSettings("unused", **options))
    try:
        hosts.check({"path": "/games", "headers": [(b"host", host.encode())]})
    except Rejected:
        assert not is_served
    else:
        assert is_served
