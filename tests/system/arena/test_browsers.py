"""What browsers and caches rely on: CORS, HEAD, Vary, and a page when they ask too often."""

import pytest

from tests.playing import refusal
from tests.servers import Server, patched

FRONT = "https://front.example"
FRUGAL = patched("fogtable.server.limits", REQUESTS_PER_SECOND=0.01, BURST=20)
ACCEPTS = ["*/*", "application/json", "text/html", "text/plain"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Each caller has 20 requests, and a test can name an address of its own."""
    origins = ["--cors-origin", "HTTPS://Front.example:443/", "--cors-origin", "http://a, http://b"]
    with Server(
        tmp_path_factory.mktemp("shared"),
        *origins,
        *["--trusted-proxy", "127.0.0.1"],
        limits=True,
        command=FRUGAL,
    ) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture(scope="module")
def spent(shared):
    """The header of an address that has used up its requests."""
    address = {"X-Forwarded-For": "192.0.2.1"}
    assert any(shared.http.get("/rules", headers=address).status_code == 429 for _ in range(30))
    return address


def preflight(server, path, origin=FRONT, **more):
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,idempotency-key,mcp-protocol-version",
    }
    return server.http.options(path, headers={"Origin": origin, **asked, **more})


def allowed(response):
    return response.headers.get("Access-Control-Allow-Origin")


def test_no_origin_is_allowed_unless_it_is_named(server, shared):
    assert allowed(preflight(server, "/games")) is None
    assert allowed(server.http.get("/games", headers={"Origin": FRONT})) is None
    assert allowed(preflight(shared, "/games", "https://other.example")) is None
    assert allowed(shared.http.get("/games", headers={"Origin": "https://other.example"})) is None
    assert allowed(preflight(shared, "/games", "http://b")) == "http://b"


def test_a_named_origin_can_play_watch_and_read_errors(shared):
    ada = shared.player()
    ada.headers["Origin"] = FRONT
    path = ada.create()
    for each in ("/games", f"{path}/flag", f"{path}/events", "/mcp"):
        response = preflight(shared, each)
        assert (response.status_code, allowed(response)) == (200, FRONT)
        assert "idempotency-key" in response.headers["Access-Control-Allow-Headers"]
    answers = [
        ada.post(f"{path}/flag", json={"x": 0, "y": 0}, headers={"Idempotency-Key": "k"}),
        ada.post(f"{path}/flag", content=b" " * 70_000),
        ada.post(f"{path}/flag", headers={"Authorization": "Bearer wrong"}),
        ada.get("/nowhere"),
    ]
    assert [each.status_code for each in answers] == [200, 413, 401, 404]
    assert {allowed(each) for each in answers} == {FRONT}
    assert ada.get(f"{path}/state").headers["Vary"] == "Accept, Origin"
    with ada.stream("GET", f"{path}/events") as stream:
        assert (stream.status_code, allowed(stream)) == (200, FRONT)


def test_a_named_origin_can_read_how_long_to_wait(shared, spent):
    assert preflight(shared, "/games", **spent).status_code == 200
    response = shared.http.get("/games", headers={"Origin": FRONT, **spent})
    assert (refusal(response), allowed(response)) == ((429, "rate_limited"), FRONT)
    assert "Retry-After" in response.headers["Access-Control-Expose-Headers"]


def test_mcp_takes_the_named_origins_and_no_other(shared):
    ada, call = shared.player(), {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    ours = ada.post("/mcp", json=call, headers={"Origin": FRONT})
    other = ada.post("/mcp", json=call, headers={"Origin": "https://other.example"})
    assert (ours.status_code, allowed(ours), other.status_code) == (200, FRONT, 403)


@pytest.mark.parametrize("origin", [FRONT, "https://other.example"])
def test_the_stateless_protocol_is_as_it_is_without_the_option(server, shared, origin):
    def headers(each):
        board = each.http.get("/new/1/1/0?seed=a", headers={"Origin": origin})
        answers = [board, preflight(each, "/flag/0/0", origin)]
        return [{**answer.headers, "date": answer.status_code} for answer in answers]

    assert headers(shared) == headers(server)


def test_a_browser_that_asks_too_often_gets_a_page_where_it_would_have(shared, spent):
    browser = {"Accept": "text/html,*/*", **spent}
    page = shared.http.get("/", headers=browser)
    assert (page.status_code, page.headers["Content-Type"]) == (429, "text/html; charset=utf-8")
    assert f"Wait {page.headers['Retry-After']} s" in page.text
    assert refusal(shared.http.get("/rules", headers=browser)) == (429, "rate_limited")


@pytest.fixture(scope="module")
def addresses(server):
    """Every documented GET but the stream, for a finished game and for a missing one."""
    ada = server.player()
    path = ada.create()
    ada.post(f"{path}/end")
    found = {"public_id": path.split("/")[-1], "slug": ada.slug, "name": "beginner"}
    board = {"width": 1, "height": 1, "mines": 0}
    return {
        template.format(**names, **board)
        for template, methods in server.http.get("/openapi.json").json()["paths"].items()
        if "get" in methods and not template.endswith("/events")
        for names in (found, dict.fromkeys(found, "nothing"))
    } | {"/", "/nowhere", "/openapi.json", path}


@pytest.mark.parametrize("accept", ["application/json", "text/html"])
def test_head_answers_as_get_does(server, addresses, accept):
    for address in addresses:
        get, head = (
            server.http.request(method, address, headers={"Accept": accept})
            for method in ("GET", "HEAD")
        )
        assert (head.status_code, head.headers["Content-Type"], head.content) == (
            (get.status_code, get.headers["Content-Type"], b"")
        ), address


def test_head_opens_no_stream_and_holds_no_wait(server):
    path = server.player().create()
    # One connection serves them all, so an answer that never ended would hold up the next.
    stream = server.http.head(f"{path}/events")
    assert stream.headers["Content-Type"].startswith("text/event-stream")
    assert server.http.head(f"{path}/state?wait=50", timeout=25).status_code == 200


def test_a_wrong_method_is_told_every_right_one(server):
    allows = [server.http.put(path).headers["Allow"] for path in ("/games", "/games/g_1/open")]
    assert allows == ["GET, HEAD, POST", "POST"]


def test_an_answer_that_depends_on_accept_says_so(server, addresses):
    negotiated = 0
    for address in addresses:
        answers = [server.http.get(address, headers={"Accept": accept}) for accept in ACCEPTS]
        if len({answer.headers["Content-Type"] for answer in answers}) > 1:
            negotiated += 1
            assert {answer.headers.get("Vary") for answer in answers} == {"Accept"}, address
    assert negotiated >= 8
