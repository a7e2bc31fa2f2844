import re

import fogtable
from fogtable import Chance
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.rules.play import Action


def debrief(match):
    return match.game.debrief(match, match.review(), 1)


def drawn(text):
    """Each cell of the last board in a text, by the labels on its axes."""
    header, *rows = text[text.rindex("\nx=") + 3 :].splitlines()
    return {
        (int(x), int(label.removeprefix("y="))): shown
        for label, *row in map(str.split, rows)
        for x, shown in zip(header.split(), row, strict=True)
    }


def test_the_worst_mistake_is_drawn_as_the_player_faced_it_with_its_proof():
    for seed in range(6):
        config = {"preset": "expert", "first_click": "opening"}
        match = fogtable.new_match("minesweeper", config, seed)
        match.act(Action("open", 20, 10))
        y, x = divmod(exact_odds(match.view()).probabilities().index(1), 30)
        match.act(Action("flag", x, y))
        match.act(Action("flag", x, y))
        faced = match.view().board
        match.act(Action("open", x, y))
        text, fatal = debrief(match), match.review()["moves"][-1]
        assert f"The worst mistake was move 4, open (x={x}, y={y})." in text
        window = drawn(text)
        assert window == {(x, y): faced[y][x] for x, y in window}
        assert {(at["x"], at["y"]) for at in [fatal, fatal["safe_cell"]]} <= set(window)
        assert len(window) < 30 * 16 / 2


def test_a_survived_blunder_is_shown_and_a_faultless_game_draws_nothing():
    config = {"preset": "intermediate", "first_click": "opening"}
    match = fogtable.new_match("minesweeper", config, "lucky")
    bot = match.game.bots["solver"](Chance("bot"))
    while not match.outcome:
        match.act(bot(match.view()))
    assert debrief(match) == match.game.review_text(match.review())

    match = fogtable.new_match("minesweeper", config, "lucky")
    match.act(Action("open", 2, 2))
    risks, layout = exact_odds(match.view()).probabilities(), match.position.state.layout
    y, x = divmod(next(at for at, risk in enumerate(risks) if risk and layout[at] != "*"), 16)
    match.act(Action("open", x, y))
    match.resign()
    assert re.search(r"needless_guess.*\nThe worst mistake was move 2", debrief(match))
    assert drawn(debrief(match))[x, y] == "#"
