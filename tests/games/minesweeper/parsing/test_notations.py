from contextlib import suppress
from random import Random

from fogtable import Rejected, analyze
from fogtable.games.minesweeper.odds import exact_odds
from tests.games.minesweeper.parsing.notations import mid_game, write

POSITIONS = 600


def test_any_notation_gives_the_clean_boards_odds_or_a_question():
    random, read = Random("notations"), 0
    for _ in range(POSITIONS):
        view = mid_game(random)
        text = write(view, random)
        with suppress(Rejected):
            found = analyze(text, view.mines)
            clean = view.width, exact_odds(view).probabilities()
            assert (found["width"], found["probabilities"]) == clean, text
            read += 1
    assert read >= 0.9 * POSITIONS
