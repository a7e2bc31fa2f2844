"""The agents that need no provider: bots and functions."""

import random
from abc import abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from fogtable.core.errors import Rejected, malformed
from fogtable.evals.agents import functions
from fogtable.evals.agents.base import Account, Agent, AgentFailed, Answer
from fogtable.evals.agents.pools import Pool, Processes
from fogtable.evals.referee.dialogue import Reply, Turn
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Finished
from fogtable.evals.runs.run import GameFiles
from fogtable.evals.settings import CALLABLE, Settings

T = TypeVar("T")


class LocalAgent(Agent):
    """One that can take the referee along to its pool, where a whole game is one job."""

    def __init__(self, name: str, pool: Pool) -> None:
        self.identity, self.lanes, self._pool = {"agent": name}, pool.lanes, pool

    async def start(self, account: Account) -> None:
        await self._pool.start()
        self.lanes = self._pool.lanes

    @abstractmethod
    async def play(self, entrants: Sequence[Settings], index: int) -> Finished:
        """Alone, or among bots if it is one."""

    async def stop(self) -> None:
        await self._pool.close()

    async def _run(self, pool: Pool, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return await pool.run(function, *arguments)
        except Rejected as error:
            if error.code != "unavailable":
                raise
            raise AgentFailed(f"The process that ran {self.identity['agent']} died") from None


class BotAgent(LocalAgent):
    async def play(self, entrants: Sequence[Settings], index: int) -> Finished:
        return await self._run(self._pool, _play_bots, entrants, index)

    @asynccontextmanager
    async def player(self, trial: Trial, seat: int, files: GameFiles) -> AsyncIterator[Answer]:
        bot = trial.bot(self.identity["agent"], seat)

        async def answer(turn: Turn) -> Reply:
            return bot(turn)

        yield answer


class FunctionAgent(LocalAgent):
    """A file's code never runs in the main process, so it cannot reach the output or the run."""

    def __init__(self, file: Path, function: str, pool: Pool) -> None:
        super().__init__(f"{file.name}:{function}", pool)
        if not file.is_file():
            raise malformed(f"There is no file {file}.")
        self.identity["fingerprint"] = sha256(file.read_bytes()).hexdigest()
        self._function, self.source = (file.resolve(), function), str(file.resolve())
        self._idle: list[Processes] = []

    async def start(self, account: Account) -> None:
        await super().start(account)
        try:
            self.identity["imports"] = await self._run(self._pool, functions.check, *self._function)
        except AgentFailed as failure:
            raise malformed(f"{failure}.") from None

    async def play(self, entrants: Sequence[Settings], index: int) -> Finished:
        return await self._run(self._pool, functions.play, *self._function, *entrants, index)

    @asynccontextmanager
    async def player(self, trial: Trial, seat: int, files: GameFiles) -> AsyncIterator[Answer]:
        """It has a process to itself for the game, which is sent its turns and never the seed.

        So two versions of one module can meet, too.
        """
        process = self._idle.pop() if self._idle else Processes(1)
        sitting = trial.match.game, trial.settings.batch, trial.function_seed(seat)
        try:
            await self._run(process, functions.sit, *self._function, *sitting)
            yield partial(self._run, process, functions.answer)
        finally:
            self._idle.append(process)

    async def stop(self) -> None:
        for process in self._idle:
            await process.close()
        await super().stop()


class CallableAgent(LocalAgent):
    """A function that was handed to `fogtable.evaluate`."""

    def __init__(self, function: Callable[..., Any], pool: Pool) -> None:
        name = getattr(function, "__name__", type(function).__name__)
        super().__init__(name, pool)
        self.identity["fingerprint"] = CALLABLE
        code = getattr(function, "__code__", None)
        self._function = functions.Function(function, name, code and code.co_filename)
        self._callers_random = random.getstate()

    async def play(self, entrants: Sequence[Settings], index: int) -> Finished:
        return await self._run(self._pool, self._function.play, *entrants, index)

    @asynccontextmanager
    async def player(self, trial: Trial, seat: int, files: GameFiles) -> AsyncIterator[Answer]:
        sitting = trial.match.game, trial.settings.batch, trial.function_seed(seat)
        yield partial(self._run, self._pool, self._function.player(*sitting))

    async def stop(self) -> None:
        await super().stop()
        random.setstate(self._callers_random)


def _play_bots(entrants: Sequence[Settings], index: int) -> Finished:
    trial = Trial(entrants[0], index, entrants=len(entrants))
    seated = zip(trial.seats, entrants, strict=True)
    bots = {seat: trial.bot(each.agent, seat) for seat, each in seated if seat}
    return finish(trial.play(lambda turn: bots[trial.to_move](turn)), bot=entrants[0].agent)
