"""Playing the games that a run still lacks."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from fogtable.core.errors import Rejected, unreachable
from fogtable.evals.agents.agent import Agent
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.play.progress import showing_progress
from fogtable.evals.report import write_reports
from fogtable.evals.runs.folder import naming_faults
from fogtable.evals.runs.run import writing
from fogtable.evals.runs.settings import Settings
from fogtable.evals.runs.summary import Summary

RESUME = "Run the same command again to resume."


class Failure(NamedTuple):
    """Why some games are unfinished."""

    cause: AgentFailed
    game: int
    log: Path

    def error(self, unfinished: int) -> Rejected:
        return unreachable(
            f"{self.cause} (game {self.game}; see {self.log}). Games unfinished, and not counted "
            f"as lost: {unfinished}. {self.cause.remedy or RESUME}"
        )


async def play_run(
    agent: Agent, settings: Settings, games: int, out: Path, same_agent: bool = False
) -> tuple[Summary, Failure | None]:
    """Brings the run in `out` up to `games` games, and writes its reports."""
    async with AsyncExitStack() as stack:
        stack.enter_context(naming_faults(out))
        stack.push_async_callback(agent.stop)
        await agent.start()
        settings = settings.model_copy(update=agent.identity)
        run = stack.enter_context(writing(out, settings, games, same_agent))

        async def play(index: int) -> None:
            run.add(*await agent.play(run, index))

        async with showing_progress(games, lambda: (run.finished, agent.status)):
            failure = await play_all(play, run.missing(), agent.lanes, agent.patience, out)
        return write_reports(run), failure


async def play_all(
    play: Callable[[int], Awaitable[None]],
    indices: Iterable[int],
    lanes: int,
    patience: int,
    out: Path,
) -> Failure | None:
    """Plays `lanes` games at once, and begins no more once `patience` have failed in a row."""
    waiting, log = (index for index in indices), out / "errors.log"
    log.unlink(missing_ok=True)
    reported: Failure | None = None
    failures_in_a_row = 0

    async def lane() -> None:
        nonlocal reported, failures_in_a_row
        for index in waiting:
            try:
                await play(index)
                failures_in_a_row = 0
            except AgentFailed as failure:
                if not reported or (failure.remedy and not reported.cause.remedy):
                    reported = Failure(failure, index, log)
                with log.open("a", encoding="utf-8", errors="replace") as file:
                    print(f"Game {index}: {failure.summary}\n{failure.details}", file=file)
                failures_in_a_row += 1
                if failures_in_a_row >= patience or failure.remedy:
                    waiting.close()

    tasks = [asyncio.create_task(lane()) for _ in range(lanes)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    return reported
