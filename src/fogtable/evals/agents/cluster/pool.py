"""A Dask cluster as a pool. Only bytes cross it, so its scheduler needs no Fogtable."""

import asyncio
import pickle
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import Any, TypeVar, cast
from uuid import uuid4

from distributed import CancelledError, Client, KilledWorker
from distributed.comm.addressing import get_address_host_port

from fogtable import __version__
from fogtable.core.errors import malformed, misconfigured, unreachable
from fogtable.core.validation import checked_text, quote
from fogtable.evals.agents.base import AgentFailed
from fogtable.evals.agents.cluster.job import Packer

T = TypeVar("T")

CONNECT_SECONDS = 5.0
FIRST_WORKER_SECONDS = 30.0
_LEAST_LANES = 16
"""So that workers that are still starting will find games waiting."""


class Cluster:
    def __init__(self, address: str, concurrency: int | None) -> None:
        self._address = _read_address(address)
        self._concurrency, self.lanes = concurrency, 0
        self._client: Any = None
        self._packer, self._entry = Packer(), _entry_point()
        self._run, self._jobs = uuid4().hex, count()

    async def start(self) -> None:
        await self._connect()
        try:
            async with asyncio.timeout(FIRST_WORKER_SECONDS):
                await self._client.wait_for_workers(1)
                threads = sum((await self._client.nthreads()).values())
                answers = await self._on_every_worker("check")
        except OSError:
            raise unreachable(
                f"No worker of the scheduler at {self._address} answers. "
                f"Start one with: dask worker {self._address}"
            ) from None
        for answer in answers.values():
            _check_version(answer)
        self.lanes = self._concurrency or max(2 * threads, _LEAST_LANES)

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        job, key = self._packer.pack(function, arguments), f"fogtable-{self._run}{next(self._jobs)}"
        lost = AgentFailed(f"Lost the connection to the Dask scheduler at {self._address}")
        if self._client.status != "running":
            raise lost
        try:
            answer = await self._client.submit(self._entry, "play", self._run, job, key=key)
        except KilledWorker:
            raise unreachable("Every worker that was given the game died.") from None
        except (CancelledError, OSError):
            raise lost from None
        _check_version(answer)
        outcome = pickle.loads(answer)
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)

    async def close(self) -> None:
        if self._client is None:
            return
        if self._client.status == "running":
            with suppress(OSError):
                await asyncio.wait_for(self._on_every_worker("leave"), CONNECT_SECONDS)
        await self._client.close()

    async def _connect(self) -> None:
        try:
            # Dask's own timeout misses a port that accepts the connection and then says nothing.
            async with asyncio.timeout(CONNECT_SECONDS):
                self._client = Client(  # type: ignore[no-untyped-call]
                    self._address, asynchronous=True, set_as_default=False
                )
                await self._client
        except OSError:
            raise unreachable(
                f"No Dask scheduler answers at {self._address}. Start one with: dask scheduler"
            ) from None

    async def _on_every_worker(self, step: str) -> Any:
        return await self._client.run(self._entry, step, self._run, b"", on_error="ignore")


def _read_address(text: str) -> str:
    address = checked_text(text, "The cluster's address", 1000).strip()
    with suppress(ValueError):
        host, port = get_address_host_port(address)
        if host and 0 < port < 2**16:
            return address
    raise malformed(
        f"--cluster takes a scheduler's address, such as tcp://127.0.0.1:8786, not {quote(text)}."
    )


def _entry_point() -> Callable[[str, str, bytes], Awaitable[object]]:
    """A nested function travels as code, so it can answer from a worker that lacks Fogtable."""

    async def enter(step: str, run: str, job: bytes, dask_worker: Any = None) -> object:
        from distributed import get_worker

        try:
            from fogtable import __version__ as found
        except ImportError:
            found = ""
        if found != __version__:
            # `Client.run` passes the worker, and a task must ask for it.
            return (dask_worker or get_worker()).address, found

        from fogtable.evals.agents.cluster import worker

        if step == "leave":
            await worker.leave(run)
        return await worker.serve(run, job) if step == "play" else None

    return enter


def _check_version(answer: object) -> None:
    """Each job is checked too, since a worker may join at any time."""
    if isinstance(answer, tuple | list):
        address, version = answer
        installed = f"Fogtable {version}" if version else "no Fogtable"
        raise misconfigured(
            f"The worker {address} has {installed}, and this is Fogtable {__version__}. "
            "Install that on every worker."
        )
