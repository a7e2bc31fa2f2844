import time

import fogtable
from fogtable.service import lifecycle
from fogtable.service.heartbeat import BEAT_SECONDS, OUTAGE_SECONDS
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.store.accounts import User
from fogtable.store.database import SECOND
from tests.playing import spy_table
from tests.servers import Server

ADA = User("u_ada", "Ada")


def test_absent_players_forfeit_one_after_another(host):
    path, players = spy_table(host, 3, turn_seconds=0.3)
    game = host.http.get(f"{path}/state?wait=30").json()["game"]
    assert (game["status"], game["outcome"]["ranks"]) == ("won", [3, 2, 1])
    record = players[0].get(f"{path}/record").json()
    assert [move["cause"] for move in record["moves"]] == ["timed_out"] * 2
    assert fogtable.verify(record).outcome.winner == 3


def test_clocks_and_bots_go_on_after_a_restart(tmp_path):
    with Server(tmp_path) as server:
        ada = server.player()
        slow, hurried = ada.create(), ada.create(turn_seconds=2)
        bots = ada.create("spy_alley", bots=["collector"] * 5)
        ada.post(f"{bots}/end")
        deadline = ada.game(slow)["deadline"]
        server.kill()
        killed = time.monotonic()
        time.sleep(1)
        server.start()
        was_outage = time.monotonic() - killed > OUTAGE_SECONDS - 2 * BEAT_SECONDS  # a slow start
        game = server.http.get(f"{hurried}/state?wait=30").json()["game"]
        assert (game["status"], game["outcome"]["reason"]) == ("lost", "timed_out")
        assert ada.game(slow)["deadline"] == deadline or was_outage
        assert ada.game(bots, wait=50)["outcome"]["winner"] > 1


def test_each_move_starts_the_clock_again():
    snapshot = lay_table(ADA, TableRequest(kind="minesweeper", turn_seconds=10), now=0)
    snapshot = lifecycle.act(snapshot, ADA, {"type": "flag", "x": 0, "y": 0}, 9 * SECOND)
    assert lifecycle.enforce_limits(snapshot, 18 * SECOND) is None
    assert lifecycle.enforce_limits(snapshot, 19 * SECOND).table.status == "lost"


def test_a_table_that_never_fills_expires():
    snapshot = lay_table(ADA, TableRequest(kind="spy_alley"), now=0)
    assert snapshot.table.due_at == 3600 * SECOND
    assert lifecycle.enforce_limits(snapshot, 3599 * SECOND) is None
    table = lifecycle.enforce_limits(snapshot, 3600 * SECOND).table
    assert (table.status, table.outcome["reason"], table.due_at) == ("ended", "expired", None)


def test_a_game_that_reaches_the_cap_on_length_is_lost():
    snapshot = lay_table(ADA, TableRequest(kind="minesweeper"), now=0)
    while snapshot.table.due_at > 1:
        snapshot = lifecycle.act(snapshot, ADA, {"type": "flag", "x": 0, "y": 0}, now=1)
    table = lifecycle.enforce_limits(snapshot, now=1).table
    assert (table.status, table.outcome["reason"], table.last_action_id) == (
        "lost",
        "too_long",
        10_162,
    )


def test_a_deadline_that_a_move_put_off_is_enforced_at_its_new_time(host):
    ada = host.player()
    path = ada.create(turn_seconds=2)
    time.sleep(0.3)
    deadline = ada.post(f"{path}/flag", json={"x": 0, "y": 0}).json()["game"]["deadline"]
    game = host.http.get(f"{path}/state?wait=30").json()["game"]
    assert (game["outcome"]["reason"], game["updated_at"] >= deadline) == ("timed_out", True)
