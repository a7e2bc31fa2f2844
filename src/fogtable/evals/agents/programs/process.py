"""One run of a program, in an empty folder. Nothing that it starts outlives it."""

import asyncio
import os
import signal
import subprocess
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

MAX_OUTPUT = 2**24
"""Bytes on each of its two streams."""
_SECONDS_TO_STOP = 2
_KEEPER = ("/bin/sh", "-c", "trap '' TERM; read line; kill -s KILL 0")
"""Kills its process group when its input closes, as it does even if we are killed outright."""


class Launch(NamedTuple):
    words: Sequence[str]
    environment: Mapping[str, str] = {}
    files: Mapping[str, str] = {}
    """To be put in its folder."""


class Process(asyncio.SubprocessProtocol):
    """A protocol, since asyncio's own `wait` also waits for any child that shares the pipes."""

    def __init__(self) -> None:
        loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[None] = loop.create_future()
        """Done once it has exited, or has written too much."""
        self.drained: asyncio.Future[None] = loop.create_future()
        self.code: int | None = None
        self.is_flooding = False
        self._streams = {1: bytearray(), 2: bytearray()}

    @property
    def output(self) -> str:
        return self._streams[1].decode(errors="replace")

    @property
    def errors(self) -> str:
        return self._streams[2].decode(errors="replace")

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self._streams[fd]) < MAX_OUTPUT:
            self._streams[fd] += data
        else:
            self.is_flooding = True
            self._end()

    def process_exited(self) -> None:
        self._end()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set_result(None)

    def _end(self) -> None:
        if not self.ended.done():
            self.ended.set_result(None)


@asynccontextmanager
async def running(launch: Launch, given: str = "") -> AsyncIterator[Process]:
    """`given` is its standard input. Its code and output are complete after the block."""
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        for name, text in launch.files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        stdin = stack.enter_context(TemporaryFile(buffering=0))
        stdin.write(given.encode())
        stdin.seek(0)
        keeper = subprocess.Popen(_KEEPER, stdin=subprocess.PIPE, cwd="/", env={}, process_group=0)
        stack.enter_context(keeper)
        transport, process = await asyncio.get_running_loop().subprocess_exec(
            Process,
            *launch.words,
            stdin=stdin,
            cwd=folder,
            env={**launch.environment, "PWD": folder},
            process_group=keeper.pid,
        )
        stack.callback(transport.close)
        try:
            yield process
        finally:
            _signal(keeper.pid, signal.SIGTERM)  # so that a host may finish writing its own files
            await asyncio.wait([process.ended], timeout=_SECONDS_TO_STOP)
            _signal(keeper.pid, signal.SIGKILL)
            await asyncio.wait([process.drained], timeout=_SECONDS_TO_STOP)
            process.code = transport.get_returncode()


def _signal(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for zombies.
        os.killpg(group, number)
