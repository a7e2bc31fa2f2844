"""Hidden-information games for AI agents, graded against the exact odds."""

from typing import TYPE_CHECKING, Any

from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected
from fogtable.core.game import Game, Outcome
from fogtable.core.match import Match, new_match
from fogtable.core.record import verify

if TYPE_CHECKING:
    from fogtable.client import Client
    from fogtable.evals.api import evaluate
    from fogtable.games.minesweeper.analysis import analyze

__version__ = "0.1.0"
__all__ = [
    "Chance",
    "Client",
    "Game",
    "Match",
    "Outcome",
    "Rejected",
    "analyze",
    "evaluate",
    "new_match",
    "verify",
]


def __getattr__(name: str) -> Any:
    # The client brings an HTTP library, which a program that only plays should not pay for.
    if name == "Client":
        from fogtable.client import Client

        return Client
    if name == "analyze":
        from fogtable.games.minesweeper.analysis import analyze

        return analyze
    if name == "evaluate":
        from fogtable.evals.api import evaluate

        return evaluate
    raise AttributeError(f"module 'fogtable' has no attribute {name!r}")
