"""Running the commands: in this process where that will do, and as a real one where not."""

import io
import json
import subprocess
import sys
import time
from contextlib import redirect_stdout

from fogtable.cli.commands import app


def fogtable(*arguments):
    """What the command prints. It raises `Rejected` where the real one prints a line."""
    with redirect_stdout(io.StringIO()) as output:
        app(list(map(str, arguments)), standalone_mode=False)
    return output.getvalue()


def eval_arguments(out, agent, games, *options):
    baseline = [] if "--baseline" in options else ["--no-baseline"]
    lanes = [] if "--concurrency" in options else ["--concurrency", 1]
    chosen = ["--agent", agent, "--games", games, "--out", out, *baseline, *lanes, *options]
    return ["eval", "--json", *map(str, chosen)]


def evaluate(out, agent, games, *options):
    return json.loads(fogtable(*eval_arguments(out, agent, games, *options)))


def start(out, agent, games, *options):
    """A real process, in a group of its own as a terminal's job is."""
    command = [sys.executable, "-m", "fogtable", *eval_arguments(out, agent, games, *options)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


def results(out):
    lines = (out / "games.jsonl").read_text("utf-8").splitlines()
    return sorted(map(json.loads, lines), key=lambda result: result["index"])


def record(out, index):
    return json.loads((out / "records" / f"{index}.json").read_bytes())


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
