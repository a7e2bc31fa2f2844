"""Hidden-information games for AI agents, with reviews that tell a blunder from bad luck."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected
from fogtable.core.evaluation import Evaluation, Measure, Suite
from fogtable.core.game import Game, Outcome
from fogtable.core.match import Match, new_match
from fogtable.core.record import verify

if TYPE_CHECKING:
    from fogtable.client import Client
    from fogtable.evals.api import evaluate
    from fogtable.evals.text_env import TextEnv
    from fogtable.games.minesweeper.analysis import analyze

__version__ = "0.3.0"
__all__ = [
    "Chance",
    "Client",
    "Evaluation",
    "Game",
    "Match",
    "Measure",
    "Outcome",
    "Rejected",
    "Suite",
    "TextEnv",
    "analyze",
    "evaluate",
    "new_match",
    "verify",
]


# Each brings libraries that a program which only plays should not pay for.
_LOADED_WHEN_ASKED = {
    "Client": "fogtable.client",
    "TextEnv": "fogtable.evals.text_env",
    "analyze": "fogtable.games.minesweeper.analysis",
    "evaluate": "fogtable.evals.api",
}


def __getattr__(name: str) -> Any:
    if name in _LOADED_WHEN_ASKED:
        return getattr(import_module(_LOADED_WHEN_ASKED[name]), name)
    raise AttributeError(f"module 'fogtable' has no attribute {name!r}")
