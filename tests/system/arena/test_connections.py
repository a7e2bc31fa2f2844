"""Requests that are too large or never finish, and readers that stall."""

import http.client
import json
import select
import socket
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from fogtable.server.protocol import MAX_HEAD, MAX_HEADERS, MAX_PIPELINED
from tests.servers import Server, eventually, patched

HASTY = patched("fogtable.server.protocol", PATIENCE_SECONDS=1, MAX_HELD=3 * 2**20)
LARGE_ANSWER = b"GET /new/500/500/1 HTTP/1.1\r\n"


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hasty")
    with Server(folder, command=HASTY) as running:
        yield running
    assert "Traceback" not in running.log, running.log


def sent(server, data):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(data)
    return connection


def answer(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def status(server, data):
    with sent(server, data) as connection, answer(connection) as response:
        return response.status


def is_held(server, connection):
    port = connection.getsockname()[1]
    held = psutil.Process(server.process.pid).net_connections()
    return any(each.raddr and each.raddr.port == port for each in held)


def head_of(size):
    return b"GET /healthz HTTP/1.1\r\nCookie: ".ljust(size - 4, b"x") + b"\r\n\r\n"


def test_a_head_may_be_as_large_as_its_limit_each_time(server):
    with sent(server, b"") as connection:
        for size, expected in [(MAX_HEAD, 200), (MAX_HEAD, 200), (MAX_HEAD + 1, 431)]:
            connection.sendall(head_of(size))
            response = answer(connection)
            body = json.load(response)
            assert response.status == expected
    assert (body["error"], "64 KiB" in body["message"]) == ("too_large", True)


@pytest.mark.parametrize(
    "start",
    [
        b"GET /",
        b"GET / HTTP/1.1\r\nCookie: ",
        b"POST /flag/0/0 HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: ",
    ],
)
def test_an_endless_line_is_refused_before_it_ends(server, start):
    assert status(server, start + b"x" * 2**20) == 431


def test_a_request_with_too_many_fields_changes_nothing(server):
    ada = server.player()
    path = ada.create()
    head = f"POST {path}/end HTTP/1.1\r\nAuthorization: Bearer {ada.token}\r\n".encode()
    assert status(server, head + b"a:\r\n" * MAX_HEADERS + b"\r\n") == 431
    assert ada.game(path)["version"] == 1
    assert status(server, head + b"a:\r\n" * (MAX_HEADERS - 1) + b"\r\n") == 200


def test_the_stateless_protocol_refuses_in_its_own_form(server):
    response = server.http.get("/new/1/1/0", headers={"Cookie": "x" * MAX_HEAD})
    assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (431, "*")
    assert response.text.startswith("The headers")


def test_a_body_far_over_its_limit_still_gets_its_answer(hasty):
    assert hasty.http.post("/flag/0/0", content=b" " * 8 * 2**20).status_code == 413


def test_a_request_that_does_not_arrive_in_time_is_refused_however_it_drips(hasty):
    starts = [b"GET / HTTP/1.1\r\nA: ", b"POST /flag/0/0 HTTP/1.1\r\nContent-Length: 9999\r\n\r\n"]
    with ExitStack() as stack:
        silent, blank, *dripping = [
            stack.enter_context(sent(hasty, start)) for start in [b"", head_of(99), *starts]
        ]
        answer(blank).read()
        blank.sendall(b"\r\n")

        def drip():
            for connection in dripping:
                with suppress(OSError):
                    connection.sendall(b"x")
            return len(select.select(dripping, [], [], 0)[0]) == len(dripping)

        eventually(drip)
        assert [answer(connection).status for connection in dripping] == [408, 408]
        assert silent.recv(1) == blank.recv(1) == b""


def test_a_wait_may_outlast_the_time_to_arrive(hasty):
    assert hasty.http.get(f"{hasty.player().create()}/state?wait=1.3").status_code == 200


def test_half_sent_requests_make_room_for_newer_ones(hasty):
    body = b"1 1 0 a".ljust(2**20)
    request = b"POST /flag/0/0 HTTP/1.1\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    with ExitStack() as stack:
        first, *_, last = [stack.enter_context(sent(hasty, request[:-1])) for _ in range(4)]
        last.sendall(b" ")
        refused = answer(first)
        assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        assert answer(last).status == 200
    assert [status(hasty, request) for _ in range(4)] == [200] * 4  # finished ones hold nothing


def test_a_pipeline_is_limited_and_its_stream_ends_with_it(hasty):
    stream = f"GET {hasty.player().create()}/events HTTP/1.1\r\n\r\n".encode()
    with sent(hasty, stream) as connection:
        assert answer(connection).status == 200
        connection.sendall(head_of(99) * (MAX_PIPELINED + 1))
        eventually(lambda: not is_held(hasty, connection))
    eventually(lambda: "fogtable_open_streams 0.0" in hasty.http.get("/metrics").text)


def test_a_stalled_reader_is_dropped_on_any_route(hasty):
    ada = hasty.player()
    path = ada.create(config={"width": 100, "height": 100, "mines": 9})
    for x in range(20):
        ada.post(f"{path}/flag", json={"x": x, "y": 0})
    requests = [
        LARGE_ANSWER + b"\r\n",
        LARGE_ANSWER + b"Connection: close\r\n\r\n",
        f"GET {path}/events HTTP/1.1\r\n\r\n".encode(),
    ]
    with ExitStack() as stack:
        readers = [stack.enter_context(sent(hasty, request)) for request in requests]
        assert [reader.recv(12) for reader in readers] == [b"HTTP/1.1 200"] * 3
        eventually(lambda: not any(is_held(hasty, reader) for reader in readers))
    eventually(lambda: "fogtable_open_streams 0.0" in hasty.http.get("/metrics").text)


def test_a_slow_reader_is_not(hasty):
    with sent(hasty, LARGE_ANSWER + b"\r\n") as connection:
        response, received = answer(connection), 0
        while part := response.read(50_000):
            received += len(part)
            time.sleep(0.1)
    assert received == int(response.headers["Content-Length"]) > 750_000
