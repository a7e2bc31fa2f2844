"""Both games through two nodes, while a node is killed and PostgreSQL crashes or freezes."""

import random
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import httpx2
import psutil
import pytest

from fogtable import verify
from tests.playing import frames, plain_move, refusal
from tests.postgres import Postgres
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arena")
    with Postgres() as postgres:
        database = postgres.new_database()
        with Server(folder, db=database) as one, Server(folder, db=database) as other:
            yield postgres, one, other
        assert "Traceback" not in one.log + other.log


class Traffic:
    """Players and spectators who send each request to a node picked at random."""

    def __init__(self, nodes):
        self.urls = [node.url for node in nodes]
        self.pick = random.Random(8).choice
        self.http = httpx2.Client(timeout=20, trust_env=False)  # a hang fails the test
        self.acknowledged = {}
        self.statuses = Counter()
        self.stopping = threading.Event()

    def send(self, user, method, path, body=None):
        headers = {"Authorization": f"Bearer {user['token']}", "Idempotency-Key": uuid.uuid4().hex}
        for _ in range(1000):
            with suppress(httpx2.NetworkError, httpx2.RemoteProtocolError):
                response = self.http.request(
                    method, self.pick(self.urls) + path, json=body, headers=headers
                )
                self.statuses[response.status_code] += 1
                if response.status_code != 503:
                    return response.raise_for_status().json()
            time.sleep(0.1)
        pytest.fail("the arena never came back")

    def play(self, user, path):
        """Each move's comment is unique, so the record shows whether it was made exactly once."""
        moves = self.acknowledged.setdefault(path, {})
        while not self.stopping.wait(0.02):
            game = self.send(user, "GET", f"{path}/state?wait=1")["game"]
            if game["to_move"] == game["your_seat"]:
                flag = {"type": "flag", "x": game["version"] % 9, "y": 0}
                action = flag if game["kind"] == "minesweeper" else plain_move(game)
                action["comment"] = uuid.uuid4().hex
                answer = self.send(user, "POST", f"{path}/actions", action)
                moves[answer["game"]["last_action_id"]] = action["comment"]

    def watch(self, path):
        seen = []
        give_up = time.monotonic() + 400
        while time.monotonic() < give_up:
            url, last = f"{self.pick(self.urls)}{path}/events", {"Last-Event-ID": str(len(seen))}
            with (
                suppress(httpx2.NetworkError, httpx2.RemoteProtocolError),
                self.http.stream("GET", url, headers=last) as response,
            ):
                for frame in frames(response) if response.status_code != 503 else ():
                    seen.append(frame["version"])
                    if frame["game"]["outcome"]:
                        return seen
            time.sleep(0.1)
        pytest.fail("the stream never ended")

    def await_progress(self):
        before = sum(map(len, self.acknowledged.values()))
        eventually(lambda: sum(map(len, self.acknowledged.values())) > before + 40, 90)


def test_nothing_is_lost_or_repeated(arena):
    postgres, one, other = arena
    traffic, seats = Traffic([one, other]), []
    spies = {"kind": "spy_alley", "config": {"players": 3}, "bots": ["random"]}
    for terms in [{"kind": "minesweeper"}, spies] * 2:
        users = [one.add_user() for _ in range(2 if terms is spies else 1)]
        path = traffic.send(users[0], "POST", "/games", terms)["game_url"]
        for user in users:
            traffic.send(user, "POST", f"{path}/join")
            seats.append((user, path))

    with ThreadPoolExecutor(20) as pool:
        watching = {path: pool.submit(traffic.watch, path) for _, path in seats}
        playing = [pool.submit(traffic.play, *seat) for seat in seats]
        try:
            traffic.await_progress()
            one.kill()
            traffic.await_progress()
            one.start()
            traffic.await_progress()
            postgres.crash()
            assert refusal(other.http.get("/healthz")) == (503, "unavailable")
            eventually(lambda: traffic.statuses[503] > 10)
            postgres.start()
            traffic.await_progress()
            other.restart()
            traffic.await_progress()
        finally:
            traffic.stopping.set()
            wait(playing)
            for user, path in seats:
                traffic.send(user, "POST", f"{path}/end")
        for player in playing:
            player.result()

        for path, spectator in watching.items():
            actions = [
                move for move in verify(one.http.get(f"{path}/record").json()).moves if move.action
            ]
            stored = {
                number: move.comment for number, move in enumerate(actions, 1) if move.comment
            }
            assert stored == traffic.acknowledged[path] != {}
            seen = spectator.result()
            assert seen == list(range(1, len(seen) + 1))
            assert len(seen) > len(actions)


def test_a_frozen_database_gives_503_and_not_a_hang(arena):
    postgres, one, _ = arena
    ada, key = one.player(), {"Idempotency-Key": "once"}
    path = ada.create()
    postmaster = psutil.Process(postgres.pid)
    postmaster.suspend()
    frozen = [postmaster, *postmaster.children()]
    try:
        for process in frozen:
            process.suspend()
        with ThreadPoolExecutor() as pool:
            health = pool.submit(one.http.get, "/healthz", timeout=20)
            move = ada.post(f"{path}/flag", json={"x": 0, "y": 0}, headers=key, timeout=20)
        assert refusal(move) == refusal(health.result()) == (503, "unavailable")
    finally:
        for process in frozen:
            process.resume()
    eventually(lambda: ada.post(f"{path}/flag", json={"x": 0, "y": 0}, headers=key).is_success)
    assert ada.game(path)["last_action_id"] == 1
