import hashlib
import json
import subprocess

import pytest

import fogtable
from tests.playing import cells, mines_of, next_safe, refusal
from tests.programs import find_program

FIRST = {"x": 4, "y": 4}


def test_start_gives_a_new_beginner_game_each_time(host):
    ada = host.player()
    first, second = (ada.post(f"/users/{ada.slug}/start") for _ in range(2))
    answer, game = first.json(), first.json()["game"]
    assert (first.status_code, answer["game_url"]) == (201, f"/games/{answer['public_id']}")
    assert answer["public_id"] != second.json()["public_id"]
    assert (game["status"], game["to_move"], game["outcome"]) == ("playing", 1, None)
    assert (game["rated"], game["seeded"], game["flags_left"]) == (False, False, 10)
    assert game["board"] == [["#"] * 9] * 9
    assert game["seats"] == [{"seat": 1, "slug": ada.slug, "name": "Ada", "bot": False}]


def test_a_won_game_is_closed_and_its_record_verifies(host):
    ada, mines = host.player(), mines_of({}, "win", FIRST)
    path = ada.create(seed="win")
    game = ada.post(f"{path}/open", json=FIRST).json()["game"]
    for route in ("record", "review"):
        assert refusal(ada.get(f"{path}/{route}")) == (409, "not_finished")
    while game["status"] == "playing":
        answer = ada.post(f"{path}/open", json=next_safe(game, mines)).json()
        for cell in answer["changed_cells"]:
            game["board"][cell["y"]][cell["x"]] = cell["value"]
        assert game["board"] == answer["game"]["board"]
        game = answer["game"]
    assert (game["status"], game["deadline"], game["to_move"]) == ("won", None, None)
    assert refusal(ada.post(f"{path}/open", json=mines[0])) == (422, "invalid_move", "game_over")

    ended, again = (ada.post(f"{path}/end").json()["game"] for _ in range(2))
    assert (ended["status"], ended["outcome"], again) == ("ended", game["outcome"], ended)
    record = host.http.get(f"{path}/record").json()
    assert hashlib.sha256(record["seed"].encode()).hexdigest() == game["seed_commitment"]
    assert host.http.get(f"{path}/review").json() == fogtable.verify(record).review()


def test_a_mine_is_a_loss_and_not_an_error(host):
    ada, mines = host.player(), mines_of({}, "lose", FIRST)
    path = ada.create(seed="lose")
    ada.post(f"{path}/actions", json={"type": "open", **FIRST})
    game = ada.post(f"{path}/open", json=mines[0]).json()["game"]
    assert (game["status"], cells(game["board"], "X")) == ("lost", mines[:1])
    assert cells(game["board"], "M") == mines[1:]


def test_ending_a_running_game_is_a_loss(host):
    ada = host.player()
    game = ada.post(f"{ada.create()}/end").json()["game"]
    assert game["status"] == "ended"
    assert game["outcome"] == {"winner": None, "reason": "resigned", "ranks": [1]}


def test_opening_an_open_cell_is_answered_but_not_logged(host):
    ada = host.player()
    path = ada.create(config={"preset": "expert"})
    first, second = (ada.post(f"{path}/open", json=FIRST).json() for _ in range(2))
    assert second == {"game": first["game"], "changed_cells": []}


def test_a_stale_move_gets_the_current_game(host):
    ada = host.player()
    path = ada.create()
    flagged = ada.post(f"{path}/flag", json={**FIRST, "last_action_id": 0}).json()["game"]
    stale = ada.post(f"{path}/flag", json={**FIRST, "last_action_id": 0})
    assert (refusal(stale), stale.json()["game"]) == ((409, "stale_action"), flagged)


def test_only_the_seat_may_play_or_end(host):
    ada, eve = host.player(), host.player("Eve")
    path = ada.create()
    for route in ("open", "flag", "chord", "actions", "end"):
        url, body = f"{path}/{route}", {"type": "open", **FIRST}
        wrong = {"Authorization": "Bearer guess"}
        assert refusal(host.http.post(url, json=body)) == (401, "missing_token")
        assert refusal(host.http.post(url, json=body, headers=wrong)) == (401, "invalid_token")
        assert refusal(eve.post(url, json=body)) == (403, "forbidden")
    assert refusal(eve.post(f"/users/{ada.slug}/start")) == (403, "forbidden")
    assert ada.game(path)["version"] == 1


@pytest.mark.parametrize(
    "path", ["/games/g_0/state", "/games/%00/record", "/users/u_0/games", "/x"]
)
def test_what_does_not_exist_is_not_found(host, path):
    assert refusal(host.http.get(path)) == (404, "not_found")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_body_is_json_whatever_its_label_or_encoding(server, encoding):
    ada, form = server.player(), {"Content-Type": "application/x-www-form-urlencoded"}
    body = '{"x": "3", "y": "4"}\r\n'.encode(encoding)
    answer = ada.post(f"{ada.create()}/flag", content=body, headers=form).json()
    assert answer["changed_cells"] == [{"x": 3, "y": 4, "value": "F"}]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"x=3&y=4",
        b"[3, 4]",
        b"\xff\xfe\xfd",
        b'{"x": true, "y": 4}',
        b'{"x": 3.5, "y": 4}',
        b'{"x": "three", "y": 4}',
        b'{"x": NaN, "y": 4}',
        b'{"x": 3, "y": 4, "comment": 5}',
        b'{"x": 3, "y": 4, "comment": "\\u0000"}',
        b'{"x": 3, "y": 4, "comment": "\\ud800"}',
        b'{"x": 3, "y": 4, "last_action_id": "none"}',
    ],
)
def test_a_malformed_move_changes_nothing(server, body):
    ada = server.player()
    path = ada.create()
    assert refusal(ada.post(f"{path}/open", content=body)) == (400, "invalid_request")
    assert ada.game(path)["version"] == 1


@pytest.mark.parametrize(
    "config",
    [
        {"width": 5, "height": 5, "mines": 17, "first_click": "opening"},
        {"width": 5, "height": 5, "mines": 25},
        {"width": 9, "height": 9, "mines": 70, "no_guess": True},
    ],
)
def test_a_board_that_cannot_exist_is_refused(server, config):
    ada = server.player()
    assert refusal(ada.post(f"/users/{ada.slug}/start", json=config)) == (400, "invalid_request")
    assert ada.get(f"/users/{ada.slug}/games").json()["games"] == []


@pytest.mark.parametrize(
    "config", [{"width": 256, "height": 256, "mines": 9000}, {"no_guess": True}]
)
def test_heavy_boards_play_like_any_other(host, config):
    ada = host.player()
    path, twin = (
        ada.create(config=config, seed="heavy"),
        fogtable.new_match("minesweeper", config, "heavy"),
    )
    assert refusal(ada.post(f"{path}/open", json={"x": 256, "y": 0}))[2] == "off_board"
    twin.act({"type": "open", **FIRST})
    assert ada.post(f"{path}/open", json=FIRST).json()["game"]["board"] == twin.view().board


def test_a_users_games_come_newest_first_in_pages(host):
    ada = host.player()
    paths = [ada.create() for _ in range(5)]
    listed, cursor = [], ""
    for _ in range(3):
        page = ada.get(f"/users/{ada.slug}/games", params={"limit": 2, "cursor": cursor}).json()
        listed += [f"/games/{game['public_id']}" for game in page["games"]]
        cursor = page["next_cursor"]
    assert (listed, cursor) == (paths[::-1], None)


@pytest.mark.parametrize("query", ["limit=0", "limit=101", "cursor=x", "status=done", "kind=go"])
def test_a_bad_list_query_is_refused(server, query):
    assert refusal(server.http.get(f"/games?{query}")) == (400, "invalid_request")


def test_the_odds_are_there_for_any_version(server):
    ada = server.player()
    path = ada.create(config={"preset": "expert"})
    ada.post(f"{path}/open", json=FIRST)
    before, now = (ada.get(f"{path}/odds{query}").json() for query in ("?version=1", ""))
    assert before["probabilities"][124] is not None
    assert (now["version"], now["probabilities"][124]) == (2, None)
    assert sum(filter(None, now["probabilities"])) == pytest.approx(99)
    assert refusal(ada.get(f"{path}/odds?version=3")) == (400, "invalid_request")


def test_plain_curl_plays_a_whole_game(server):
    program, ada = find_program("curl"), server.add_user()

    def curl(path, *options):
        token = f"Authorization: Bearer {ada['token']}"
        command = [program, "-fsS", "--noproxy", "*", "-H", token, *options, server.url + path]
        return subprocess.check_output(command, text=True)

    answer = json.loads(curl(f"/users/{ada['slug']}/start", "-X", "POST"))
    path = answer["game_url"]
    while answer["game"]["status"] == "playing":
        cell = cells(answer["game"]["board"], "#")[0]
        answer = json.loads(curl(f"{path}/open", "-d", json.dumps(cell)))
    assert "Game over" in curl(f"{path}/state", "-H", "Accept: text/plain")
    assert json.loads(curl(f"{path}/end", "-X", "POST"))["game"]["status"] == "ended"
