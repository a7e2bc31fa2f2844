from itertools import islice

import pytest

import fogtable
from tests.playing import frames, refusal, spy_table, take_turn


def flag_about(player, path, moves):
    """The game after each of some harmless moves."""
    cells = ({"x": number % 9, "y": 0} for number in range(moves))
    return [player.post(f"{path}/flag", json=cell).json()["game"] for cell in cells]


def test_each_version_arrives_live_and_the_stream_closes_at_the_end(host):
    ada = host.player()
    path = ada.create()
    with host.http.stream("GET", f"{path}/events") as response:
        stream = frames(response)
        assert next(stream)["story"] == ["The game began."]
        answer = ada.post(f"{path}/actions", json={"type": "flag", "x": 1, "y": 2, "comment": "Hm"})
        frame = next(stream)
        assert (frame["events"], frame["comment"]) == (answer.json()["events"], "Hm")
        assert (frame["seat"], frame["story"]) == (1, ["Ada flagged (1, 2)."])
        ada.post(f"{path}/end")
        assert [frame["game"]["status"] for frame in stream] == ["ended"]
    assert host.http.get(f"{path}/events", headers={"Last-Event-ID": "3"}).status_code == 204


@pytest.mark.parametrize("last_seen", [1, 30, 70, 79, 80, 81])
def test_a_reconnect_gets_every_missed_version_once_as_it_was(host, last_seen):
    ada = host.player()
    path = ada.create()
    games = flag_about(ada, path, 80)
    with ada.stream("GET", f"{path}/events", headers={"Last-Event-ID": str(last_seen)}) as response:
        games += flag_about(ada, path, 40)
        games.append(ada.post(f"{path}/end").json()["game"])
        assert [frame["game"] for frame in frames(response)] == games[last_seen - 1 :]


def test_a_seat_that_reconnects_learns_that_it_is_its_turn(host):
    path, players = spy_table(host)
    while (game := take_turn(path, players)["game"])["to_move"] == 1:
        pass
    with players[1].stream("GET", f"{path}/events?after=2") as response:
        *_, last = islice(frames(response), game["version"] - 2)
    assert last["game"] == players[1].game(path)
    assert {"type": "roll_die_option"} in last["game"]["options"]


@pytest.mark.parametrize("last_seen", ["x", "-1", "2"])
def test_a_version_that_cannot_be_is_refused(server, last_seen):
    ada = server.player()
    response = ada.get(f"{ada.create()}/events", headers={"Last-Event-ID": last_seen})
    assert refusal(response) == (400, "invalid_request")


def test_the_python_client_follows_a_game_to_its_end(server):
    with fogtable.Client(server.url, server.add_user()["token"]) as client:
        public_id = client.start()["public_id"]
        events = client.events(public_id)
        assert next(events)["version"] == 1
        client.flag(public_id, 0, 0)
        client.end(public_id)
        assert [frame["version"] for frame in events] == [2, 3]


def test_events_too_long_for_the_log_still_reach_streams_repeats_and_the_record(host):
    ada, key = host.player(), {"Idempotency-Key": "wide"}
    path = ada.create(config={"width": 60, "height": 60, "mines": 1}, seed="wide")
    move = {"type": "open", "x": 0, "y": 0}
    first, again = (ada.post(f"{path}/actions", json=move, headers=key).json() for _ in range(2))
    assert (len(first["events"][0]["changed_cells"]), again) == (3599, first)
    ada.post(f"{path}/end")
    with ada.stream("GET", f"{path}/events") as response:
        assert list(frames(response))[1]["events"] == first["events"]
    assert fogtable.verify(ada.get(f"{path}/record").json()).moves[0].events == first["events"]
