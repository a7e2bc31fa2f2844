"""`fogtable.evaluate`, and all of `fogtable eval` and `fogtable tournament` but their flags."""

import asyncio
import os
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from fogtable.core.english import count
from fogtable.core.errors import Rejected, malformed, unreachable
from fogtable.core.game import AnyGame, Json
from fogtable.core.validation import quote
from fogtable.evals.agents.finding import AgentName, find_agent
from fogtable.evals.referee.seating import count_tables
from fogtable.evals.runner import Plan, is_one_job, play_run
from fogtable.evals.settings import MAX_GAMES, MODEL_PREFIX, new_settings, suite_of
from fogtable.evals.suites import find_suite

T = TypeVar("T")

MAX_CONCURRENCY = 256
MAX_ENTRANTS = 64


def evaluate(
    agent: AgentName,
    suite: str = "beginner",
    games: int = 100,
    seed: str | int = 0,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Json:
    """`fogtable eval` for a function, or for anything that `--agent` takes. Gives the summary.

    The command's options are keywords of the same names. Without `out`, no file is kept. If games
    are left unfinished, this raises `Rejected`.
    """
    # Worker processes import the caller's script again, so a bot has them only if asked.
    plan = plan_run([agent], str(suite), games=games, seed=seed, in_process=True, **options)
    with TemporaryDirectory() if out is None else nullcontext(out) as folder:
        _, summary, failure = _run_aside(play_run(plan, Path(folder).expanduser()))
    if failure:
        error = failure.error(summary["unfinished"]) if out else unreachable(f"{failure.cause}.")
        error.add_note(failure.cause.details)
        raise error
    return summary


def plan_run(
    names: Sequence[AgentName],
    suite: str,
    *,
    games: int,
    same_agent: bool = False,
    concurrency: int | None = None,
    cluster: str | None = None,
    model_args: Json | None = None,
    generate: Json | None = None,
    in_process: bool = False,
    **settings: Any,
) -> Plan:
    """Checks all that was asked, before anything is started or written."""
    _check_range("--games", games, MAX_GAMES)
    if concurrency is not None:
        _check_range("--concurrency", concurrency, MAX_CONCURRENCY)
    reaching = concurrency, cluster, model_args or {}, generate or {}, in_process
    agents = [find_agent(name, find_suite(suite), *reaching) for name in names]
    if cluster is not None and not is_one_job(agents):
        raise malformed("A tournament plays on a cluster only if all of its agents are bots.")
    entrants = [new_settings(suite=suite, **settings | agent.identity) for agent in agents]
    shared = entrants[0]
    for_models = model_args or generate or shared.prompt or shared.history or shared.price
    if for_models and not any(each.is_model for each in entrants):
        raise malformed(
            f"-M, -G, --prompt, --history and --price are for {MODEL_PREFIX} agents only."
        )
    entrants = [e if e.is_model else e.model_copy(update={"price": None}) for e in entrants]
    return Plan(agents, entrants, games, same_agent)


def plan_tournament(game: AnyGame, names: Sequence[str], config: Json, **options: Any) -> Plan:
    """The table has a seat for each agent if the game allows that. If not, they take turns."""
    _check_range("The number of agents", len(names), MAX_ENTRANTS)
    with suppress(Rejected):
        game.read_config(sized := game.config_for(config, len(names)))
        config = sized
    plan = plan_run(names, f"{game.kind}/{game.kind}", config=config, baseline=False, **options)
    suite = suite_of(plan.entrants[0])
    if suite.seats == 1:
        raise malformed(
            f"{game.title} has one seat. Play each agent with fogtable eval, then use compare."
        )
    if len(names) < suite.seats:
        raise malformed(
            f"This table of {game.title} has {suite.seats} seats, and there "
            f"{'is' if len(names) == 1 else 'are'} {count(len(names), 'agent')}. "
            "Give --agent at least once for each seat."
        )
    if plan.games < (tables := count_tables(suite, len(names))):
        raise malformed(
            f"{count(len(names), 'agent')} can form {tables:,} tables of {suite.seats}, and each "
            "needs a game. Raise --games."
        )
    return plan._replace(games=plan.games - plan.games % tables)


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
