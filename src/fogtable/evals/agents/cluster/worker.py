"""What runs on a Dask worker.

A run's games are played in processes of their own. The worker's threads share one `random`, which
Dask draws from too, and its imported modules would outlive the run.
"""

import asyncio
import multiprocessing
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import get_worker

from fogtable.core.errors import Rejected
from fogtable.evals.agents.base import AgentFailed
from fogtable.evals.agents.cluster.job import Job
from fogtable.evals.agents.pools import Processes

IDLE_SECONDS = 60.0
"""How long a run's processes outlive a caller that went without a word."""

_stages: dict[str, "_Stage"] = {}


async def serve(run: str, packed: bytes) -> bytes:
    """Gives the job's result or its error, pickled."""
    job: Job = pickle.loads(packed)
    if run not in _stages:
        _stages[run] = _Stage(run, job.files)
    try:
        return pickle.dumps(await _stages[run].play(job))
    except AgentFailed as failure:
        return pickle.dumps(failure)
    except Rejected as error:
        return pickle.dumps(Rejected(error.code, f"On the worker {get_worker().address}: {error}"))


async def leave(run: str) -> None:
    if stage := _stages.pop(run, None):
        await stage.close()


class _Stage:
    """One run's files and processes."""

    def __init__(self, run: str, files: dict[str, bytes]) -> None:
        worker = get_worker()
        self._folder = TemporaryDirectory(prefix="fogtable-", dir=worker.local_directory)
        for name, source in files.items():
            path = Path(self._folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(source)
        # A nanny's worker is a daemon, which may start no process lest it leave orphans.
        # These end with their parent.
        multiprocessing.current_process().daemon = False
        self._processes = Processes(worker.state.nthreads)
        self._begun = self._ended = 0
        self._watch = asyncio.create_task(self._leave_when_idle(run))

    async def play(self, job: Job) -> object:
        self._begun += 1
        try:
            return await self._processes.run(job.call, Path(self._folder.name).resolve())
        finally:
            self._ended += 1

    async def close(self) -> None:
        self._watch.cancel()
        await self._processes.close()
        self._folder.cleanup()

    async def _leave_when_idle(self, run: str) -> None:
        ended_before = -1
        while self._begun > ended_before:
            ended_before = self._ended
            await asyncio.sleep(IDLE_SECONDS)
        await leave(run)
