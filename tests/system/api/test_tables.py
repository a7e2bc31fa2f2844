from concurrent.futures import ThreadPoolExecutor

import pytest

import fogtable
from tests.playing import plain_move, refusal, spy_table, take_turn

ROLL = {"player_action": "roll_die", "last_action_id": 0}


def test_play_begins_when_the_last_seat_fills(host):
    ada, bob, eve = host.player(), host.player("Bob"), host.player("Eve")
    path = ada.create("spy_alley", config={"players": 2})
    listed = host.http.get("/games?status=waiting&kind=spy_alley").json()["games"][0]
    assert (f"/games/{listed['public_id']}", listed["free_seats"], listed["to_move"]) == (
        path,
        1,
        None,
    )
    assert refusal(ada.post(f"{path}/actions", json=ROLL)) == (422, "invalid_move", "not_started")
    game, again = (bob.post(f"{path}/join").json()["game"] for _ in range(2))
    assert (game["status"], game["to_move"], game["your_seat"], again) == ("playing", 1, 2, game)
    assert refusal(eve.post(f"{path}/join")) == (409, "table_full")


def test_of_twenty_who_want_the_last_seat_exactly_one_gets_it(host):
    path = host.player().create("spy_alley")
    rivals = [host.player(f"Rival {number}") for number in range(20)]
    with ThreadPoolExecutor(20) as pool:
        statuses = list(pool.map(lambda rival: rival.post(f"{path}/join").status_code, rivals))
    assert sorted(statuses) == [200] + [409] * 19
    assert rivals[statuses.index(200)].game(path)["your_seat"] == 2


def test_leaving_frees_the_seat_and_the_last_to_leave_closes_the_table(host):
    ada, bob = host.player(), host.player("Bob")
    path = ada.create("spy_alley", config={"players": 4}, bots=["random"])
    bob.post(f"{path}/join")
    left, again = (ada.post(f"{path}/end").json()["game"] for _ in range(2))
    assert ([seat["seat"] for seat in left["seats"]], again) == ([2, 3], left)
    assert ada.get(f"/users/{ada.slug}/games").json()["games"] == []
    closed = bob.post(f"{path}/end").json()["game"]
    assert (closed["status"], closed["outcome"]["reason"]) == ("ended", "abandoned")
    assert refusal(ada.post(f"{path}/join")) == (409, "table_full")


def test_a_resignation_out_of_turn_buys_the_mover_no_time(host):
    path, (first, second, third) = spy_table(host, 3)
    before = first.game(path)
    after = third.post(f"{path}/end").json()["game"]
    assert (after["status"], after["version"]) == ("playing", before["version"] + 1)
    assert (after["deadline"], after["last_action_id"]) == (before["deadline"], 0)
    over, again = (first.post(f"{path}/end").json()["game"] for _ in range(2))
    assert (over["status"], over["outcome"]["ranks"], again) == ("won", [2, 1, 3], over)
    assert second.post(f"{path}/end").json()["game"]["status"] == "ended"
    assert fogtable.verify(second.get(f"{path}/record").json()).outcome.winner == 2


def test_rejections_come_in_order(host):
    path, (first, second) = spy_table(host)
    stranger = host.player("Eve")

    def send(player, action, action_id, **more):
        body = {"player_action": action, "last_action_id": action_id, **more}
        return refusal(player.post(f"{path}/actions", json=body))[:2]

    assert send(host.http, None, None) == (401, "missing_token")
    assert send(stranger, "dance", None) == send(stranger, 7, 5) == (400, "invalid_request")
    assert send(stranger, "dance", 5) == (409, "stale_action")
    assert send(stranger, "dance", 0) == (403, "forbidden")
    assert send(second, "dance", 0) == (403, "not_your_turn")
    assert send(first, "dance", 0) == (400, "invalid_request")
    assert send(first, "move", 0) == (422, "invalid_move")
    assert send(first, "make_accusation", 0) == (400, "invalid_request")
    assert refusal(first.post(f"{path}/open", json={"x": 0, "y": 0})) == (400, "invalid_request")


def test_a_wait_ends_when_the_turn_comes_or_else_on_time(host):
    path, players = spy_table(host)
    assert players[1].game(path, wait=0.2)["to_move"] == 1
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(players[1].game, path, wait=9999)
        while take_turn(path, players)["game"]["to_move"] == 1:
            pass
        assert waiting.result(30)["to_move"] == 2


def test_one_agent_plays_the_house_bots_to_the_end(host):
    ada = host.player()
    path = ada.create("spy_alley", bots=["detective", "Collector", "bluffer"], seed="house")
    while not (game := ada.game(path, wait=50))["outcome"]:
        assert ada.post(f"{path}/actions", json=plain_move(game)).status_code == 200
    record = ada.get(f"{path}/record").json()
    assert fogtable.verify(record).outcome.winner == game["outcome"]["winner"]
    assert {move["type"] for move in record["moves"]} == {"action"}
    assert {move["seat"] for move in record["moves"]} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"kind": "chess"},
        {"kind": "minesweeper", "bots": ["solver"]},
        {"kind": "minesweeper", "seed": "x" * 201},
        {"kind": "minesweeper", "seed": True},
        {"kind": "minesweeper", "turn_seconds": 0},
        {"kind": "minesweeper", "preset": "expert"},
        {"kind": "spy_alley", "bots": ["solver"]},
        {"kind": "spy_alley", "config": {"players": 7}},
        {"kind": "spy_alley", "config": {"players": 2}, "bots": ["random", "random"]},
    ],
)
def test_impossible_terms_are_refused(server, terms):
    assert refusal(server.player().post("/games", json=terms)) == (400, "invalid_request")


def test_a_slug_sent_as_a_game_id_is_not_found(server):
    ada = server.player()
    assert refusal(ada.post(f"/games/{ada.slug}/join", timeout=20)) == (404, "not_found")


def test_spy_alley_takes_action_id_for_last_action_id(server):
    path, players = spy_table(server)
    mover, roll = players[players[0].game(path)["to_move"] - 1], {"player_action": "roll_die"}

    def send(**quoted):
        return mover.post(f"{path}/actions", json=roll | quoted)

    assert refusal(send(action_id=1)) == (409, "stale_action")
    assert refusal(send(action_id=1, last_action_id=0)) == (400, "invalid_request")
    assert send(action_id=0).json()["game"]["last_action_id"] == 1
