"""The suites as Inspect tasks: `inspect eval fogtable/beginner --model PROVIDER/NAME`."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample as InspectSample
from inspect_ai.model import get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from fogtable.core.errors import malformed
from fogtable.core.evaluation import Evaluation
from fogtable.core.game import Json
from fogtable.evals.agents.base import AgentFailed
from fogtable.evals.agents.model_player import ModelPlayer
from fogtable.evals.agents.provider import RAISE_THE_LIMIT, Provider
from fogtable.evals.measures import PAYOFF, WIN_RATE, value_of
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from fogtable.evals.report.text import shown_measures
from fogtable.evals.results import Result
from fogtable.evals.settings import MAX_GAMES, Settings, new_settings
from fogtable.evals.statistics.tally import Tally, finest_measure, score_in
from fogtable.evals.suites import find_suite, suite_names


@solver
def play(settings: Json) -> Solver:
    chosen, provider_of = Settings(**settings), cache(Provider)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = Trial(chosen, state.metadata["index"])
        (seat,) = trial.agents
        player = ModelPlayer(provider_of(get_model()), trial, seat)
        try:
            while not trial.is_over:
                trial.submit(await player(trial.turn()))
        except AgentFailed as failure:
            advice = " Raise the limit with --max-tokens." * (failure.remedy == RAISE_THE_LIMIT)
            raise RuntimeError(f"{failure}.{advice}") from None
        finally:
            if player.latest and (output := player.latest[1].output) and not output.empty:
                state.messages, state.output = [*player.latest[0], output.message], output
            if trial.is_over:  # One that a limit of Inspect's stopped has no result, and no score.
                state.store.set(
                    "result", finish(trial).sheet.model_dump(mode="json")["entrants"][0]
                )
                state.store.set("record", trial.match.record())
        return state

    return solve


@metric
def figures(suite: str) -> Metric:
    def compute(scores: list[SampleScore]) -> dict[str, float]:
        evaluation = find_suite(suite).evaluation
        tally = Tally(evaluation, (Result(**(each.score.metadata or {})) for each in scores))
        return dict(_flat(evaluation, tally.figures()))

    return compute


@scorer(metrics=[])
def outcome(suite: str) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score | None:
        if (stored := state.store.get("result")) is None:
            return None
        measure = finest_measure(find_suite(suite).evaluation, PAYOFF.name in stored, False)
        value = value_of(measure, Result(**stored))
        return Score(value=+(value or 0), answer=stored["ending"], metadata=stored)

    return score


def _flat(evaluation: Evaluation, summary: Json) -> Iterator[tuple[str, float]]:
    measures = dict.fromkeys([*shown_measures(evaluation), WIN_RATE])
    found = {
        **{measure.name: score_in(summary, measure) for measure in measures},
        **{f"reward_{name}": (e["mean"], e["interval"]) for name, e in summary["levels"].items()},
        "baseline_win_rate": score_in(summary["baseline"] or {}, WIN_RATE),
    }
    for name, estimate in found.items():
        if estimate:
            value, interval = estimate
            yield from zip((name, f"{name}_low", f"{name}_high"), (value, *interval), strict=False)
    yield "illegal_moves", summary["illegal_moves"]
    yield "abandoned", summary["abandoned"]
    if summary["cut_off"] is not None:
        yield "cut_off", summary["cut_off"]


def _register(suite: str) -> Any:
    @task(name=suite)
    def suite_task(games: int = 100, **options: Any) -> Task:
        if not 1 <= games <= MAX_GAMES:
            raise malformed(f"games must be from 1 to {MAX_GAMES:,}.")
        settings = new_settings("model", suite, **options).model_dump()
        deals = [
            InspectSample(f"Game {index} of {suite}", id=f"game-{index}", metadata={"index": index})
            for index in range(games)
        ]
        # A game that the provider spoils is left out. Only many of them end the task.
        too_many = float(max(min(3, games), games // 10))
        return Task(
            deals,
            solver=play(settings),
            scorer=outcome(suite),
            metrics=[figures(suite)],
            fail_on_error=too_many,
            version=1,
        )

    return suite_task


TASKS = {suite: _register(suite) for suite in suite_names()}
