"""What the runner needs of an agent, and the two kinds that play in worker processes."""

import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol, TypeVar

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import checked_text, quote
from fogtable.evals.agents import functions
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.play.suites import Suite
from fogtable.evals.play.trial import Trial
from fogtable.evals.runs.result import Finished, finish
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.settings import Settings
from fogtable.runtime.workers import Workers

T = TypeVar("T")

MODEL_PREFIX = "model:"


class Agent(Protocol):
    identity: Json
    """The agent's part of the run's settings."""
    lanes: int
    """How many games to keep going at once."""
    patience: int
    """How many games may fail in a row before the run stops."""

    async def start(self) -> None:
        """Gets ready, or raises `Rejected`."""

    async def play(self, run: Run, index: int) -> Finished:
        """Plays one game to its end, or raises `AgentFailed`."""

    async def stop(self) -> None: ...


def find_agent(
    name: str, suite: Suite, concurrency: int | None, model_args: Json, generate: Json
) -> Agent:
    checked_text(name, "The agent", 1000)
    if name.startswith(MODEL_PREFIX):
        try:
            from fogtable.evals.agents.models import ModelAgent
        except ModuleNotFoundError as error:
            if not (error.name or "").startswith("inspect_ai"):
                raise
            raise malformed("Models need the llm extra: make install EXTRAS=llm") from None
        return ModelAgent(name, concurrency, model_args, generate)
    if model_args or generate:
        raise malformed(f"-M and -G are for {MODEL_PREFIX} agents only.")
    file, _, function = name.rpartition(":")
    if file.endswith(".py"):
        return FunctionAgent(Path(file).expanduser(), function, concurrency)
    if (bot := name.strip().lower()) in suite.game.bots:
        return BotAgent(bot, concurrency)
    raise malformed(
        f"The agent must be a bot for {suite.name} ({', '.join(suite.game.bots)}), "
        f"path/to/file.py:function or {MODEL_PREFIX}PROVIDER/NAME, not {quote(name)}."
    )


class BotAgent:
    patience = 1

    def __init__(self, name: str, concurrency: int | None) -> None:
        processes = concurrency or _cores()
        self.identity: Json = {"agent": name}
        self.lanes = 2 * processes  # so that each worker has its next game waiting
        self._workers = Workers(processes)

    async def start(self) -> None:
        pass

    async def play(self, run: Run, index: int) -> Finished:
        return await self._in_worker(index, _play_bot, run.settings, index)

    async def stop(self) -> None:
        self._workers.close()

    async def _in_worker(self, index: int, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return await self._workers.run(str(index), function, *arguments)
        except Rejected as error:
            if error.code != "unavailable":
                raise
            raise AgentFailed(f"The process that ran {self.identity['agent']} died") from None


class FunctionAgent(BotAgent):
    """A user's code never runs in the main process, so it cannot reach the output or the run."""

    def __init__(self, file: Path, function: str, concurrency: int | None) -> None:
        super().__init__(f"{file.name}:{function}", concurrency)
        if not file.is_file():
            raise malformed(f"There is no file {file}.")
        self.identity["fingerprint"] = sha256(file.read_bytes()).hexdigest()
        self._source = file.resolve(), function

    async def start(self) -> None:
        try:
            await self._in_worker(0, functions.check, *self._source)
        except AgentFailed as failure:
            raise malformed(f"{failure}.") from None

    async def play(self, run: Run, index: int) -> Finished:
        return await self._in_worker(index, functions.play, *self._source, run.settings, index)


def _play_bot(settings: Settings, index: int) -> Finished:
    return finish(Trial(settings, index).play_bot(settings.agent))


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
