"""One Ctrl-C is enough, and the command prints no traceback at it."""

import os
import signal
import subprocess
import sys

import pytest

from tests.servers import COMMAND, environment, eventually

HANG = """
import pathlib, signal, sys, time

def hang(*_):
    pathlib.Path("hung").touch()
    time.sleep(120)

def deaf(view):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    hang()

class SlowImport:
    def find_spec(self, name, *_):
        if name == "pydantic":
            hang()
"""
EVAL = [*COMMAND, "eval", "--agent", "agent.py:deaf", "--suite", "beginner", "--out", "run"]


def interrupted(folder, command, at_start=""):
    """The exit status and the errors, after one Ctrl-C as a terminal sends it."""
    (folder / "agent.py").write_text(HANG)
    (folder / "sitecustomize.py").write_text(f"import agent, sys\n{at_start}")
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment(PYTHONPATH=folder),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        eventually((folder / "hung").exists)
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate(timeout=30)[1]
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, errors


@pytest.mark.parametrize(
    "at_start",
    [
        "",
        "sys.meta_path.insert(0, agent.SlowImport())",
        "'--multiprocessing-fork' in sys.argv and agent.hang()",
    ],
    ids=["a hung function", "the command's imports", "a worker's start"],
)
def test_the_command_stops_quietly(tmp_path, at_start):
    status, errors = interrupted(tmp_path, EVAL, at_start)
    assert (status, "Traceback" in errors) == (130, False), errors


def test_a_hung_callable_does_not_keep_python_from_exiting(tmp_path):
    script = "import agent, fogtable; fogtable.evaluate(agent.hang, suite='beginner')"
    assert interrupted(tmp_path, [sys.executable, "-c", script])[0] == -signal.SIGINT
