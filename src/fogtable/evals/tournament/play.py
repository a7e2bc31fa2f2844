"""Playing the games that a tournament still lacks."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

from fogtable.evals.agents.agent import MODEL_PREFIX
from fogtable.evals.agents.local import BotAgent
from fogtable.evals.play.progress import showing_progress
from fogtable.evals.play.runner import Failure, play_all
from fogtable.evals.play.scoring import record_of, result_of
from fogtable.evals.play.trial import Trial
from fogtable.evals.runs.folder import GameFiles, naming_faults
from fogtable.evals.runs.settings import Settings
from fogtable.evals.tournament.entrants import Entrant, seating
from fogtable.evals.tournament.folder import TableResult, writing
from fogtable.evals.tournament.report import write_reports
from fogtable.evals.tournament.seats import Seats
from fogtable.evals.tournament.standings import Summary

Finished = tuple[TableResult, bytes]


async def play_tournament(
    entrants: Sequence[Entrant], games: int, out: Path, same_agent: bool
) -> tuple[Summary, Failure | None]:
    """Brings the tournament in `out` up to `games` games, and writes its reports."""
    async with AsyncExitStack() as stack:
        stack.enter_context(naming_faults(out))
        for agent, _ in entrants:
            stack.push_async_callback(agent.stop)
            await agent.start()
        settings = [each.model_copy(update=agent.identity) for agent, each in entrants]
        tournament = stack.enter_context(writing(out, settings, games, same_agent))
        seats = await stack.enter_async_context(aclosing(Seats()))

        async def play(index: int) -> None:
            tournament.add(*await _play(entrants, seats, index, tournament.files(index)))

        # A model sets the pace, if there is one.
        models = [agent for agent, each in entrants if each.agent.startswith(MODEL_PREFIX)]
        pace = models[0] if models else entrants[0].agent

        def look() -> tuple[int, str]:
            return tournament.finished, " | ".join(model.status for model in models)

        async with showing_progress(games, look):
            failure = await play_all(play, tournament.missing(), pace.lanes, pace.patience, out)
        return write_reports(tournament), failure


async def _play(
    entrants: Sequence[Entrant], seats: Seats, index: int, files: GameFiles
) -> Finished:
    """One game. If any agent fails, this raises `AgentFailed`, and the game counts for nobody."""
    first, settings = entrants[0].agent, [entrant.settings for entrant in entrants]
    if all(type(agent) is BotAgent for agent, _ in entrants):
        assert isinstance(first, BotAgent)
        return await first.in_pool(_play_bots, settings, index)
    trial = _trial(settings, index)
    async with AsyncExitStack() as stack:
        players = {
            seat: await stack.enter_async_context(seats.take(entrant, trial, seat, files))
            for seat, entrant in zip(trial.agents, entrants, strict=True)
        }
        while not trial.is_over:
            trial.submit(await players[trial.to_move](trial.turn()))
    return await asyncio.to_thread(_finish, trial)


def _play_bots(settings: Sequence[Settings], index: int) -> Finished:
    trial = _trial(settings, index)
    seated = zip(trial.agents, settings, strict=True)
    bots = {seat: trial.bot(each.agent, seat) for seat, each in seated}
    return _finish(trial.play(lambda turn: bots[trial.to_move](turn)))


def _trial(settings: Sequence[Settings], index: int) -> Trial:
    """Its `agents` are in the entrants' order."""
    return Trial(settings[0], index, seats=seating(settings[0].seed, index, len(settings)))


def _finish(trial: Trial) -> Finished:
    results = [result_of(trial, seat) for seat in trial.agents]
    return TableResult(index=trial.index, entrants=results), record_of(trial)
