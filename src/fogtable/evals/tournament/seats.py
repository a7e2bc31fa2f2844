"""Each kind of agent in a seat, answering one turn at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from fogtable.evals.agents import functions
from fogtable.evals.agents.local import BotAgent, FunctionAgent, run_in
from fogtable.evals.agents.pools import Processes
from fogtable.evals.play.trial import Trial
from fogtable.evals.play.turn import Player, Reply, Turn
from fogtable.evals.runs.folder import GameFiles
from fogtable.evals.runs.settings import Settings, suite_of
from fogtable.evals.tournament.entrants import Entrant

if TYPE_CHECKING:
    from fogtable.evals.agents.models import ModelAgent

Seated = Callable[[Turn], Awaitable[Reply]]

_player: Player | None = None
"""In a function's process, its player for the game in hand."""


class Seats:
    """A function has a process to itself for a whole game, and is sent nothing but its turns.

    So it cannot reach another seat's secrets, and two versions of one module can meet.
    """

    def __init__(self) -> None:
        self._idle = defaultdict[FunctionAgent, list[Processes]](list)

    @asynccontextmanager
    async def take(
        self, entrant: Entrant, trial: Trial, seat: int, files: GameFiles
    ) -> AsyncIterator[Seated]:
        agent, settings = entrant
        if isinstance(agent, FunctionAgent):
            idle = self._idle[agent]
            process = idle.pop() if idle else Processes(1)
            call = partial(run_in, process, settings.agent)
            try:
                await call(_begin, *agent.source, settings, f"{trial.index}/{seat}")
                yield partial(call, _answer)
            finally:
                idle.append(process)
        elif isinstance(agent, BotAgent):
            bot = trial.bot(settings.agent, seat)

            async def answer(turn: Turn) -> Reply:
                return bot(turn)

            yield answer
        else:
            yield cast("ModelAgent", agent).player(settings, seat, files)

    async def aclose(self) -> None:
        for processes in self._idle.values():
            for process in processes:
                await process.close()


def _begin(file: Path, name: str, settings: Settings, sitting: str) -> None:
    global _player
    _player = functions.load(file, name).player(suite_of(settings).game, settings, sitting)


def _answer(turn: Turn) -> Reply:
    assert _player
    return _player(turn)
