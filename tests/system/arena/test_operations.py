import re
from concurrent.futures import ThreadPoolExecutor

import apsw
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.nginx import nginx
from tests.playing import frames, refusal
from tests.postgres import free_port
from tests.servers import Player, Server, eventually, run_command


def test_metrics_count_moves_and_name_no_game_or_user(server):
    def moves():
        families = text_string_to_metric_families(server.http.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(sample.value for sample in samples if sample.name == "fogtable_moves_total")

    ada, before = server.player(), moves()
    path = ada.create()
    ada.post(f"{path}/flag", json={"x": 0, "y": 0})
    ada.get(f"{path}/state")
    text = server.http.get("/metrics").text
    assert moves() > before
    assert 'route="/games/{public_id}/state",status="200"' in text
    assert not re.search(r"\b[gu]_[0-9a-f]{8}", text)


def test_shutdown_ends_streams_and_answers_waits(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        path = server.player().create()
        waiting = pool.submit(server.http.get, f"{path}/state?wait=50")
        with server.http.stream("GET", f"{path}/events") as response:
            stream = frames(response)
            next(stream)
            server.http.get(f"{path}/odds")  # starts a worker, and gives the wait time to arrive
            server.process.terminate()
            assert list(stream) == []
        assert (waiting.result().status_code, server.process.wait(30)) == (200, 0)
    assert server.log == ""  # uvicorn logs it when it has to cut requests short


def test_a_fault_is_logged_without_the_state_or_the_token(tmp_path):
    with Server(tmp_path) as server:
        ada = server.player()
        path = ada.create(seed="hush-hush")
        damage = """UPDATE matches SET facts = json_set(facts, '$."hush-hush"', 1)"""
        database = apsw.Connection(server.db)
        database.set_busy_timeout(10_000)
        database.execute(damage)
        response = ada.get(f"{path}/state")
        assert refusal(response) == (500, "internal_error")
        eventually(lambda: "TypeError" in server.log)
    assert not re.search(f"hush|{ada.token}", server.log + response.text)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--port", "TAKEN"], "Cannot listen"),
        (["--db", "FOLDER"], "Cannot open the database"),
        (["--db", "mysql://db"], "postgresql://"),
        (["--db", "postgresql://ada:hush@127.0.0.1:hush/x"], "not well formed"),
        (["--trusted-proxy", "nginx"], "--trusted-proxy"),
        (["--public-url", "example.org"], "--public-url"),
        (["--cors-origin", "http://example.org/app"], "--cors-origin"),
    ],
)
def test_a_bad_option_gives_one_line(server, tmp_path, options, cause):
    actual = [{"TAKEN": server.port, "FOLDER": tmp_path}.get(each, each) for each in options]
    done = run_command("serve", *actual, env={"FOGTABLE_DB": tmp_path / "fogtable.db"})
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line, "hush" in line) == (1, True, False)


def test_the_nginx_configuration_in_the_docs_works(tmp_path):
    port = free_port()
    public = f"http://127.0.0.1:{port}"
    with (
        Server(tmp_path, "--public-url", public, "--trusted-proxy", "127.0.0.1") as server,
        nginx(tmp_path, server, port),
        Player(public, server.add_user()) as ada,
    ):
        start = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "user_start"},
        }
        result = ada.post("/mcp", json=start).json()["result"]
        path = result["structuredContent"]["game_url"]
        assert public + path in result["content"][0]["text"]
        with ada.stream("GET", f"{path}/events", timeout=10) as response:
            stream = frames(response)
            ada.post(f"{path}/flag", json={"x": 0, "y": 0})
            assert [next(stream)["version"] for _ in range(2)] == [1, 2]
        assert ada.post("/reveal/0/0", content=ada.get("/new/500/500/9").content).is_success
        assert ada.get("/metrics").status_code == 403
