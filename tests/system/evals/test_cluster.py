"""`--cluster`, on a scheduler that has no Fogtable and on workers that lack the agent's files."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from random import choice

import pytest

import fogtable
from tests.evals.commands import eval_arguments, evaluate, record, results
from tests.servers import eventually, patched
from tests.system.evals.dask_cluster import DaskCluster

pytest.importorskip("distributed")

AGENT = """
import os, pathlib, time
from kit.moves import any_cell

def play(view):
    print("thinking")
    pause = pathlib.Path({pause!r})
    while pause.exists():
        (pause / str(os.getppid())).write_text(__file__)
        time.sleep(0.02)
    return any_cell(view)
"""
MOVES = """
import random, time

def any_cell(view):
    time.sleep(0.001)  # so that two games on one worker overlap
    y, x = divmod(random.choice([n for n, c in enumerate(view.cells) if c == "#"]), view.width)
    return {"type": "open", "x": x, "y": y, "comment": "first"}
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with DaskCluster(tmp_path_factory.mktemp("dask")) as running:
        running.add_worker()
        yield running


@pytest.fixture
def agent(function, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit" / "moves.py").write_text(MOVES)
    return function(AGENT.format(pause=str(tmp_path / "pause")))


def games(out):
    return [(result, record(out, result["index"])) for result in results(out)]


def test_a_bot_plays_the_same_games_and_leaves_nothing_behind(cluster, tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    local = fogtable.evaluate("random", games=6, out=here, luck_free=True)
    options = "--luck-free", "--baseline", "--cluster", cluster.address
    assert evaluate(there, "random", 6, *options) == local
    assert games(there) == games(here)
    assert not cluster.stages()


def test_a_function_plays_the_same_games_though_a_worker_is_killed(cluster, agent, tmp_path):
    here, there, pause = tmp_path / "here", tmp_path / "there", tmp_path / "pause"
    evaluate(here, agent, 24)
    doomed = cluster.add_worker("--no-nanny")
    pause.mkdir()
    with ThreadPoolExecutor() as thread:
        options = {"out": there, "baseline": False, "cluster": cluster.address}
        playing = thread.submit(fogtable.evaluate, agent, games=24, **options)
        try:
            eventually(lambda: len(list(pause.iterdir())) == 2, 120)
            loaded_from = eventually((pause / str(doomed.pid)).read_text)
        finally:
            doomed.kill()
            pause.rename(tmp_path / "over")
        assert playing.result()["games"] == 24
    assert not loaded_from.startswith(str(tmp_path))
    assert games(there) == games(here)
    assert (there / "run.json").read_text() == (here / "run.json").read_text()

    (tmp_path / "kit" / "moves.py").write_text(MOVES.replace("first", "second"))
    evaluate(tmp_path / "edited", agent, 1, "--cluster", cluster.address)
    assert "second" in str(record(tmp_path / "edited", 0))


def any_cell(view):
    y, x = divmod(choice([n for n, cell in enumerate(view.cells) if cell == "#"]), view.width)
    return {"type": "open", "x": x, "y": y}


def test_a_callable_is_sent_with_what_it_uses(cluster, tmp_path):
    for name, address in (("here", None), ("there", cluster.address)):
        options = {"out": tmp_path / name, "baseline": False, "concurrency": 1, "cluster": address}
        fogtable.evaluate(lambda view: any_cell(view), games=4, **options)
    assert games(tmp_path / "there") == games(tmp_path / "here")

    lock, weights = threading.Lock(), bytearray(5 * 2**20)
    for play, cause in ((lambda _: lock, "cannot be sent"), (lambda _: weights, "larger than 4")):
        with pytest.raises(fogtable.Rejected, match=cause):
            fogtable.evaluate(play, cluster=cluster.address)


def test_a_function_that_raises_is_blamed_as_it_is_here(cluster, function, out):
    agent = function("def play(view):\n    return 1 / 0")
    with pytest.raises(fogtable.Rejected, match="play raised ZeroDivisionError at line 2"):
        evaluate(out, agent, 2, "--cluster", cluster.address)
    assert "Traceback" in (out / "errors.log").read_text()


@pytest.mark.parametrize(
    ("source", "found"), [("raise ImportError", "no Fogtable"), ("__version__ = 7", "Fogtable 7")]
)
def test_a_worker_with_another_fogtable_is_named(cluster, out, source, found):
    worker = cluster.add_worker("--no-nanny", fogtable=source)
    try:
        with pytest.raises(fogtable.Rejected, match=rf"worker tcp://127.0.0.1:\d+ has {found}, "):
            evaluate(out, "random", 1, "--cluster", cluster.address)
    finally:
        worker.kill()
        worker.wait()
    assert not out.exists()


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_a_scheduler_that_does_not_answer_is_one_line(out, listens):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        command = patched("fogtable.evals.agents.cluster.pool", CONNECT_SECONDS=0.5)
        command += eval_arguments(out, "random", 1, "--cluster", address)
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"fogtable: No Dask scheduler answers at {address}.")
    assert (done.returncode, done.stdout, out.exists()) == (1, "", False)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(fogtable.Rejected, match="takes a scheduler's address"):
        fogtable.evaluate("random", cluster=address)


def test_a_model_is_refused():
    with pytest.raises(fogtable.Rejected, match="for bots and functions"):
        fogtable.evaluate("model:mockllm/model", cluster="127.0.0.1:1")


def test_dask_is_needed_only_for_a_cluster():
    program = """
import sys
sys.modules.update(dask=None, distributed=None, cloudpickle=None)
import fogtable.cli
print(fogtable.evaluate("random", games=1, baseline=False)["games"])
fogtable.evaluate("random", cluster="127.0.0.1:1")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "1\n" and "EXTRAS=cluster" in done.stderr


def test_a_scheduler_that_dies_leaves_a_run_to_resume(cluster, agent, out, tmp_path):
    """It is the last to use the cluster."""
    (pause := tmp_path / "pause").mkdir()
    with ThreadPoolExecutor() as thread:
        playing = thread.submit(fogtable.evaluate, agent, games=2, out=out, cluster=cluster.address)
        try:
            eventually(lambda: list(pause.iterdir()), 120)
        finally:
            cluster.scheduler.kill()
        with pytest.raises(fogtable.Rejected, match=r"Lost the connection .* again to resume"):
            playing.result()
