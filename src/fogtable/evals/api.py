"""`fogtable.evaluate`, and all of `fogtable eval` but its flags."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from fogtable.core.errors import malformed, unreachable
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.agents.agent import MODEL_PREFIX, Agent, find_agent
from fogtable.evals.agents.pools import OneThread, Pool, cluster_at
from fogtable.evals.play.runner import play_run
from fogtable.evals.runs.settings import DEFAULT_MAX_TOKENS, MAX_GAMES, Settings, new_settings
from fogtable.evals.runs.suites import find_suite
from fogtable.evals.runs.summary import Summary

T = TypeVar("T")

MAX_CONCURRENCY = 256


def evaluate(
    agent: str | Callable[..., Any],
    suite: str = "beginner",
    games: int = 100,
    seed: str | int = 0,
    out: str | os.PathLike[str] | None = None,
    *,
    config: Json | None = None,
    batch: bool = False,
    luck_free: bool = False,
    baseline: bool = True,
    same_agent: bool = False,
    concurrency: int | None = None,
    cluster: str | None = None,
    retries: int | None = None,
    max_moves: int | None = None,
    max_tokens: int = DEFAULT_MAX_TOKENS,
    tools: bool = True,
    prompt: str | None = None,
    history: int = 0,
    price: tuple[float, float] | None = None,
    model_args: Json | None = None,
    generate: Json | None = None,
) -> Summary:
    """`fogtable eval` for a function, or for anything that `--agent` takes. Gives the summary.

    Without `out`, no file is kept. If games are left unfinished, this raises `Rejected`.
    """
    # Worker processes import the caller's script again, so a bot has them only if asked.
    is_file = isinstance(agent, str) and ":" in agent
    player, settings = prepare(
        agent,
        suite,
        games,
        concurrency,
        model_args or {},
        generate or {},
        pool=None if concurrency or is_file else OneThread(),
        cluster=cluster,
        seed=seed,
        config=config,
        batch=batch,
        luck_free=luck_free,
        baseline=baseline,
        retries=retries,
        max_moves=max_moves,
        max_tokens=max_tokens,
        tools=tools,
        prompt=prompt,
        history=history,
        price=price,
    )
    with TemporaryDirectory() if out is None else nullcontext(out) as folder:
        playing = play_run(player, settings, games, Path(folder).expanduser(), same_agent)
        summary, failure = _run_aside(playing)
    if failure:
        error = failure.error(summary["unfinished"]) if out else unreachable(f"{failure.cause}.")
        error.add_note(failure.cause.details)
        raise error
    return summary


def prepare(
    agent: str | Callable[..., Any],
    suite: str,
    games: int,
    concurrency: int | None,
    model_args: Json,
    generate: Json,
    pool: Pool | None = None,
    cluster: str | None = None,
    **options: Any,
) -> tuple[Agent, Settings]:
    """Checks all that was asked, before anything is started or written."""
    check_sizes(games, concurrency)
    if cluster is not None:
        pool = cluster_at(cluster, concurrency)
    player = find_agent(agent, find_suite(str(suite)), concurrency, model_args, generate, pool)
    settings = new_settings(suite=suite, **options, **player.identity)
    is_model = settings.agent.startswith(MODEL_PREFIX)
    if not is_model and (settings.prompt or settings.history or settings.price):
        raise malformed(f"--prompt, --history and --price are for {MODEL_PREFIX} agents only.")
    return player, settings


def check_sizes(games: int, concurrency: int | None) -> None:
    _check_range("--games", games, MAX_GAMES)
    if concurrency is not None:
        _check_range("--concurrency", concurrency, MAX_CONCURRENCY)


def _check_range(option: str, value: object, most: int) -> None:
    if type(value) is not int or not 1 <= value <= most:
        raise malformed(f"{option} must be from 1 to {most:,}, not {quote(value)}.")


def _run_aside(work: Coroutine[Any, Any, T]) -> T:
    """Runs on a loop in another thread, since a notebook's thread has one running already."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(run)
        try:
            return done.result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise
