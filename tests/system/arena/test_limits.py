import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest

from fogtable import Rejected
from fogtable.server.limits import Allowance, address_of
from tests.playing import refusal
from tests.servers import Server, eventually, patched

LIMITED = (429, "rate_limited")
NO_FORM_AGE = patched("fogtable.service.accounts", MIN_AGE=0)


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """Limits are on. Loopback is a trusted proxy, so each test can name an address of its own."""
    with Server(
        tmp_path_factory.mktemp("limits"),
        "--trusted-proxy",
        "127.0.0.1",
        limits=True,
        command=NO_FORM_AGE,
    ) as server:
        yield server


def via(address):
    return {"X-Forwarded-For": address}


def sign_up_many(server, addresses):
    accept = {"Accept": "application/json"}
    forms = [server.http.get("/users/new", headers=accept).json() for _ in addresses]
    return [
        server.http.post("/users", json={"name": "A", **form}, headers=via(address)).status_code
        for form, address in zip(forms, addresses, strict=True)
    ]


def test_sign_ups_are_limited_by_the_address_that_a_trusted_proxy_forwards(proxied):
    assert sign_up_many(proxied, ["192.0.2.1"] * 31 + ["192.0.2.2"]) == [201] * 30 + [429, 201]


def test_without_a_trusted_proxy_a_forwarded_address_is_ignored(tmp_path):
    with Server(tmp_path, limits=True, command=NO_FORM_AGE) as server:
        assert sign_up_many(server, [f"192.0.2.{n}" for n in range(31)]) == [201] * 30 + [429]


def test_a_flood_of_requests_is_refused_and_others_play_on(proxied):
    request = b"GET /new/1/1/0 HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.3\r\n\r\n"
    with socket.create_connection(("127.0.0.1", proxied.port)) as flood:
        for _ in range(400):
            flood.sendall(request * 50)
            answers = b""
            while answers.count(b"HTTP/1.1 ") < 50:
                answers += flood.recv(65_536)
            if b"HTTP/1.1 429" in answers:
                break
    assert b"retry-after: 1" in answers
    assert proxied.player().create()


def test_a_batch_is_charged_for_each_action_sent_before_any_is_played(proxied):
    ada = proxied.player()
    path, flag = ada.create(), {"type": "flag", "x": 0, "y": 0}
    batch = {"actions": [flag, {"type": "sing"}, *[flag] * 198]}
    answers = [ada.post(f"{path}/batch", json=batch, headers=via("192.0.2.9")) for _ in range(30)]
    played = [answer for answer in answers if answer.is_success]
    assert {refusal(answer) for answer in answers if answer not in played} == {LIMITED}
    assert (
        eventually(lambda: ada.get(f"{path}/state").json().get("game"))["version"]
        == len(played) + 1
    )


def test_an_allowance_refills():
    allowance = Allowance("things", per_second=50, burst=2)
    for caller in ("ada", "ada", "bob"):
        allowance.spend(caller)
    with pytest.raises(Rejected):
        for _ in range(100):
            allowance.spend("ada")
    time.sleep(0.05)
    allowance.spend("ada")


def test_an_ipv6_subscriber_is_one_address():
    hosts = ["2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1", "::ffff:192.0.2.1"]
    addresses = [address_of({"client": (host, 1)}) for host in hosts]
    assert addresses == ["2001:db8::/64", "2001:db8::/64", "2001:db8:0:1::/64", "192.0.2.1"]


def test_running_games_are_limited_until_one_ends(proxied):
    ada, table = proxied.player(), proxied.player("Bob").create("spy_alley")
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: ada.post(f"/users/{ada.slug}/start"), range(104)))
    assert sorted(answer.status_code for answer in answers) == [201] * 100 + [429] * 4
    refused = ada.post(f"{table}/join")
    assert (refusal(refused), refused.headers["Retry-After"]) == (LIMITED, "60")
    ada.post(answers[0].json()["game_url"] + "/end")
    assert ada.post(f"{table}/join").status_code == 200


def test_open_streams_are_limited_until_one_closes(proxied):
    path, unlimited = proxied.player().create(), httpx2.Limits(max_connections=None)
    with (
        httpx2.Client(
            base_url=proxied.url,
            headers=via("192.0.2.4"),
            limits=unlimited,
            trust_env=False,
            timeout=60,
        ) as http,
        ExitStack() as stack,
    ):
        streams = [stack.enter_context(http.stream("GET", f"{path}/events")) for _ in range(200)]
        assert {stream.status_code for stream in streams} == {200}
        assert (
            refusal(http.get(f"{path}/events"))
            == refusal(http.get(f"{path}/state?wait=1"))
            == LIMITED
        )
        streams[0].close()
        eventually(lambda: http.get(f"{path}/state?wait=0.01").is_success)


def test_bodies_keys_and_comments_have_limits(server):
    ada = server.player()
    url, cell = f"{ada.create()}/flag", {"x": 0, "y": 0}
    for body in (b" " * 70_000, iter([b" " * 40_000] * 2)):
        assert refusal(ada.post(url, content=body)) == (413, "too_large")
    assert refusal(ada.post("/mcp", json={"padding": " " * 70_000})) == (413, "too_large")
    for depth in (20, 20_000):
        deep = b'{"x": 0, "y": 0, "z": %b}' % (b"[" * depth + b"]" * depth)
        assert refusal(ada.post(url, content=deep)) == (400, "invalid_request")
    assert ada.post(url, json=cell, headers={"Idempotency-Key": "k" * 256}).status_code == 400
    assert "limit is 500" in ada.post(url, json={**cell, "comment": "💣" * 501}).text
    assert ada.post(url, json={**cell, "comment": "💣" * 500}).json()["game"]["version"] == 2
