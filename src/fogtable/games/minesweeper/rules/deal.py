"""Where the mines go, once the first click is known."""

from itertools import islice

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.rules.board import grid
from fogtable.games.minesweeper.rules.config import Config
from fogtable.games.minesweeper.rules.no_guess import remove_guesses


def deal_mines(config: Config, seed: str, first_click: int) -> list[int]:
    """The first cells of one shuffle, skipping those that the click protects.

    So a seed gives nearly the same board wherever the player starts.
    """
    shape = grid(config.width, config.height)
    protected = {first_click}
    if config.first_click == "opening":
        protected.update(shape.neighbours(first_click))
    order = Chance(seed).deal(range(shape.size))
    mines = list(islice((cell for cell in order if cell not in protected), config.mines))
    if config.no_guess:
        return remove_guesses(shape, mines, first_click, Chance(seed, "no_guess"))
    return mines
