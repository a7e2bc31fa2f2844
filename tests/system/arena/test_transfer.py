import threading
from concurrent.futures import ThreadPoolExecutor

from fogtable import verify
from tests.playing import spy_table, take_turn
from tests.servers import Player, Server, patched, run_command


def test_a_backup_of_a_busy_database_is_whole(server, tmp_path):
    done = threading.Event()

    def play():
        for _ in range(8000):
            if not done.wait(0.005):
                ada.post(f"{path}/flag", json={"x": 0, "y": 0}).raise_for_status()

    with ThreadPoolExecutor() as pool:
        ada = server.player()
        path = ada.create()
        playing = pool.submit(play)
        backup = run_command("db", "backup", tmp_path / "copy.db", "--db", server.db)
        done.set()
        playing.result()
        assert backup.returncode == 0, backup.stderr
        assert (
            "exists" in run_command("db", "backup", tmp_path / "copy.db", "--db", server.db).stderr
        )
    with (
        Server(tmp_path, db=tmp_path / "copy.db") as restored,
        Player(restored.url, vars(ada)) as again,
    ):
        game = again.post(f"{path}/end").json()["game"]
        assert (
            verify(again.get(f"{path}/record").json()).last_action_id == game["last_action_id"] > 0
        )


def test_a_copy_to_postgres_keeps_every_token_game_key_and_standing(tmp_path, postgres):
    database, key = postgres.new_database(), {"Idempotency-Key": "kept"}
    with Server(tmp_path) as old:
        spies, players = spy_table(old)
        for _ in range(10):
            take_turn(spies, players, comment="naïve 💣")
        rated = players[0].create(rated=True)
        first_answer = players[0].post(f"{rated}/flag", json={"x": 0, "y": 0}, headers=key).json()
        players[0].post(f"{rated}/end")
        routes = [
            f"{spies}/state",
            f"{rated}/record",
            "/games",
            f"/games?player={players[0].slug}&status=finished&bots=false",
            "/users?name=a",
            "/users/me",
            "/leaderboards/beginner",
        ]
        before = [player.get(route).json() for player in players for route in routes]
        assert (
            "Copied 2 accounts and 2 games"
            in run_command("db", "copy", database, "--db", old.db).stdout
        )
    assert "already has" in run_command("db", "copy", database, "--db", old.db).stderr

    # However long the copy took, it is no outage, which would add a version to each game.
    patient = patched("fogtable.service.heartbeat", OUTAGE_SECONDS=3600)
    with Server(tmp_path, db=database, command=patient) as new:
        players = [Player(new.url, vars(player)) for player in players]
        assert [player.get(route).json() for player in players for route in routes] == before
        assert (
            players[0].post(f"{rated}/flag", json={"x": 0, "y": 0}, headers=key).json()
            == first_answer
        )
        assert take_turn(spies, players)["game"]["last_action_id"] == 11
