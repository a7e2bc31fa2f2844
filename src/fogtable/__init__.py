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
    "analyze",
    "evaluate",
    "new_match",
    "verify",
]


# Each brings libraries that not every program needs, and that `fogtable mcp` cannot wait for.
_LOADED_WHEN_ASKED = {
    "Chance": "fogtable.core.chance",
    "Client": "fogtable.client",
    "Evaluation": "fogtable.core.evaluation",
    "Game": "fogtable.core.game",
    "Match": "fogtable.core.match",
    "Measure": "fogtable.core.evaluation",
    "Outcome": "fogtable.core.game",
    "Rejected": "fogtable.core.errors",
    "Suite": "fogtable.core.evaluation",
    "analyze": "fogtable.games.minesweeper.analysis",
    "evaluate": "fogtable.evals.api",
    "new_match": "fogtable.core.match",
    "verify": "fogtable.core.record",
}


def __getattr__(name: str) -> Any:
    if name in _LOADED_WHEN_ASKED:
        globals()[name] = getattr(import_module(_LOADED_WHEN_ASKED[name]), name)
        return globals()[name]
    raise AttributeError(f"module 'fogtable' has no attribute {name!r}")
