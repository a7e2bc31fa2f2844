"""Starting a server, and its workers."""

import re
from pathlib import Path

import httpx2
import psutil
import pytest

from fogtable import Rejected
from fogtable.store import sqlite_file
from tests.servers import Server, eventually, run_command


def test_serving_is_not_announced_before_the_database_takes_writes(postgres):
    url = postgres.new_database()
    assert run_command("user", "add", "Ada", "--db", url).returncode == 0
    done = run_command("serve", "--port", 0, "--db", f"{url}?default_transaction_read_only=on")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith(
        "fogtable: The database takes no writes. Is it locked or read-only?\n"
    )


@pytest.mark.parametrize(
    "db",
    [
        "dbname = arena",
        '"host=127.0.0.1 user=ada"',
        "Server=127.0.0.1;Password=hush",
        "postgresql:/ada:hush@127.0.0.1/arena",
        "ada:hush@127.0.0.1/arena",
        "sqlite:games.db",
        "${GAMES_DB}",
        "data/$STAGE/games.db",
        r"%APPDATA%\games.db",
        " ",
    ],
)
def test_what_is_no_files_name_is_refused_and_not_repeated(db):
    with pytest.raises(Rejected, match="path") as refused:
        sqlite_file(db)
    assert "hush" not in refused.value.message


@pytest.mark.parametrize("db", ["games.db", "./a=b.db", r"C:\games.db", "/runs/lr=0.1/12:30 5%.db"])
def test_an_odd_name_of_a_file_is_kept(db):
    assert sqlite_file(db) == Path(db)


@pytest.mark.parametrize(
    ("command", "db"),
    [
        ("serve --port 0", "host=127.0.0.1 password=hush"),
        ("db backup copy.db", "host=127.0.0.1 password=hush"),
        ("user add Ada", ""),
    ],
)
def test_no_command_makes_a_file_of_it(tmp_path, command, db):
    env = {"XDG_DATA_HOME": tmp_path}
    done = run_command(*command.split(), "--db", db, cwd=tmp_path, env=env)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert "path" in done.stderr
    assert "hush" not in done.stderr


def in_workers(folder, code):
    """The environment in which each worker runs `code` before it imports anything."""
    (folder / "sitecustomize.py").write_text(
        f"import os, sys, time\nif '--multiprocessing-fork' in sys.argv:\n    {code}\n"
    )
    return {"PYTHONPATH": folder}


def test_a_worker_that_cannot_start_stops_the_server(tmp_path, postgres):
    options = ["--port", 0, "--workers", 2, "--db", postgres.new_database()]
    done = run_command("serve", *options, env=in_workers(tmp_path, "os._exit(7)"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "stopped with status 7" in done.stderr
    assert "A worker failed to start" in done.stderr


def test_slow_workers_are_waited_for_and_a_dead_one_takes_its_streams_along(tmp_path, postgres):
    def open_streams():
        metrics = httpx2.get(f"{server.url}/metrics", timeout=60, trust_env=False).text
        return re.search(r"^fogtable_open_streams (.*)", metrics, re.MULTILINE)[1]

    marker = tmp_path / "started"  # only the first two are slow
    slow = in_workers(tmp_path, f"os.path.exists({str(marker)!r}) or time.sleep(5)")
    with Server(tmp_path, "--workers", "2", db=postgres.new_database(), env=slow) as server:
        marker.touch()
        assert server.log == ""
        ada = server.player()
        with ada.stream("GET", f"{ada.create()}/events") as stream:
            assert open_streams() == "1.0"
            ours = stream.extensions["network_stream"].get_extra_info("client_addr")
            (worker,) = (
                each
                for each in psutil.Process(server.process.pid).children()
                if any(connection.raddr == ours for connection in each.net_connections())
            )
            worker.kill()
        eventually(lambda: f"Worker {worker.pid} stopped with status -9" in server.log)
        assert open_streams() == "0.0"
