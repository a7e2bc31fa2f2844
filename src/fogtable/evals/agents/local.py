"""The agents that need no provider: bots and functions. Each game is one job for a pool."""

import random
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.evals.agents import functions
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.agents.fingerprints import digest_callable
from fogtable.evals.agents.pools import Pool
from fogtable.evals.play.scoring import finish
from fogtable.evals.play.trial import Trial
from fogtable.evals.runs.result import Finished
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.settings import Settings

T = TypeVar("T")


class BotAgent:
    patience = 1
    status = ""

    def __init__(self, name: str, pool: Pool) -> None:
        self.identity: Json = {"agent": name}
        self.lanes, self._pool = pool.lanes, pool

    async def start(self) -> None:
        await self._pool.start()
        self.lanes = self._pool.lanes

    async def play(self, run: Run, index: int) -> Finished:
        return await self.in_pool(_play_bot, run.settings, index)

    async def stop(self) -> None:
        await self._pool.close()

    async def in_pool(self, function: Callable[..., T], *arguments: Any) -> T:
        return await run_in(self._pool, self.identity["agent"], function, *arguments)


class FunctionAgent(BotAgent):
    """A file's code never runs in the main process, so it cannot reach the output or the run."""

    def __init__(self, file: Path, function: str, pool: Pool) -> None:
        super().__init__(f"{file.name}:{function}", pool)
        if not file.is_file():
            raise malformed(f"There is no file {file}.")
        self.identity["fingerprint"] = sha256(file.read_bytes()).hexdigest()
        self.source = file.resolve(), function

    async def start(self) -> None:
        await super().start()
        try:
            self.identity["imports"] = await self.in_pool(functions.check, *self.source)
        except AgentFailed as failure:
            raise malformed(f"{failure}.") from None

    async def play(self, run: Run, index: int) -> Finished:
        return await self.in_pool(functions.play, *self.source, run.settings, index)


class CallableAgent(BotAgent):
    """A function that was handed to `fogtable.evaluate`."""

    def __init__(self, function: Callable[..., Any], pool: Pool) -> None:
        name = getattr(function, "__name__", type(function).__name__)
        super().__init__(name, pool)
        self.identity["fingerprint"] = digest_callable(function)
        code = getattr(function, "__code__", None)
        self._function = functions.Function(function, name, code and code.co_filename)
        self._callers_random = random.getstate()

    async def play(self, run: Run, index: int) -> Finished:
        return await self.in_pool(self._function.play, run.settings, index)

    async def stop(self) -> None:
        await super().stop()
        random.setstate(self._callers_random)


async def run_in(pool: Pool, agent: str, function: Callable[..., T], *arguments: Any) -> T:
    try:
        return await pool.run(function, *arguments)
    except Rejected as error:
        if error.code != "unavailable":
            raise
        raise AgentFailed(f"The process that ran {agent} died") from None


def _play_bot(settings: Settings, index: int) -> Finished:
    trial = Trial(settings, index)
    return finish(trial.play(trial.bot(settings.agent)))
