"""The suites as Inspect tasks: `inspect eval fogtable/beginner --model PROVIDER/NAME`."""

from asyncio import CancelledError
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample as InspectSample
from inspect_ai.model import get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.evals.agents.model_turn import ask, conversation
from fogtable.evals.play.suites import SUITES
from fogtable.evals.play.trial import Trial
from fogtable.evals.runs.result import Result, finish
from fogtable.evals.runs.settings import (
    DEFAULT_MAX_TOKENS,
    DEFAULT_RETRIES,
    MAX_GAMES,
    Settings,
    new_settings,
)
from fogtable.evals.statistics.summary import measure


@solver
def play(settings: Json) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = Trial(Settings(**settings), state.metadata["index"])
        try:
            while not trial.is_over:
                state.messages = conversation(trial)
                reply, state.output = await ask(get_model(), trial)
                state.messages.append(state.output.message)
                trial.submit(reply)
        except (LimitExceededError, CancelledError):
            # Inspect scores a sample that meets one of its limits. A time limit cancels it.
            trial.stop("inspect_limit")
            raise
        finally:
            if trial.is_over:
                state.store.set("result", finish(trial).result.model_dump(mode="json"))
                state.store.set("record", trial.match.record())
        return state

    return solve


@metric
def figures() -> Metric:
    def compute(scores: list[SampleScore]) -> dict[str, float]:
        found = measure(Result(**(each.score.metadata or {})) for each in scores)
        flat = _with_interval("win_rate", found, "win_rate")
        flat |= _with_interval("luck_free", found["luck_free"], "score")
        flat |= _with_interval("cleared", found["cleared"], "share")
        flat |= _with_interval("blunder_rate", found["blunders"], "rate")
        flat |= _with_interval("baseline_win_rate", found["baseline"], "win_rate")
        return flat | {"illegal_moves": found["illegal_moves"]}

    return compute


@scorer(metrics=[figures()])
def outcome() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score | None:
        if (result := state.store.get("result")) is None:
            return None
        return Score(value=int(result["won"]), answer=result["ending"], metadata=result)

    return score


def _with_interval(name: str, figure: Json | None, key: str) -> dict[str, float]:
    if figure is None or figure[key] is None:
        return {}
    low, high = figure["interval"]
    return {name: figure[key], f"{name}_low": low, f"{name}_high": high}


def _register(suite: str) -> Any:
    @task(name=suite)
    def suite_task(
        games: int = 100,
        seed: str | int = "0",
        luck_free: bool = False,
        baseline: bool = True,
        tools: bool = True,
        retries: int = DEFAULT_RETRIES,
        max_moves: int | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
    ) -> Task:
        if not 1 <= games <= MAX_GAMES:
            raise malformed(f"games must be from 1 to {MAX_GAMES:,}.")
        settings = new_settings(
            "model",
            suite,
            seed,
            max_moves,
            luck_free=luck_free,
            baseline=baseline,
            tools=tools,
            retries=retries,
            max_tokens=max_tokens,
        )
        deals = [
            InspectSample(f"Game {index} of {suite}", id=f"game-{index}", metadata={"index": index})
            for index in range(games)
        ]
        return Task(deals, solver=play(settings.model_dump()), scorer=outcome(), version=1)

    return suite_task


TASKS = {suite: _register(suite) for suite in SUITES}
