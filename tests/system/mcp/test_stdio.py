"""`fogtable mcp` on the wire: its first answers, its cancellations and its end."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.playing import cells
from tests.servers import COMMAND, Server, environment, eventually, patched

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}
ENVELOPE = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
}
# Neither the SDK nor the server can load until the file named `go` exists.
HELD_BACK = """
import os, sys, time
def hold(event, details):
    if event == "import" and details[0].partition(".")[0] in ("mcp", "starlette"):
        while not os.path.exists("go"):
            time.sleep(0.02)
sys.addaudithook(hold)
from fogtable.cli import main
main()
"""


class Program:
    def __init__(self, process):
        self.process = process

    def send(self, number, method, params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        line = json.dumps(message | ({"id": number} if number else {}))
        print(line, file=self.process.stdin, flush=True)

    def ask(self, number, method, params):
        self.send(number, method, params)
        answer = json.loads(self.process.stdout.readline())
        assert answer["id"] == number
        return answer["result"]


@contextmanager
def running(folder, command, **env):
    env = environment(HOME=folder, XDG_DATA_HOME=folder, **env)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=env, cwd=folder, text=True, **pipes) as process:
        try:
            yield Program(process)
        finally:
            process.kill()


@pytest.mark.parametrize("is_modern", [False, True])
def test_the_sdks_own_answers_come_before_it_loads_and_ctrl_c_ends_it(is_modern, server, tmp_path):
    opening = ("server/discover", ENVELOPE) if is_modern else ("initialize", HELLO)
    params = ENVELOPE if is_modern else {}
    # One is a spectator of a server in plain mode, and the other has its own.
    options, env = ([], {"FOGTABLE_URL": server.url}) if is_modern else (["--text"], {})
    with running(tmp_path, [sys.executable, "-c", HELD_BACK, "mcp", *options], **env) as program:
        early = [program.ask(1, *opening), program.ask(2, "tools/list", params)]
        (tmp_path / "go").touch()
        assert not program.ask(3, "tools/call", {"name": "game_list", **params})["isError"]
        assert [program.ask(4, *opening), program.ask(5, "tools/list", params)] == early
        program.process.send_signal(signal.SIGINT)
        assert (program.process.wait(30), program.process.stderr.read()) == (0, "")


def test_a_cancelled_wait_is_given_up_and_a_cancelled_batch_is_whole_or_not_made(tmp_path):
    one_wait = patched("fogtable.server.limits", STREAMS_PER_ADDRESS=1)
    with Server(tmp_path, limits=True, command=one_wait) as server:
        ada = server.player()
        table, board = ada.create("spy_alley"), ada.create(config={"preset": "expert"})
        env = {"FOGTABLE_URL": server.url, "FOGTABLE_TOKEN": ada.token}

        def call(number, tool, path, **arguments):
            arguments["public_id"] = path.removeprefix("/games/")
            program.send(number, "tools/call", {"name": tool, "arguments": arguments})

        def may_wait():
            return ada.get(f"{table}/state", params={"wait": 0.001}).status_code == 200

        with running(tmp_path, [*COMMAND, "mcp", "--text"], **env) as program:
            program.ask(1, "initialize", HELLO)
            program.ask(2, "tools/call", {"name": "game_list"})
            for number in range(10, 20):
                flags = [{"x": x, "y": number - 10} for x in range(9)]
                call(number, "game_open_cells", board, cells=[], flags=flags)
                ada.game(board)
                program.send(None, "notifications/cancelled", {"requestId": number})
            # One of the two is refused, and so the other holds the only place.
            for number in 20, 21:
                call(number, "game_wait", table)
            next(line for line in program.process.stdout if "rate_limited" in line)
            assert not may_wait()
            for number in 20, 21:
                program.send(None, "notifications/cancelled", {"requestId": number})
            eventually(may_wait, seconds=20)
        assert {len(cells([row], "F")) for row in ada.game(board)["board"]} <= {0, 9}
