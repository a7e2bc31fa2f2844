"""Players that see only the view. None of them places a flag."""

from fogtable.core.game import BotFactory
from fogtable.games.minesweeper.bots.guess import best_guess, safest_guess
from fogtable.games.minesweeper.bots.players import Logician, Reckless
from fogtable.games.minesweeper.rules.actions import Action
from fogtable.games.minesweeper.view import View

BOTS: dict[str, BotFactory[View, Action]] = {
    "random": Reckless,
    "safest": lambda chance: Logician(safest_guess),
    "solver": lambda chance: Logician(best_guess),
}
