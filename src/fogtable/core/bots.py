"""House bots: a game's own, and the one that every game has."""

from collections.abc import Callable
from typing import Any

from fogtable.core.chance import Chance
from fogtable.core.game import AnyGame

RANDOM_BOT = "random"
"""A game with no bot of this name is given one that picks any legal action."""


def bot_names(game: AnyGame) -> list[str]:
    """The game's own come first."""
    return list(dict.fromkeys([*game.bots, RANDOM_BOT]))


def new_bot(game: AnyGame, name: str, chance: Chance) -> Callable[[Any], Any]:
    """From a state to an action for the seat to move. A game's own bot is shown only its view."""
    if name == RANDOM_BOT and name not in game.bots:
        return lambda state: chance.choice(game.legal_actions(state))
    bot = game.bots[name](chance)
    return lambda state: bot(game.view(state, game.to_move(state)))
