"""Named locks, and background work that survives its own failures and stops with the service."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from fogtable.core.errors import Rejected

log = logging.getLogger(__name__)


class Locks:
    """A lock for each name, kept only while someone holds it or waits."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, name: str) -> asyncio.Lock:
        lock = self._locks.get(name)
        if lock is None:
            lock = self._locks[name] = asyncio.Lock()
        return lock


Work = Callable[[], Awaitable[object]]


class Tasks:
    def __init__(self) -> None:
        self._running: dict[str, asyncio.Task[None]] = {}
        self._closed = False

    def __len__(self) -> int:
        return len(self._running)

    def start(self, name: str, work: Work) -> None:
        """Starts the work, unless some by this name is running."""
        if name not in self._running and not self._closed:
            self._running[name] = asyncio.create_task(self._run(name, work), name=name)

    def repeat(self, name: str, work: Work, seconds: float) -> None:
        async def forever() -> None:
            while True:
                await _attempt(name, work)
                await asyncio.sleep(seconds)

        self.start(name, forever)

    async def close(self) -> None:
        self._closed = True
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _run(self, name: str, work: Work) -> None:
        try:
            await _attempt(name, work)
        finally:
            del self._running[name]


async def _attempt(name: str, work: Work) -> None:
    try:
        await work()
    except Rejected as error:
        # An outage or a full queue. What is due is stored, so a later round finds it again.
        log.debug("%s was put off: %s", name, error.code)
    except Exception:
        log.exception("%s failed", name)
        await asyncio.sleep(5)  # keeps the name taken, so a lasting fault does not flood the log
