"""The suites as Inspect tasks: `inspect eval fogtable/beginner --model PROVIDER/NAME`."""

from asyncio import CancelledError
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample as InspectSample
from inspect_ai.model import get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.agents.model_turn import ModelPlayer
from fogtable.evals.agents.provider import RAISE_THE_LIMIT, Provider
from fogtable.evals.play.scoring import finish
from fogtable.evals.play.trial import Trial
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.settings import DEFAULT_MAX_TOKENS, MAX_GAMES, Settings, new_settings
from fogtable.evals.runs.suites import suite_names
from fogtable.evals.runs.summary import Summary
from fogtable.evals.statistics.tally import Tally


@solver
def play(settings: Json) -> Solver:
    chosen, provider_of = Settings(**settings), cache(Provider)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = Trial(chosen, state.metadata["index"])
        (seat,) = trial.agents
        player = ModelPlayer(provider_of(get_model()), chosen, seat)
        try:
            while not trial.is_over:
                trial.submit(await player(trial.turn()))
        except AgentFailed as failure:
            advice = " Raise the limit with --max-tokens." * (failure.remedy == RAISE_THE_LIMIT)
            raise RuntimeError(f"{failure}.{advice}") from None
        except (LimitExceededError, CancelledError):
            # Inspect scores a sample that meets one of its limits. A time limit cancels it.
            trial.stop(seat, "inspect_limit")
            raise
        finally:
            if player.latest and (output := player.latest[1].output) and not output.empty:
                state.messages, state.output = [*player.latest[0], output.message], output
            if trial.is_over:
                state.store.set("result", finish(trial).result.model_dump(mode="json"))
                state.store.set("record", trial.match.record())
        return state

    return solve


@metric
def figures() -> Metric:
    def compute(scores: list[SampleScore]) -> dict[str, float]:
        tally = Tally(Result(**(each.score.metadata or {})) for each in scores)
        return dict(_flat(tally.summary()))

    return compute


@scorer(metrics=[figures()])
def outcome() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score | None:
        if (result := state.store.get("result")) is None:
            return None
        value = int(result["won"]) if result.get("reward") is None else result["reward"]
        return Score(value=value, answer=result["ending"], metadata=result)

    return score


def _flat(summary: Summary) -> Iterator[tuple[str, float]]:
    with_intervals: list[tuple[str, Mapping[str, Any] | None, str]] = [
        ("reward", summary["reward"], "mean"),
        *((f"reward_{level}", each, "mean") for level, each in summary["levels"].items()),
        ("win_rate", summary, "win_rate"),
        ("luck_free", summary["luck_free"], "score"),
        ("cleared", summary["cleared"], "share"),
        ("blunder_rate", summary["blunders"], "rate"),
        ("excess_risk", summary["excess_risk"], "mean"),
        ("baseline_win_rate", summary["baseline"], "win_rate"),
    ]
    for name, figure, key in with_intervals:
        if figure and figure[key] is not None:
            low, high = figure["interval"]
            yield from ((name, figure[key]), (f"{name}_low", low), (f"{name}_high", high))
    yield "illegal_moves", summary["illegal_moves"]
    yield "abandoned", summary["abandoned"]
    if summary["cut_off"] is not None:
        yield "cut_off", summary["cut_off"]


def _register(suite: str) -> Any:
    @task(name=suite)
    def suite_task(
        games: int = 100,
        seed: str | int = "0",
        luck_free: bool = False,
        baseline: bool = True,
        tools: bool = True,
        retries: int | None = None,
        max_moves: int | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        batch: bool = False,
        history: int = 0,
        config: Json | None = None,
    ) -> Task:
        if not 1 <= games <= MAX_GAMES:
            raise malformed(f"games must be from 1 to {MAX_GAMES:,}.")
        settings = new_settings(
            "model",
            suite,
            seed,
            max_moves,
            retries,
            config,
            luck_free=luck_free,
            baseline=baseline,
            tools=tools,
            max_tokens=max_tokens,
            batch=batch,
            history=history,
        ).model_dump()
        deals = [
            InspectSample(f"Game {index} of {suite}", id=f"game-{index}", metadata={"index": index})
            for index in range(games)
        ]
        # A game that the provider spoils is left out. Only many of them end the task.
        too_many = float(max(min(3, games), games // 10))
        return Task(
            deals, solver=play(settings), scorer=outcome(), fail_on_error=too_many, version=1
        )

    return suite_task


TASKS = {suite: _register(suite) for suite in suite_names()}
