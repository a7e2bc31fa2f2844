"""Heavy, pure work in other processes, so that it holds up neither the event loop nor the GIL."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager, contextmanager
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from fogtable.core.errors import Rejected
from fogtable.runtime.tasks import Locks

T = TypeVar("T")

MAX_WAITING_JOBS = 32
"""For one owner."""


class Workers:
    """A small pool that starts on first use.

    Each owner (a user, an address, a game) runs one job at a time, so one of them cannot
    fill the pool and leave the others waiting.
    """

    def __init__(self, size: int | None = None) -> None:
        self._size = size or max(3, min(os.cpu_count() or 1, 8))
        self._pool: ProcessPoolExecutor | None = None
        self._turns = Locks()
        self._waiting: Counter[str] = Counter()

    async def run(self, owner: str, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a module-level function in a worker."""
        async with self.turn(owner):
            return await self._submit(function, arguments)

    @asynccontextmanager
    async def turn(self, owner: str) -> AsyncIterator[None]:
        if self._waiting[owner] >= MAX_WAITING_JOBS:
            raise Rejected(
                "rate_limited", "Too many of your large requests are waiting.", retry_after=1
            )
        self._waiting[owner] += 1
        try:
            async with self._turns[owner]:
                yield
        finally:
            self._waiting[owner] -= 1
            if not self._waiting[owner]:
                del self._waiting[owner]

    def close(self) -> None:
        if self._pool:
            # The jobs are pure, so nothing is lost by not waiting for them.
            for process in list(self._pool._processes.values()):
                process.kill()
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    async def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._size, context, _start_worker)
        pool = self._pool
        try:
            with _holding_interrupts():
                job = pool.submit(function, *arguments)
            return await asyncio.wrap_future(job)
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise Rejected("unavailable", "A worker process stopped. Try again.") from None


@contextmanager
def _holding_interrupts() -> Iterator[None]:
    """A worker that starts in here inherits the mask, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    exit_with_parent()


def exit_with_parent() -> None:
    """A server that is killed outright cannot tell the processes that it started to stop."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(0)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()
