"""The bytes on the wire, against a real server."""

import re
from select import select
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogtable import Rejected
from fogtable.server.stateless import OPENAPI_PATHS, claims, refusal
from fogtable.server.stateless.state import MAX_BODY, MAX_SEED
from tests.shared_data import reference_lines
from tests.system.stateless.front_end import CORS, DEMO

OPENED = "0000\n1111\n....\n....\n"
OPENED_STATE = "4 4 2\ndemo\n10 10 10 10 \n10 10 10 10 \n00 00 00 00 \n00 00 00 00 \n"


def test_every_exchange_recorded_from_the_original_matches(front):
    exchanges = reference_lines("stateless/exchanges.jsonl")
    assert exchanges
    for line in exchanges:
        reply = front.send(line["method"], line["path"], line.get("body"))
        assert reply[:2] == (200, line["response"]), line["path"]


def test_the_boards_in_the_originals_readme_are_reproduced(front):
    fresh = front.get("/new/10/10/10?seed=currently-lately-sound-cat").text
    turn = front.play(fresh, "reveal/0/0", "reveal/6/0", "flag/6/1", "flag/5/6")
    board = [
        "0000011100",
        "000001F100",
        "0000011100",
        "0000000000",
        "0000000000",
        "0000111000",
        "01122F1000",
        "02....3100",
        "14.....100",
        ".......100",
    ]
    assert turn[:2] == (board, [""])
    board[7] = "02..M.3100"
    assert front.play(turn.state, "reveal/4/7")[:2] == (board, ["Lose!"])


def test_a_game_byte_for_byte(front):
    assert front.get("/new/2/2/1?seed=a").text == "2 2 1\na\n00 00 \n00 00 \n"
    assert front.post("/reveal/0/0", DEMO).text == OPENED
    assert front.post("/reveal/0/0?send_state=true", DEMO).text == OPENED + "\n" + OPENED_STATE
    assert front.post("/flag/0/2", DEMO).text == "....\n....\nF...\n....\n"
    flagged = front.play(DEMO, "flag/0/2").state
    assert front.post("/flag/3/2", flagged).text == "....\n....\nF..F\n....\nWin!"


def test_a_flag_blocks_the_spread_until_the_zero_is_clicked_again(front):
    turn = front.play(DEMO, "flag/2/0", "reveal/2/0", "reveal/0/0", "flag/2/0", "flag/0/0")
    assert turn.rows == ["00..", "111.", "....", "...."]
    assert front.play(turn.state, "reveal/0/0", "reveal/1/1") == turn
    assert front.play(turn.state, "reveal/1/0").rows == OPENED.split()


def test_what_the_known_contest_scripts_rely_on(front):
    won = front.post("/flag/0/0?send_state=true", front.get("/new/1/1/1?anything").text).text
    assert won.startswith("F\nWin!\n1 1 1\n")
    assert front.post("/flag/0/0", won.partition("Win!")[2].rstrip()).text == "F\nWin!"


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        *((f"send_state={word}", True) for word in ["TRUE", "on", "Yes", "1", "", "%74rue"]),
        *((f"send_state={word}", False) for word in ["False", "OFF", "no", "0"]),
        ("send_state", True),
        ("send_state=no&send_state=what", False),
        ("Send_State=true&other=%zz", False),
    ],
)
def test_send_state_in_every_spelling(front, query, sent):
    assert front.post(f"/reveal/0/0?{query}", DEMO).text.endswith(OPENED_STATE) == sent


@pytest.mark.parametrize(
    ("query", "seed"),
    [
        ("two+words", "two words"),
        ("%E3%80%80+padded%0A", "padded"),
        ("%F0%9F%92%A3%C3%A9", "💣é"),
        ("%FFx", "\ufffdx"),
        ("%zz;a=b", "%zz;a=b"),
        ("%3Cscript%3E", "<script>"),
    ],
)
def test_a_given_seed_is_echoed(front, query, seed):
    assert front.get(f"/new/1/1/0?seed={query}").text == f"1 1 0\n{seed}\n00 \n"


@pytest.mark.parametrize("query", ["", "?seed", "?seed=+%09", "?seed=a&seed=b", "?Seed=a"])
def test_without_one_seed_the_server_makes_one_up(front, query):
    assert re.fullmatch(r"1 1 0\n([a-z]+-){3}[a-z]+\n00 \n", front.get(f"/new/1/1/0{query}").text)


@pytest.mark.parametrize("path", ["/reveal/0/0/", "//reveal//0/0", "/r%65veal/+00/%30"])
def test_slashes_signs_and_escapes_in_a_path_are_forgiven(front, path):
    assert front.post(path, DEMO).text == OPENED


def test_only_its_three_names_are_claimed():
    assert all(map(claims, ["/new", "//flag//1/2/", "/reveal/a"]))
    assert not any(map(claims, ["/", "/news", "/users/new", "/games/g_1/flag"]))


@pytest.mark.parametrize(
    "kind", ["application/x-www-form-urlencoded", "application/json", "multipart/form-data"]
)
def test_the_content_type_is_ignored(front, kind):
    reply = front.post("/flag/0/0?send_state", "1 1 1 a+%41é", {"Content-Type": kind})
    assert reply.text == "F\nWin!\n1 1 1\na+%41é\n01 \n"


def test_head_gives_the_headers_alone(front):
    reply = front.send("HEAD", "/new/2/2/1?seed=a")
    assert (reply.status, reply.text, reply.headers["Content-Length"]) == (200, "", "22")


@pytest.mark.parametrize(
    ("request_line", "status"),
    [
        *((f"POST /reveal/{x}/0", 404) for x in ["-1", "a", "2.0", "%D9%A1", "0%0A", "%FF"]),
        ("POST /reveal/0", 404),
        ("POST /reveal/0/0/0", 404),
        ("POST /reveal/0%2F0", 404),
        ("GET /reveal/0/0", 404),
        ("POST /new/2/2/1", 404),
        ("DELETE /flag/0/0", 404),
        ("GET /new", 404),
        ("POST /flag/0/0?send_state=may%0Abe", 400),
        ("GET /new/2/2/1?seed=a%0Db", 400),
    ],
)
def test_a_bad_request_gets_one_line(front, request_line, status):
    assert front.send(*request_line.split(), DEMO).status == status


def test_the_body_limit_is_exact_with_or_without_a_length(front):
    body = DEMO.encode().ljust(MAX_BODY)
    assert front.post("/reveal/0/0", body).text == OPENED
    assert front.post("/reveal/0/0", iter([body])).text == OPENED
    assert front.post("/reveal/0/0", iter([body, b" "])).status == 413
    assert front.post("/reveal/0/0", None, {"Content-Length": str(MAX_BODY + 1)}).status == 413


def test_the_largest_state_that_a_move_can_issue_can_be_sent_back(front):
    state = front.play("1 250000 1 " + "s" * MAX_SEED, "flag/0/0").state
    assert front.post("/flag/0/1", state.replace("\n", "\r\n")).text.startswith("F\nF\n.\n")
    assert front.post("/flag/0/0", "1 1 1 " + "s" * (MAX_SEED + 1)).status == 400


def test_a_large_board_does_not_hold_up_other_requests(front):
    slow = front.connect()
    slow.request("POST", "/flag/0/0", "500 500 250000 crowded")
    for _ in range(5):
        assert front.post("/reveal/0/0", DEMO).text == OPENED
    assert not select([slow.sock], [], [], 0)[0], "the small moves waited for the large one"
    assert slow.getresponse().read().startswith(b"F...")
    slow.close()


def test_the_openapi_examples_are_what_the_server_answers(front):
    for template, methods in OPENAPI_PATHS.items():
        [(method, operation)] = methods.items()
        *numbers, query = operation["parameters"]
        path = template.format_map({each["name"]: each["example"] for each in numbers})
        body = operation.get("requestBody")
        reply = front.send(
            method.upper(),
            f"{path}?{query['name']}={query['example']}",
            body and body["content"]["text/plain"]["example"],
        )
        assert reply.text == operation["responses"]["200"]["content"]["text/plain"]["example"]


seeds = st.text(st.characters(codec="utf-8", exclude_characters="\r\n")) | st.text("01 ")
moves = st.tuples(st.sampled_from(["reveal", "flag"]), st.integers(0, 5), st.integers(0, 5))


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 8), seeds, st.lists(moves, max_size=5))
def test_every_state_that_is_issued_can_be_sent_back(front, width, height, mines, seed, clicks):
    fresh = front.get(f"/new/{width}/{height}/{min(mines, width * height)}?seed={quote(seed)}").text
    played = [f"{kind}/{x % width}/{y % height}" for kind, x, y in clicks]
    turn = front.play(fresh, *played, "flag/0/0")
    assert turn.state.split("\n")[:2] == fresh.split("\n")[:2]
    assert len(turn.state) == len(fresh)


words = st.sampled_from(["0", "1", "2", "+3", "00", "01", "10", "11", "a", "\n", "9" * 30, "\x85"])


@settings(max_examples=300)
@given(
    st.sampled_from(["", "2 2 1 ", "1 1 1\n"]).map(str.encode),
    st.binary() | (st.lists(words).map(" ".join) | st.text()).map(str.encode),
    moves,
)
def test_no_body_gives_a_500(front, start, rest, move):
    kind, x, y = move
    assert front.post(f"/{kind}/{x // 3}/{y // 3}?send_state", start + rest).status in (200, 400)


def test_a_rate_limit_is_refused_in_the_protocols_own_form():
    response = refusal(Rejected("rate_limited", "Wait 3 s.", retry_after=3))
    assert (response.status_code, response.body) == (429, b"Wait 3 s.\n")
    expected = {**CORS, "Retry-After": "3", "Access-Control-Expose-Headers": "Retry-After"}
    assert {name: response.headers[name] for name in expected} == expected
