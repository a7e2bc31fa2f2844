"""What the runner needs of an agent, and how one is found from its name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from fogtable.core.errors import malformed, misconfigured
from fogtable.core.evaluation import RANDOM_BOT, Suite
from fogtable.core.game import Json
from fogtable.core.validation import checked_text, quote
from fogtable.evals.agents.local import BotAgent, CallableAgent, FunctionAgent
from fogtable.evals.agents.pools import OneThread, Pool, Processes
from fogtable.evals.runs.result import Finished
from fogtable.evals.runs.run import Run

MODEL_PREFIX = "model:"


class Agent(Protocol):
    identity: Json
    """The agent's part of the run's settings. Starting may add to it."""
    lanes: int
    """How many games to keep going at once."""
    patience: int
    """How many games may fail in a row before the run stops."""

    @property
    def status(self) -> str:
        """For the progress line."""

    async def start(self) -> None:
        """Gets ready, or raises `Rejected`."""

    async def play(self, run: Run, index: int) -> Finished:
        """Plays one game to its end, or raises `AgentFailed`."""

    async def stop(self) -> None: ...


def find_agent(
    name: str | Callable[..., Any],
    suite: Suite,
    concurrency: int | None,
    model_args: Json,
    generate: Json,
    pool: Pool | None = None,
) -> Agent:
    """A bot or a function plays in `pool`, by default on this machine."""
    if not callable(name) and checked_text(name, "The agent", 1000).startswith(MODEL_PREFIX):
        if pool:
            raise malformed(
                "--cluster is for bots and functions. A model's games only wait for its "
                "provider, so raise --concurrency instead."
            )
        return _model(name, concurrency, model_args, generate)
    if model_args or generate:
        raise malformed(f"-M and -G are for {MODEL_PREFIX} agents only.")
    if callable(name):
        return CallableAgent(name, pool or OneThread())
    file, _, function = name.rpartition(":")
    if file.endswith(".py"):
        return FunctionAgent(Path(file).expanduser(), function, pool or Processes(concurrency))
    bots = dict.fromkeys([*suite.game.bots, RANDOM_BOT])
    if (bot := name.strip().lower()) in bots:
        return BotAgent(bot, pool or Processes(concurrency))
    raise malformed(
        f"The agent must be a bot for {suite.name} ({', '.join(bots)}), "
        f"path/to/file.py:function or {MODEL_PREFIX}PROVIDER/NAME, not {quote(name)}."
    )


def _model(name: str, concurrency: int | None, model_args: Json, generate: Json) -> Agent:
    try:
        from fogtable.evals.agents.models import ModelAgent
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith(("inspect_ai", "dotenv")):
            raise
        raise misconfigured("Models need the llm extra: make install EXTRAS=llm") from None
    return ModelAgent(name, concurrency, model_args, generate)
