from itertools import islice

import pytest

import fogtable
from tests.playing import cells, frames, mines_of, plain_move, refusal, spy_table

CONFIG = {"preset": "expert", "first_click": "opening"}
FIRST = {"x": 4, "y": 4}
MINES = mines_of(CONFIG, "batch", FIRST)


def opens(*places):
    return [{"type": "open", **place} for place in places]


def flags(count):
    return [{"type": "flag", "x": 0, "y": 0, "comment": str(number)} for number in range(count)]


def send(player, path, actions, headers=None, **more):
    return player.post(f"{path}/batch", json={"actions": actions, **more}, headers=headers)


def statuses(response):
    return [result["status"] for result in response.json()["results"]]


def opened(player):
    """A game after its first click: its path, and the safe cells that are still covered."""
    path = player.create(config=CONFIG, seed="batch")
    board = player.post(f"{path}/open", json=FIRST).json()["game"]["board"]
    return path, [cell for cell in cells(board, "#") if cell not in MINES]


def test_each_action_is_a_move_with_its_own_version_frame_and_grade(host):
    ada = host.player()
    path = ada.create()
    with host.http.stream("GET", f"{path}/events") as response:
        stream = frames(response)
        next(stream)
        answer = send(ada, path, flags(200), last_action_id=0).raise_for_status().json()
        seen = list(islice(stream, 200))
    assert [(frame["version"], frame["events"]) for frame in seen] == [
        (result["version"], result["events"]) for result in answer["results"]
    ]
    assert [frame["comment"] for frame in seen] == [str(number) for number in range(200)]
    assert [frame["game"]["flags_left"] for frame in seen] == [9, 10] * 100
    assert answer["game"] == ada.game(path)
    ada.post(f"{path}/end")
    assert fogtable.verify(ada.get(f"{path}/record").json()).last_action_id == 200
    assert len(ada.get(f"{path}/review").json()["moves"]) == 200


def test_a_mine_ends_the_batch_and_stays_played(host):
    ada = host.player()
    path, safe = opened(ada)
    answer = send(ada, path, opens(safe[0], FIRST, MINES[0], {"x": 99, "y": 0}, safe[-1]))
    assert statuses(answer) == ["played", "no_effect", "played", "skipped", "skipped"]
    game = ada.game(path)
    assert (game["outcome"]["reason"], game["last_action_id"]) == ("mine", 3)
    assert refusal(send(ada, path, flags(1))) == (422, "invalid_move", "game_over")


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ({"type": "open", "x": 99, "y": 0}, "invalid_move"),
        ({"type": "open", "x": 1}, "invalid_request"),
        ({"type": "flag", "x": 0, "y": 0, "last_action_id": 1}, "stale_action"),
    ],
)
def test_a_refusal_keeps_what_came_before_it(host, bad, error):
    ada = host.player()
    path, safe = opened(ada)
    answer = send(ada, path, [*opens(safe[0]), bad, *opens(safe[-1])])
    assert statuses(answer) == ["played", "refused", "skipped"]
    assert answer.json()["results"][1]["error"] == error
    assert safe[0] not in cells(ada.game(path)["board"], "#")
    assert ada.game(path)["last_action_id"] == 2


def test_a_win_skips_the_rest(host):
    ada = host.player()
    path, safe = opened(ada)
    send(ada, path, opens(*safe[:200]))
    answer = send(ada, path, opens(*safe[200:], MINES[0]))
    assert statuses(answer)[-1] == "skipped"
    assert answer.json()["game"]["status"] == ada.game(path)["status"] == "won"


def test_play_stops_when_the_turn_passes(server):
    path, (ada, bob) = spy_table(server, seed="3")
    twin, turn = fogtable.new_match("spy_alley", {"players": 2}, "3"), []
    while twin.to_move == 1:
        move = plain_move({**twin.game.dump_view(twin.view()), "last_action_id": None})
        twin.act(move)
        turn.append(move)
    actions = [*turn, {"player_action": "roll_die"}]
    assert refusal(send(ada, path, actions)) == (400, "invalid_request")
    assert refusal(send(bob, path, actions, last_action_id=0)) == (403, "not_your_turn")
    answer = send(ada, path, actions, last_action_id=0)
    assert statuses(answer) == ["played"] * len(turn) + ["skipped"]
    assert (len(turn) > 1, answer.json()["game"]["to_move"]) == (True, 2)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "actions is missing"),
        ({"actions": []}, "from 1 to 200 actions, not 0"),
        ({"actions": flags(201)}, "from 1 to 200 actions, not 201"),
        ({"actions": flags(1)[0]}, "must be a valid list"),
        ({"actions": [*flags(1), [1, 2]]}, "actions.1 must be a JSON object"),
        ({"actions": flags(1), "comment": "Hi"}, "comment is not a known field"),
        ({"actions": [{**flags(1)[0], "last_action_id": 0}], "last_action_id": 1}, "differ"),
    ],
)
def test_a_batch_that_is_not_well_formed_changes_nothing(server, body, message):
    ada = server.player()
    path = ada.create()
    response = ada.post(f"{path}/batch", json=body)
    assert refusal(response) == (400, "invalid_request")
    assert message in response.json()["message"]
    assert ada.game(path)["version"] == 1


def test_a_stale_batch_and_a_strangers_are_errors(server):
    ada = server.player()
    path = ada.create()
    stale = send(ada, path, flags(2), last_action_id=7)
    assert (refusal(stale), stale.json()["game"]["version"]) == ((409, "stale_action"), 1)
    assert refusal(send(server.player("Eve"), path, flags(2))) == (403, "forbidden")


@pytest.mark.parametrize("terms", [{}, {"rated": True}, {"config": {"width": 101, "height": 100}}])
def test_a_repeat_gives_the_first_results_after_the_game_has_moved_on(host, terms):
    ada = host.player()
    path = ada.create(**terms)
    clear = {"type": "flag", "x": 0, "y": 0, "flagged": False}
    batches = [[*flags(2), clear, *opens({"x": -1, "y": 0}), clear], [clear], opens(FIRST)]
    keyed = [(actions, {"Idempotency-Key": str(key)}) for key, actions in enumerate(batches)]
    first = [send(ada, path, *each) for each in keyed]
    assert statuses(first[0]) == ["played", "played", "no_effect", "refused", "skipped"]
    ada.post(f"{path}/end")
    assert [send(ada, path, *each).json() for each in keyed] == [each.json() for each in first]


def test_the_client_sends_a_batch(server):
    with fogtable.Client(server.url, server.add_user()["token"]) as client:
        answer = client.batch(client.start()["public_id"], iter(flags(3)), last_action_id=0)
    assert [result["version"] for result in answer["results"]] == [2, 3, 4]
