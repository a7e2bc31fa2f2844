"""Where the games of a bot or a function are played, each as one job."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from itertools import count
from multiprocessing.pool import ThreadPool
from typing import Any, Protocol, TypeVar

from fogtable.runtime.workers import Workers

T = TypeVar("T")


class Pool(Protocol):
    lanes: int
    """How many jobs keep it busy, once it has started."""

    async def start(self) -> None:
        """Gets ready, or raises `Rejected`."""

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Raises `Rejected` as `unavailable` if the job's worker died."""

    async def close(self) -> None: ...


class Processes:
    def __init__(self, size: int | None) -> None:
        size = size or _cores()
        self.lanes = 2 * size  # so that each worker has its next game waiting
        self._workers, self._jobs = Workers(size), count()

    async def start(self) -> None:
        pass

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        return await self._workers.run(str(next(self._jobs)), function, *arguments)

    async def close(self) -> None:
        self._workers.close()


class OneThread:
    """For what cannot go to another process, such as a notebook's function."""

    lanes = 1

    @cached_property
    def _thread(self) -> ThreadPool:
        return ThreadPool(1)  # an executor's hung thread would keep Python from exiting

    async def start(self) -> None:
        pass

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        job = Future[T]()
        job.set_running_or_notify_cancel()
        self._thread.apply_async(function, arguments, {}, job.set_result, job.set_exception)
        return await asyncio.wrap_future(job)

    async def close(self) -> None:
        self._thread.terminate()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
