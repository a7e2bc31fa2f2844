"""Playing the games that a run or a tournament still lacks."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from fogtable.core.errors import Rejected, unreachable
from fogtable.core.game import Json
from fogtable.evals.agents.base import Account, Agent, AgentFailed, Budget
from fogtable.evals.agents.local import BotAgent, LocalAgent
from fogtable.evals.progress import showing_progress
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from fogtable.evals.report import write_reports
from fogtable.evals.report.numbers import dollars
from fogtable.evals.results import Finished
from fogtable.evals.resuming import check_same_play
from fogtable.evals.runs.run import Run, naming_faults, writing
from fogtable.evals.settings import Settings, cost_of

RESUME = "Run the same command again to resume."


class Plan(NamedTuple):
    """One run as it was asked for, once that has been checked."""

    out: Path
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


class Played(NamedTuple):
    run: Run
    summary: Json
    failure: Failure | None


async def play_runs(plans: Sequence[Plan], most_dollars: float | None = None) -> list[Played]:
    """Brings each run up to its number of games, and writes its reports."""
    budget = Budget(most_dollars)
    async with AsyncExitStack() as stack:
        stack.enter_context(naming_faults(plans[0].out))
        entrants = [await _start(plan, budget, stack) for plan in plans]
        runs = [
            stack.enter_context(writing(plan.out, own, plan.games, plan.same_agent))
            for plan, own in zip(plans, entrants, strict=True)
        ]
        for plan, run in zip(plans, runs, strict=True):
            if not plan.same_agent:
                await check_same_play(run, plan.agents, play_game)
        sittings = [_Sitting(run, plan.agents) for plan, run in zip(plans, runs, strict=True)]
        budget.spent = sum(each.cost(with_unfinished=True) for each in sittings)
        async with showing_progress(
            sum(run.games for run in runs), lambda: _look(sittings, budget)
        ):
            await _play_in_step(sittings)
        return [sitting.conclude() for sitting in sittings]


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


async def _start(plan: Plan, budget: Budget, stack: AsyncExitStack) -> list[Settings]:
    """Gives the entrants, with what their agents found out about themselves."""
    entrants = []
    for agent, settings in zip(plan.agents, plan.entrants, strict=True):
        stack.push_async_callback(agent.stop)
        await agent.start(Account(budget, settings.price))
        entrants.append(settings.model_copy(update=agent.identity))
    return entrants


class _Sitting:
    """One run while it is played. It begins no more games once too many have failed in a row."""

    def __init__(self, run: Run, agents: Sequence[Agent]) -> None:
        self.run, self.agents, self.is_stopped = run, agents, False
        # A model or a program if there is one, and of those the one that bears least.
        self._pace = max(agents, key=lambda agent: (agent.patience, -agent.lanes))
        self.lanes = asyncio.Semaphore(self._pace.lanes)
        self._failure: Failure | None = None
        self._failures_in_a_row = 0
        self._log = run.path / "errors.log"
        self._log.unlink(missing_ok=True)
        run.save(in_order=True)  # in case the process is stopped

    async def play(self, index: int) -> None:
        """In a lane that the caller has taken."""
        try:
            self.run.add(await play_game(self.run, self.agents, index))
            self._failures_in_a_row = 0
        except AgentFailed as failure:
            self._note(failure, index)
        self.lanes.release()

    def cost(self, with_unfinished: bool = False) -> float:
        run = self.run
        parts = [*enumerate(run.spent), *(run.stored_replies() if with_unfinished else ())]
        return sum(cost_of(spent, run.entrants[n].price) or 0 for n, spent in parts)

    def conclude(self) -> Played:
        self.run.save(in_order=self._failure is not None)
        return Played(self.run, write_reports(self.run), self._failure)

    def _note(self, failure: AgentFailed, index: int) -> None:
        if not self._failure or (failure.remedy and not self._failure.cause.remedy):
            self._failure = Failure(failure, index, self._log)
        with self._log.open("a", encoding="utf-8", errors="replace") as file:
            print(f"Game {index}: {failure.summary}\n{failure.details}", file=file)
        self._failures_in_a_row += 1
        self.is_stopped |= self._failures_in_a_row >= self._pace.patience or bool(failure.remedy)


async def _play_in_step(sittings: Sequence[_Sitting]) -> None:
    """Deal by deal, so that runs which are stopped early have their games in common."""
    try:
        async with asyncio.TaskGroup() as games:
            for index in range(sittings[0].run.games):
                if not (going := [each for each in sittings if not each.is_stopped]):
                    break
                for sitting in going:
                    if not sitting.run.holds(index):
                        await sitting.lanes.acquire()
                        if not sitting.is_stopped:
                            games.create_task(sitting.play(index))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _look(sittings: Sequence[_Sitting], budget: Budget) -> tuple[int, str]:
    """For the progress line."""
    parts = []
    if budget.spent:
        paying = [each for each in sittings if any(e.has_tokens for e in each.run.entrants)]
        parts.append(f"{dollars(budget.spent)} spent")
        if all(each.run.played for each in paying):
            likely = sum(each.cost() * each.run.games / each.run.played for each in paying)
            parts[0] += f", about {dollars(max(likely, budget.spent))} in all"
    parts += filter(None, (agent.status for each in sittings for agent in each.agents))
    return sum(each.run.played for each in sittings), " | ".join(parts)
