"""`fogtable review`."""

from pathlib import Path
from typing import Annotated

import typer

import fogtable
from fogtable.cli.files import AsJson, for_terminal, print_json, read_json
from fogtable.core.errors import malformed
from fogtable.core.record import is_record


def review(
    file: Annotated[
        Path,
        typer.Argument(
            help="A record or a Minesweeper game from elsewhere, or - for standard input."
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Grade every move of a game against the exact odds."""
    from fogtable.games.minesweeper.review import review_foreign, review_text

    data = read_json(file)
    if is_record(data):
        match = fogtable.verify(data)
        graded = match.review()
        text = match.game.review_text(graded)
    elif isinstance(data, dict) and "moves" in data:
        foreign = review_foreign(data)
        graded, text = dict(foreign), review_text(foreign)
    else:
        raise malformed(
            f"{file} is neither a Fogtable record nor a game with width, height, mines and moves. "
            "For one position, use `fogtable analyze`."
        )
    if as_json:
        print_json(graded)
    else:
        print(for_terminal(text))
