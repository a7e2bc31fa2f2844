"""The house bots. Each is a function of its view and some chance, and remembers nothing."""

from collections.abc import Callable
from functools import partial

from fogtable.core.chance import Chance
from fogtable.core.game import BotFactory
from fogtable.games.spy_alley.bots import detective, mastermind
from fogtable.games.spy_alley.bots.shopper import bluffer, collector
from fogtable.games.spy_alley.rules.actions import Accuse, Action
from fogtable.games.spy_alley.rules.game_board import StartOfTurn
from fogtable.games.spy_alley.views.view import View


def _aimless(chance: Chance, view: View) -> Action:
    """Any kind of action, then any action of that kind, but no accusation that could cost."""
    actions = view.legal_actions()
    kinds = list(dict.fromkeys(map(type, actions)))
    if isinstance(view.phase, StartOfTurn):
        kinds.remove(Accuse)
    kind = chance.choice(kinds)
    return chance.choice([action for action in actions if type(action) is kind])


def _bot(play: Callable[[Chance, View], Action], chance: Chance) -> Callable[[View], Action]:
    return partial(play, chance)


BOTS: dict[str, BotFactory[View, Action]] = {
    "random": partial(_bot, _aimless),
    "collector": partial(_bot, collector),
    "bluffer": partial(_bot, bluffer),
    "detective": partial(_bot, detective.play),
    "mastermind": partial(_bot, mastermind.play),
}
