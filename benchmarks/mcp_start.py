"""How long a host waits for `fogtable mcp` to list its tools, against the import of the SDK alone.

Each is a new process, timed by the clock from its start to its answer. The two take turns.
"""

import argparse
import json
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

from tests.servers import COMMAND, environment
from tests.system.mcp.test_stdio import HELLO, Program

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


def listing(home):
    """The seconds to the list of tools, and to the answer to a first call."""
    env, began = environment(HOME=home, XDG_DATA_HOME=home), time.perf_counter()
    with subprocess.Popen([*COMMAND, "mcp", "--text"], env=env, **PIPES) as process:
        program = Program(process)
        program.ask(1, "initialize", HELLO)
        program.send(None, "notifications/initialized", {})
        assert "user_start" in json.dumps(program.ask(2, "tools/list", {}))
        listed = time.perf_counter() - began
        assert not program.ask(3, "tools/call", {"name": "user_start"})["isError"]
        return listed, time.perf_counter() - began


def importing():
    began = time.perf_counter()
    command = [sys.executable, "-c", "import mcp.server.stdio; print(flush=True)"]
    with subprocess.Popen(command, **PIPES) as process:
        process.stdout.readline()
        return time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with TemporaryDirectory() as folder:
        times = [(importing(), *listing(folder)) for _ in range(rounds)]
    sdk, tools, call = map(median, zip(*times, strict=True))
    print(f"import mcp.server.stdio: {sdk:.2f} s, the median of {rounds}")
    print(f"The answer to tools/list: {tools:.2f} s, which is {tools / sdk:.2f} of that")
    print(f"The answer to a first call: {call:.2f} s")
