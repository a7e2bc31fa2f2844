"""A relay between the browser and the server, which keeps every byte that the server sent."""

import socket
import socketserver
import threading
from contextlib import suppress


class Tap(socketserver.ThreadingTCPServer):
    """Use it in `with`, and send the browser to its `url`."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream = ("127.0.0.1", server.port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.connections = []
        self.streams = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def cut(self):
        """Drops all that the open event streams send from now on, and leaves them open."""
        for is_cut in self.streams:
            is_cut.set()

    @property
    def received(self):
        return b"\n".join(b"".join(chunks) for chunks in self.connections).decode(errors="replace")


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections.append(answers := [])
        is_cut = threading.Event()

        def passes(chunk):
            answers.append(chunk)
            if b"content-type: text/event-stream" in chunk:
                self.server.streams.append(is_cut)
            return not is_cut.is_set()

        with socket.create_connection(self.server.upstream) as upstream:
            threading.Thread(target=_copy, args=(self.request, upstream), daemon=True).start()
            _copy(upstream, self.request, passes)


def _copy(source, target, passes=bool):
    with suppress(OSError):
        while chunk := source.recv(65536):
            if passes(chunk):
                target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)
