"""`fogtable.evaluate`, and all of `fogtable eval` and `fogtable tournament` but their flags."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from zlib import crc32

from fogtable.core.english import count, listed
from fogtable.core.errors import Rejected, malformed, unreachable
from fogtable.core.game import AnyGame, Json
from fogtable.core.validation import quote
from fogtable.evals.agents.base import Agent
from fogtable.evals.agents.finding import AgentName, find_agent
from fogtable.evals.referee.seating import count_tables
from fogtable.evals.runner import Plan, is_one_job, play_runs
from fogtable.evals.runs.manifest import read_manifest
from fogtable.evals.settings import (
    MAX_GAMES,
    MODEL_PREFIX,
    PROGRAM_PREFIXES,
    Settings,
    new_settings,
    suite_of,
)
from fogtable.evals.suites import find_suite

T = TypeVar("T")

MAX_CONCURRENCY = 256
MAX_AGENTS = 64
MAX_BUDGET = 10**9


def evaluate(
    agent: AgentName,
    suite: str = "beginner",
    games: int = 100,
    seed: str | int | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Json:
    """`fogtable eval` for a function, or for anything that `--agent` takes. Gives the summary.

    The command's options are keywords of the same names. Without `out`, no file is kept. If games
    are left unfinished, this raises `Rejected`.
    """
    with TemporaryDirectory() if out is None else nullcontext(out) as folder:
        # Worker processes import the caller's script again, so a bot has them only if asked.
        asked = {"games": games, "seed": seed, "in_process": True, **options}
        plans = plan_runs([agent], str(suite), Path(folder).expanduser(), **asked)
        ((_, summary, failure),) = _run_aside(play_runs(plans, options.get("budget")))
    if failure:
        error = failure.error(summary["unfinished"]) if out else unreachable(f"{failure.cause}.")
        error.add_note(failure.cause.details)
        raise error
    return summary


def plan_runs(names: Sequence[AgentName], suite: str, out: Path, **options: Any) -> list[Plan]:
    """A run for each agent, on the same deals. Several have a folder each, under `out`."""
    if len(names) == 1:
        return [_plan(names, suite, out, **options)]
    if (out / "run.json").exists():
        raise malformed(f"{out} holds one run, and each agent needs its own. Give --out another.")
    whole = _plan(names, suite, out, apart=True, **options)
    folders = _folders(out, whole.agents)
    return [
        whole._replace(out=folder, agents=[agent], entrants=[settings])
        for folder, agent, settings in zip(folders, whole.agents, whole.entrants, strict=True)
    ]


def plan_tournament(
    names: Sequence[str], game: AnyGame, out: Path, config: Json, **options: Any
) -> list[Plan]:
    """The table has a seat for each agent if the game allows that. If not, they take turns."""
    with suppress(Rejected):
        game.read_config(sized := game.config_for(config, len(names)))
        config = sized
    plan = _plan(names, f"{game.kind}/{game.kind}", out, config=config, baseline=False, **options)
    suite = suite_of(plan.entrants[0])
    if suite.seats == 1:
        raise malformed(f"{game.title} has one seat. Give its agents to fogtable eval.")
    if len(names) < suite.seats:
        raise malformed(
            f"This table of {game.title} has {suite.seats} seats, and there "
            f"{'is' if len(names) == 1 else 'are'} {count(len(names), 'agent')}. "
            "Give --agent at least once for each seat."
        )
    suite.evaluation.check_entrants([each.agent for each in plan.entrants])
    if options.get("cluster") is not None and not is_one_job(plan.agents):
        raise malformed("A tournament plays on a cluster only if all of its agents are bots.")
    if plan.games < (tables := count_tables(suite, len(names))):
        raise malformed(
            f"{count(len(names), 'agent')} can form {tables:,} tables of {suite.seats}, and each "
            "needs a game. Raise --games."
        )
    return [plan._replace(games=plan.games - plan.games % tables)]


def _plan(
    names: Sequence[AgentName],
    suite: str,
    out: Path,
    *,
    apart: bool = False,
    games: int,
    seed: str | int | None = None,
    budget: float | None = None,
    same_agent: bool = False,
    concurrency: int | None = None,
    cluster: str | None = None,
    model_args: Json | None = None,
    generate: Json | None = None,
    in_process: bool = False,
    **settings: Any,
) -> Plan:
    """Checks all that was asked, before anything is started or written."""
    _check_range("The number of agents", len(names), MAX_AGENTS)
    _check_range("--games", games, MAX_GAMES)
    if concurrency is not None:
        _check_range("--concurrency", concurrency, MAX_CONCURRENCY)
    reaching = concurrency, cluster, model_args or {}, generate or {}, in_process
    agents = [find_agent(name, find_suite(suite), *reaching) for name in names]
    folders = _folders(out, agents) if apart else [out]
    stored = [e for f in folders if (f / "run.json").is_file() for e in read_manifest(f).entrants]
    if seed is None and stored and find_suite(suite).evaluation.is_puzzle:
        seed = stored[0].seed  # Puzzles had another default once.
    entrants = [new_settings(suite=suite, seed=seed, **settings | each.identity) for each in agents]
    _check_used(entrants, bool(model_args or generate))
    kept = {each.agent: each.price for each in stored}
    unknown = [
        each.has_tokens and not (agent.known_price or agent.reports_cost)
        for agent, each in zip(agents, entrants, strict=True)
    ]
    for number, (agent, each) in enumerate(zip(agents, entrants, strict=True)):
        # Beside a model that needs --price, the others keep their own.
        given = each.price if unknown[number] or not any(unknown) else None
        price = given or kept.get(each.agent) or agent.known_price
        entrants[number] = each.model_copy(update={"price": price if each.has_tokens else None})
    if budget is not None:
        _check_budget(budget, agents, entrants)
    return Plan(out, agents, entrants, games, same_agent)


def _check_used(entrants: Sequence[Settings], has_arguments: bool) -> None:
    shared = entrants[0]
    if (has_arguments or shared.history) and not any(each.is_model for each in entrants):
        raise malformed(f"-M, -G and --history are for {MODEL_PREFIX} agents only.")
    if shared.price and not any(each.has_tokens for each in entrants):
        raise malformed("--price is for models and hosts only.")
    if shared.prompt and not any(each.is_model or each.is_program for each in entrants):
        raise malformed("--prompt is for models, hosts and commands only.")


def _check_budget(budget: object, agents: Sequence[Agent], entrants: Sequence[Settings]) -> None:
    if (
        isinstance(budget, bool)
        or not isinstance(budget, int | float)
        or not 0 < budget <= MAX_BUDGET
    ):
        raise malformed(f"--budget takes dollars, above 0 and up to {MAX_BUDGET:,}.")
    silent = [each for agent, each in zip(agents, entrants, strict=True) if not agent.reports_cost]
    if commands := [each.agent for each in silent if each.is_program and not each.has_tokens]:
        raise malformed(f"--budget cannot be kept, since {commands[0]} reports no tokens or cost.")
    if unpriced := [each.agent for each in silent if each.has_tokens and not each.price]:
        raise malformed(
            f"--budget cannot be kept, since no price is known for {listed(unpriced)}. "
            "Give one with --price IN,OUT."
        )


def _folders(out: Path, agents: Sequence[Agent]) -> list[Path]:
    """Each is named after its agent, so that a later command may add or drop others."""
    stems = [_folder_name(each.identity["agent"]) for each in agents]
    folders, seen = [], Counter(["ranking.html"])
    for stem, agent in zip(stems, agents, strict=True):
        if stems.count(stem) > 1 and agent.source:  # such as v1/bot.py and v2/bot.py
            stem = f"{stem}-{crc32(agent.source.encode(errors='replace')):08x}"
        seen[stem] += 1
        folders.append(out / (f"{stem}-{seen[stem]}" if seen[stem] > 1 else stem))
    return folders


def _folder_name(agent: str) -> str:
    has_prefix = agent.startswith((MODEL_PREFIX, *PROGRAM_PREFIXES))
    short = agent.partition(":")[2] if has_prefix else agent
    return re.sub(r"[^\w.]+", "-", short.lower()).strip(".-")[-100:]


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
