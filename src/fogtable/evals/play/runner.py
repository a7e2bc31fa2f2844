"""Playing the games that a run still lacks."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.evals.agents.agent import Agent
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.report import write_reports
from fogtable.evals.runs.run import Run, RunWriter, writing
from fogtable.evals.runs.settings import Settings
from fogtable.evals.statistics.summary import summarise

Watcher = Callable[[Run], None]
"""Called at the start, and after each game."""


class Evaluation(NamedTuple):
    summary: Json
    failure: str | None
    """Why some games are unfinished."""


def evaluate(
    agent: Agent,
    settings: Settings,
    games: int,
    out: Path,
    same_agent: bool = False,
    watch: Watcher = lambda run: None,
) -> Evaluation:
    """Brings the run in `out` up to `games` games, and writes its reports."""

    async def session() -> Evaluation:
        try:
            await agent.start()
            with writing(out, settings, games, same_agent) as run:
                failure = await _play_all(agent, run, watch)
                summary = summarise(run)
                write_reports(run, summary)
                return Evaluation(summary, failure)
        finally:
            await agent.stop()

    try:
        return asyncio.run(session())
    except OSError as error:
        raise malformed(f"Cannot use {error.filename or out}: {error.strerror}.") from None


async def _play_all(agent: Agent, run: RunWriter, watch: Watcher) -> str | None:
    waiting = (index for index in range(run.games) if not run.has(index))
    log = run.path / "errors.log"
    log.unlink(missing_ok=True)
    first_failure, failures_in_a_row = None, 0

    async def lane() -> None:
        nonlocal first_failure, failures_in_a_row
        for index in waiting:
            try:
                run.add(*await agent.play(run, index))
                failures_in_a_row = 0
            except AgentFailed as failure:
                first_failure = first_failure or f"{failure} (game {index}; see {log})"
                with log.open("a", encoding="utf-8", errors="replace") as file:
                    print(f"Game {index}: {failure.summary}\n{failure.details}", file=file)
                failures_in_a_row += 1
                if failures_in_a_row >= agent.patience:
                    waiting.close()
            watch(run)

    watch(run)
    lanes = [asyncio.create_task(lane()) for _ in range(agent.lanes)]
    try:
        await asyncio.gather(*lanes)
    finally:
        for task in lanes:
            task.cancel()
        await asyncio.wait(lanes)
    return first_failure
