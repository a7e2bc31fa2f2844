"""Hidden-information games for AI agents, with reviews that tell a blunder from bad luck."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fogtable.client import Client
    from fogtable.core.chance import Chance
    from fogtable.core.errors import Rejected
    from fogtable.core.evaluation import Evaluation, Measure, Suite
    from fogtable.core.game import Game, Outcome
    from fogtable.core.match import Match, new_match
    from fogtable.core.record import verify
    from fogtable.evals.api import evaluate
    from fogtable.evals.text_env import TextEnv
    from fogtable.games.minesweeper.analysis import analyze

__version__ = "0.4.0"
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


# A program pays only for the libraries that it uses, and the command starts before any loads.
_LOADED_WHEN_ASKED = {
    "Chance": "fogtable.core.chance",
    "Rejected": "fogtable.core.errors",
    **dict.fromkeys(["Evaluation", "Measure", "Suite"], "fogtable.core.evaluation"),
    **dict.fromkeys(["Game", "Outcome"], "fogtable.core.game"),
    **dict.fromkeys(["Match", "new_match"], "fogtable.core.match"),
    "verify": "fogtable.core.record",
    "Client": "fogtable.client",
    "TextEnv": "fogtable.evals.text_env",
    "analyze": "fogtable.games.minesweeper.analysis",
    "evaluate": "fogtable.evals.api",
}


def __getattr__(name: str) -> Any:
    if name in _LOADED_WHEN_ASKED:
        return globals().setdefault(name, getattr(import_module(_LOADED_WHEN_ASKED[name]), name))
    raise AttributeError(f"module 'fogtable' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
