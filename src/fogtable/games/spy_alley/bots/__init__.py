"""The house bots. Each is a function of its view and some chance, and remembers nothing."""

from collections.abc import Callable
from functools import partial

from fogtable.core.chance import Chance
from fogtable.core.game import BotFactory
from fogtable.games.spy_alley.bots import aimless, bluffer, collector, detective, mastermind
from fogtable.games.spy_alley.rules.actions import Action
from fogtable.games.spy_alley.views.view import View


def _bot(play: Callable[[Chance, View], Action], chance: Chance) -> Callable[[View], Action]:
    return partial(play, chance)


BOTS: dict[str, BotFactory[View, Action]] = {
    "random": partial(_bot, aimless.play),
    "collector": partial(_bot, collector.play),
    "bluffer": partial(_bot, bluffer.play),
    "detective": partial(_bot, detective.play),
    "mastermind": partial(_bot, mastermind.play),
}
