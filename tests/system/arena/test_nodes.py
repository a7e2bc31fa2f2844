"""Several nodes on one PostgreSQL database, each effect once."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import psutil
import pytest

from fogtable import verify
from tests.playing import frames, plain_move
from tests.servers import Player, Server, eventually, patched, run_command


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, postgres):
    folder, database = tmp_path_factory.mktemp("nodes"), postgres.new_database()
    node = partial(
        Server, folder, db=database, command=patched("fogtable.service.accounts", MIN_AGE=0)
    )
    with node() as one, node() as other:
        yield one, other
    assert one.log + other.log == ""


@pytest.fixture
def ada(nodes):
    """One user, at each node."""
    user = nodes[0].add_user()
    with Player(nodes[0].url, user) as here, Player(nodes[1].url, user) as there:
        yield here, there


def at_once(function, arguments):
    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(function, arguments))


def test_a_form_from_one_node_is_good_once_at_any(nodes):
    form = nodes[0].http.get("/users/new", headers={"Accept": "application/json"}).json()
    answers = at_once(lambda node: node.http.post("/users", json={"name": "A", **form}), nodes * 3)
    assert sorted(answer.status_code for answer in answers) == [201] + [422] * 5


def test_an_idempotency_key_holds_across_nodes(ada):
    def everywhere(path, body):
        key = {"Idempotency-Key": "once"}
        answers = at_once(lambda player: player.post(path, json=body, headers=key), ada * 4)
        assert len({answer.content for answer in answers}) == 1
        return answers[0].json()

    path = everywhere("/games", {"kind": "minesweeper"})["game_url"]
    everywhere(f"{path}/flag", {"x": 0, "y": 0})
    assert [
        game["last_action_id"] for game in ada[1].get(f"/users/{ada[0].slug}/games").json()["games"]
    ] == [1]


def test_a_node_never_answers_from_a_version_that_it_only_remembers(ada):
    path = ada[0].create()
    for _ in range(10):
        assert ada[1].post(f"{path}/flag", json={"x": 0, "y": 0}).json()["game"]["flags_left"] == 9
        cleared = ada[0].post(f"{path}/flag", json={"x": 0, "y": 0, "flagged": False})
        assert cleared.json()["game"]["flags_left"] == 10


def test_a_stream_carries_the_moves_of_both_nodes_in_order(nodes, ada):
    path = ada[0].create()
    with nodes[0].http.stream("GET", f"{path}/events") as response:
        moves = at_once(lambda player: player.post(f"{path}/flag", json={"x": 0, "y": 0}), ada * 8)
        assert {move.status_code for move in moves} == {200}
        seen = [
            (frame["version"], frame["game"]["flags_left"])
            for frame in islice(frames(response), 17)
        ]
    assert seen == [(version, 9 + version % 2) for version in range(1, 18)]


def test_waits_and_house_bots_work_from_either_node(ada):
    path = ada[0].create("spy_alley", bots=["collector", "collector"])
    while not (game := ada[1].game(path, wait=50))["outcome"]:
        ada[0].post(f"{path}/actions", json=plain_move(game)).raise_for_status()
    match = verify(ada[1].get(f"{path}/record").json())
    assert match.last_action_id == game["last_action_id"] == game["version"] - 1


def test_a_clock_runs_out_once(ada):
    path = ada[0].create(turn_seconds=0.2)
    eventually(lambda: ada[1].game(path)["outcome"])
    assert [move["cause"] for move in ada[1].get(f"{path}/record").json()["moves"]] == ["timed_out"]


def test_results_that_race_are_each_counted_once(ada):
    paths = [ada[0].create(rated=True) for _ in range(6)]
    ends = [(player, path) for path in paths for player in ada]
    at_once(lambda end: end[0].post(f"{end[1]}/end").raise_for_status(), ends)
    assert ada[0].get("/users/me").json()["standings"]["beginner"]["games"] == 6


def test_workers_share_a_port_and_their_metrics_add_up(tmp_path, postgres):
    with Server(tmp_path, "--workers", "2", db=postgres.new_database()) as server:

        def serving():
            children = psutil.Process(server.process.pid).children()
            return [
                each
                for each in children
                if any(c.raddr and c.raddr.port == postgres.port for c in each.net_connections())
            ]

        eventually(lambda: len(serving()) == 2, 90)
        workers, players = serving(), [server.player() for _ in range(8)]
        at_once(
            lambda player: player.post(f"{player.create()}/flag", json={"x": 0, "y": 0}), players
        )
        assert 'fogtable_moves_total{kind="minesweeper"} 8.0' in server.http.get("/metrics").text
        server.kill()
        eventually(
            lambda: not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers)
        )


def test_workers_need_postgres(tmp_path):
    done = run_command("serve", "--workers", "2", "--db", tmp_path / "fogtable.db")
    assert (done.returncode, "needs PostgreSQL" in done.stderr) == (1, True)
