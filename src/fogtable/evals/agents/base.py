"""What the runner needs of any agent: a bot, a function, a model or a program."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import NamedTuple

from fogtable.core.game import Json
from fogtable.evals.referee.dialogue import Reply, Turn
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Spent
from fogtable.evals.runs.run import GameFiles
from fogtable.evals.settings import Price, cost_of

_MAX_SUMMARY = 300

Answer = Callable[[Turn], Awaitable[Reply]]
"""A player who must be waited for. It raises `AgentFailed` if it cannot go on."""


@dataclass
class Budget:
    """Dollars for a whole command, with what its folders had cost before."""

    limit: float | None = None
    spent: float = 0.0


class Account(NamedTuple):
    """What one agent's calls are charged to."""

    budget: Budget
    price: Price | None = None

    def check(self) -> None:
        """Before each call that costs money."""
        if (limit := self.budget.limit) is not None and self.budget.spent >= limit:
            raise AgentFailed(
                f"The budget of ${limit:,g} is spent",
                remedy="Run the same command with a larger --budget to resume.",
            )

    def charge(self, spent: Spent) -> None:
        self.budget.spent += cost_of(spent, self.price) or 0


class Agent(ABC):
    identity: Json
    """The agent's part of the run's settings. Starting may add to it."""
    lanes: int
    """How many games to keep going at once."""
    patience = 1
    """How many games may fail in a row before the run stops."""
    source = ""
    """Where a function's file is, which its name does not say."""
    known_price: Price | None = None
    reports_cost = False

    @property
    def status(self) -> str:
        """For the progress line."""
        return ""

    @abstractmethod
    async def start(self, account: Account) -> None:
        """Gets ready, or raises `Rejected`."""

    @abstractmethod
    def player(
        self, trial: Trial, seat: int, files: GameFiles
    ) -> AbstractAsyncContextManager[Answer]:
        """Takes a seat for one game."""

    @abstractmethod
    async def stop(self) -> None: ...


class AgentFailed(Exception):
    """A game could not be played, which is not a game lost. It is played again on resuming."""

    def __init__(self, summary: str, details: str = "", remedy: str | None = None) -> None:
        """A `remedy` says that no game can go well until the user acts, so the run stops."""
        super().__init__(summary, details, remedy)
        self.summary, self.details, self.remedy = summary, details, remedy

    def __str__(self) -> str:
        return one_line(self.summary)


def one_line(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split()).rstrip(".")
    return line if len(line) <= _MAX_SUMMARY else line[: _MAX_SUMMARY - 1] + "…"
