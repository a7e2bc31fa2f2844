import threading
import time
from functools import partial

import httpx2
import pytest

from fogtable import Client, Rejected, verify
from tests.playing import plain_move
from tests.servers import Server


def test_a_new_user_signs_up_and_plays_both_games(server, monkeypatch):
    monkeypatch.setattr("fogtable.client._FORM_SECONDS", 1.1)  # as this server's form is quicker
    with Client(server.url) as client:
        user = client.sign_up("Lin")
        mines = client.start({"preset": "expert"})["public_id"]
        assert client.open(mines, 3, 3, comment="Here")["changed_cells"]
        with pytest.raises(Rejected) as caught:
            client.chord(mines, 99, 0)
        assert (caught.value.code, caught.value.reason) == ("invalid_move", "off_board")
        client.end(mines)
        assert verify(client.record(mines)).review() == client.review(mines)

        spies = client.create("spy_alley", bots=["random"])["public_id"]
        assert client.act(spies, plain_move(client.state(spies, wait=5)["game"]))["events"]
        assert [game["public_id"] for game in client.user_games()["games"]] == [spies, mines]
        assert (
            client.games(kind="spy_alley", limit=1)["games"][0]["seats"][0]["slug"] == user["slug"]
        )


def test_calls_and_streams_ride_out_a_restart(tmp_path):
    with (
        Server(tmp_path) as server,
        Client(server.url, server.add_user()["token"], patience=90) as client,
    ):
        public_id = client.start()["public_id"]
        events = client.events(public_id)
        next(events)
        server.kill()
        with Client(server.url, patience=0) as hasty, pytest.raises(Rejected, match="Cannot reach"):
            hasty.state(public_id)
        restart = threading.Thread(target=server.start)
        restart.start()
        assert client.flag(public_id, 0, 0)["game"]["flags_left"] == 9
        restart.join()
        client.end(public_id)
        assert [frame["version"] for frame in events] == [2, 3]


def test_a_stream_that_ends_with_nothing_is_not_opened_again_at_once(monkeypatch):
    pauses = []

    def answer(request):
        if request.url.path.endswith("/events"):
            return httpx2.Response(200, headers={"Content-Type": "text/event-stream"})
        outcome = {"winner": 1} if len(pauses) == 3 else None
        return httpx2.Response(200, json={"game": {"outcome": outcome, "version": 0}})

    monkeypatch.setattr(
        httpx2, "Client", partial(httpx2.Client, transport=httpx2.MockTransport(answer))
    )
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    monkeypatch.setattr(time, "sleep", pauses.append)
    assert list(Client("http://127.0.0.1").events("g_1")) == []
    assert pauses == [1, 1, 1]
