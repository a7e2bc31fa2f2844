"""The memory that half-sent requests add to an idle server, which runs under a cap. Linux only."""

import argparse
import re
import resource
import socket
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from fogtable.server.protocol import MAX_HEAD, MAX_PIPELINED
from fogtable.server.stateless.state import MAX_BODY
from tests.servers import Server

CAP = 256 * 2**20
"""Of data, on top of the idle server's."""
PIECE = 256 * 1024


UPLOAD = b"POST /reveal/0/0 HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % MAX_BODY
GET = b"GET / HTTP/1.1\r\n"
REQUESTS = {
    "2 MiB bodies, but for a byte": UPLOAD + b" " * (MAX_BODY - 1),
    "2 MiB headers": GET + b"Cookie: " + b"x" * MAX_BODY,
    "headers just under the limit": (GET + b"Cookie: ").ljust(MAX_HEAD - 1, b"x"),
    "15,000 empty headers": GET + b"a:\r\n" * 15_000,
    "pipelines behind a stream": b"GET GAME/events HTTP/1.1\r\n\r\n"
    + (GET + b"\r\n") * MAX_PIPELINED,
}


def peak_megabytes(pid):
    return (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
    )


def send_together(server, request, count, stack):
    address = ("127.0.0.1", server.port)
    connections = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(count)]
    for start in range(0, len(request), PIECE):
        for connection in connections:
            with suppress(ConnectionError):  # it was refused
                connection.sendall(request[start : start + PIECE])


def added_megabytes(request, count):
    with TemporaryDirectory() as folder, Server(folder) as server, ExitStack() as stack:
        ada, process = server.player(), psutil.Process(server.process.pid)
        game, idle = ada.create(), process.memory_info()
        process.rlimit(resource.RLIMIT_DATA, (idle.data + CAP,) * 2)
        send_together(server, request.replace(b"GAME", game.encode()), count, stack)
        time.sleep(2)
        ada.post(f"{game}/flag", json={"x": 0, "y": 0}).raise_for_status()
        assert "Traceback" not in server.log, server.log
        return peak_megabytes(process.pid) - idle.rss / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=300)
    count = parser.parse_args().requests
    print(f"What {count} unfinished requests add to an idle server, at the peak")
    for name, request in REQUESTS.items():
        print(f"{name:32}{added_megabytes(request, count):4.0f} MB", flush=True)


if __name__ == "__main__":
    main()
