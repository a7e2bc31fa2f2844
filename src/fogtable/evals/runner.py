"""Playing the games that a run or a tournament still lacks."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from fogtable.core.errors import Rejected, unreachable
from fogtable.core.game import Json
from fogtable.evals.agents.base import Agent, AgentFailed
from fogtable.evals.agents.local import BotAgent, LocalAgent
from fogtable.evals.progress import showing_progress
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from fogtable.evals.report import write_reports
from fogtable.evals.results import Finished
from fogtable.evals.runs.run import Run, naming_faults, writing
from fogtable.evals.settings import Settings

RESUME = "Run the same command again to resume."


class Plan(NamedTuple):
    """What was asked for, once it has been checked."""

    agents: Sequence[Agent]
    entrants: Sequence[Settings]
    """One for each agent."""
    games: int
    same_agent: bool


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


async def play_run(plan: Plan, out: Path) -> tuple[Run, Json, Failure | None]:
    """Brings the run in `out` up to its number of games, and writes its reports."""
    async with AsyncExitStack() as stack:
        stack.enter_context(naming_faults(out))
        entrants = []
        for agent, settings in zip(plan.agents, plan.entrants, strict=True):
            stack.push_async_callback(agent.stop)
            await agent.start()
            entrants.append(settings.model_copy(update=agent.identity))
        run = stack.enter_context(writing(out, entrants, plan.games, plan.same_agent))

        def look() -> tuple[int, str]:
            return run.finished, " | ".join(filter(None, (each.status for each in plan.agents)))

        async with showing_progress(run.games, look):
            failure = await _play_missing(run, plan.agents)
        return run, write_reports(run), failure


async def play_game(run: Run, agents: Sequence[Agent], index: int) -> Finished:
    """If any agent fails, this raises `AgentFailed`, and the game counts for nobody."""
    first = agents[0]
    if isinstance(first, LocalAgent) and is_one_job(agents):
        return await first.play(run.entrants, index)
    trial = Trial(run.settings, index, run.suite, len(agents))
    async with AsyncExitStack() as stack:
        players = {
            seat: await stack.enter_async_context(agent.player(trial, seat, run.files(index)))
            for seat, agent in zip(trial.seats, agents, strict=True)
            if seat
        }
        while not trial.is_over:
            trial.submit(await players[trial.to_move](trial.turn()))
    return await asyncio.to_thread(finish, trial)


def is_one_job(agents: Sequence[Agent]) -> bool:
    """Whether no seat's secrets need be kept from another's code."""
    return len(agents) == 1 or all(isinstance(agent, BotAgent) for agent in agents)


async def _play_missing(run: Run, agents: Sequence[Agent]) -> Failure | None:
    """Plays several games at once, and begins no more once too many have failed in a row."""
    pace = max(agents, key=lambda agent: agent.patience)  # a model, if there is one
    waiting, log = run.missing(), run.path / "errors.log"
    log.unlink(missing_ok=True)
    reported: Failure | None = None
    failures_in_a_row = 0

    async def lane() -> None:
        nonlocal reported, failures_in_a_row
        for index in waiting:
            try:
                run.add(await play_game(run, agents, index))
                failures_in_a_row = 0
            except AgentFailed as failure:
                if not reported or (failure.remedy and not reported.cause.remedy):
                    reported = Failure(failure, index, log)
                with log.open("a", encoding="utf-8", errors="replace") as file:
                    print(f"Game {index}: {failure.summary}\n{failure.details}", file=file)
                failures_in_a_row += 1
                if failures_in_a_row >= pace.patience or failure.remedy:
                    waiting.close()

    tasks = [asyncio.create_task(lane()) for _ in range(pace.lanes)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    return reported
