"""SQLite under a crash, a full disk and a damaged file."""

import random
import resource
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import apsw
import httpx2
import psutil
import pytest

from fogtable import verify
from tests.playing import refusal
from tests.servers import Server, eventually


def comments(player, path):
    """Ends the game, and gives the comment of each stored action from its verified record."""
    player.post(f"{path}/end").raise_for_status()
    return [
        move.comment for move in verify(player.get(f"{path}/record").json()).moves if move.action
    ]


def flag(player, path, number):
    return player.post(f"{path}/flag", json={"x": number % 9, "y": 0, "comment": str(number)})


def test_every_acknowledged_move_survives_sigkill_under_concurrent_play(tmp_path):
    def play(player, path, acknowledged):
        try:
            for number in range(5000):
                flag(player, path, number).raise_for_status()
                acknowledged.append(str(number))
        except httpx2.TransportError:
            return
        pytest.fail("the server was not killed")

    with Server(tmp_path) as server:
        players = [server.player() for _ in range(12)]
        for moves in random.Random(1).sample(range(10, 60), 2):
            games = [(player, player.create(), []) for player in players]
            with ThreadPoolExecutor(len(games)) as pool:
                running = [pool.submit(play, *game) for game in games]
                eventually(lambda: all(len(game[2]) > moves for game in games), 120)  # noqa: B023
                server.kill()
            server.start()
            for (player, path, acknowledged), done in zip(games, running, strict=True):
                done.result()
                # The move in flight may have been stored without being acknowledged.
                assert comments(player, path) in (
                    acknowledged,
                    [*acknowledged, str(len(acknowledged))],
                )


def test_an_answered_batch_survives_sigkill_and_its_repeat_is_not_played(tmp_path, location):
    flags = [{"type": "flag", "x": 0, "y": 0, "comment": str(number)} for number in range(150)]
    batch = {"json": {"actions": [*flags, {"type": "sing"}]}, "headers": {"Idempotency-Key": "1"}}
    with Server(tmp_path, db=location) as server:
        ada = server.player()
        path = ada.create(rated=True)
        answer = ada.post(f"{path}/batch", **batch).raise_for_status()
        server.restart()
        assert ada.game(path)["last_action_id"] == 150
        assert ada.post(f"{path}/batch", **batch).json()["results"] == answer.json()["results"]
        assert comments(ada, path) == [flag["comment"] for flag in flags]


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_gives_503_and_does_no_damage(tmp_path):
    with Server(tmp_path) as server:
        ada, process = server.player(), psutil.Process(server.process.pid)
        path = ada.create()
        process.rlimit(resource.RLIMIT_FSIZE, (1_000_000, resource.RLIM_INFINITY))
        stored = next(number for number in count() if flag(ada, path, number).status_code != 200)
        assert refusal(flag(ada, path, stored)) == (503, "unavailable")
        assert ada.game(path)["last_action_id"] == stored > 0
        eventually(lambda: ada.get("/healthz").status_code == 503)

        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert ada.get("/healthz").status_code == flag(ada, path, stored).status_code == 200
        server.restart()
        assert comments(ada, path) == [str(number) for number in range(stored + 1)]
    assert apsw.Connection(server.db).pragma("integrity_check") == "ok"


def test_damage_that_a_game_meets_fails_the_health_check(tmp_path):
    with Server(tmp_path) as server:
        path = server.player().create()
        database = apsw.Connection(server.db)
        database.set_busy_timeout(10_000)
        root = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'matches'").get
        database.pragma("wal_checkpoint", "TRUNCATE")
        with Path(server.db).open("r+b") as file:
            file.seek((root - 1) * 4096)
            file.write(bytes(4096))
        server.add_user()  # a write, so that the server stops trusting its cache
        assert refusal(server.http.get(f"{path}/state")) == (503, "unavailable")
        assert refusal(server.http.get("/healthz")) == (503, "unavailable")
        assert "is damaged. Restore a backup" in server.log
