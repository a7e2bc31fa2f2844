"""From what `--agent` says to an agent. Inspect, MCP and Dask load only if asked for."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fogtable.core.bots import bot_names
from fogtable.core.errors import malformed, misconfigured
from fogtable.core.evaluation import Suite
from fogtable.core.game import Json
from fogtable.core.validation import checked_text, quote
from fogtable.evals.agents.base import Agent
from fogtable.evals.agents.local import BotAgent, CallableAgent, FunctionAgent
from fogtable.evals.agents.pools import OneThread, Pool, Processes
from fogtable.evals.settings import COMMAND_PREFIX, HOST_PREFIX, MODEL_PREFIX, PROGRAM_PREFIXES

AgentName = str | Callable[..., Any]


def find_agent(
    name: AgentName,
    suite: Suite,
    concurrency: int | None,
    cluster: str | None,
    model_args: Json,
    generate: Json,
    in_process: bool = False,
) -> Agent:
    """With `in_process`, a bot plays in the calling process unless it is told otherwise."""

    def pool(usual: Pool) -> Pool:
        return usual if cluster is None else _cluster(cluster, concurrency)

    if callable(name):
        return CallableAgent(name, pool(OneThread()))
    if checked_text(name, "The agent", 1000).startswith((MODEL_PREFIX, *PROGRAM_PREFIXES)):
        if cluster is not None:
            raise malformed(
                "--cluster is for bots and functions. The games of a model or a program only "
                "wait for it, so raise --concurrency instead."
            )
        if name.startswith(PROGRAM_PREFIXES):
            return _program(name, concurrency)
        return _model(name, concurrency, model_args, generate)
    file, _, function = name.rpartition(":")
    if file.endswith(".py"):
        return FunctionAgent(Path(file).expanduser(), function, pool(Processes(concurrency)))
    if (bot := name.strip().lower()) in (bots := bot_names(suite.game)):
        here = in_process and not concurrency
        return BotAgent(bot, pool(OneThread() if here else Processes(concurrency)))
    raise malformed(
        f"The agent must be a bot for {suite.name} ({', '.join(bots)}), "
        f"path/to/file.py:function, {MODEL_PREFIX}PROVIDER/NAME, {HOST_PREFIX}NAME or "
        f"{COMMAND_PREFIX}LINE, not {quote(name)}."
    )


def _model(name: str, concurrency: int | None, model_args: Json, generate: Json) -> Agent:
    try:
        from fogtable.evals.agents.models import ModelAgent
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith(("inspect_ai", "dotenv", "genai_prices")):
            raise
        raise misconfigured("Models need the llm extra: make install EXTRAS=llm") from None
    return ModelAgent(name, concurrency, model_args, generate)


def _program(name: str, concurrency: int | None) -> Agent:
    from fogtable.evals.agents.programs.agent import ProgramAgent
    from fogtable.evals.agents.programs.command import Command
    from fogtable.evals.agents.programs.hosts import find_host

    if os.name != "posix":
        raise misconfigured("Hosts and commands need process groups. On Windows, use WSL.")
    rest = name.partition(":")[2]
    program = find_host(rest) if name.startswith(HOST_PREFIX) else Command(rest)
    return ProgramAgent(program, concurrency)


def _cluster(address: str, concurrency: int | None) -> Pool:
    try:
        from fogtable.evals.agents.cluster.pool import Cluster
    except ModuleNotFoundError as error:
        if error.name != "distributed":
            raise
        raise misconfigured("--cluster needs its extra: make install EXTRAS=cluster") from None
    return Cluster(address, concurrency)
