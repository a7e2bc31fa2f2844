"""Games that were played elsewhere: any first click, no flag limit and no flag win."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Event
from fogtable.core.validation import Integer, quote, read
from fogtable.games.minesweeper.review.grader import review_moves
from fogtable.games.minesweeper.review.report import Review
from fogtable.games.minesweeper.rules import play
from fogtable.games.minesweeper.rules.board import grid
from fogtable.games.minesweeper.rules.config import MAX_SIDE, Config, Side
from fogtable.games.minesweeper.rules.play import Action, MinesweeperAction

MAX_MOVES = 2 * MAX_SIDE**2

_WASTED_CLICKS = {"cell_flagged", "cell_open", "not_a_number", "flag_count_mismatch"}
"""What our rules refuse, and other programs let pass with no effect."""


class ForeignGame(TypedDict):
    width: Side
    height: Side
    mines: Annotated[list[tuple[Integer, Integer]], Field(max_length=MAX_SIDE**2, fail_fast=True)]
    moves: Annotated[list[MinesweeperAction], Field(max_length=MAX_MOVES, fail_fast=True)]


def review_foreign(data: object) -> Review:
    game = read(TypeAdapter(ForeignGame), data, "game")
    config = Config(game["width"], game["height"], len(game["mines"]), flag_win=False)
    start = play.new_state(config, "")._replace(layout=_layout(game))
    return review_moves(config, _play(start, game["moves"]))


def _layout(game: ForeignGame) -> str:
    shape, mines = grid(game["width"], game["height"]), set()
    for x, y in game["mines"]:
        name = f"The mine at (x={quote(x)}, y={quote(y)})"
        if not shape.contains(x, y):
            raise malformed(
                f"{name} is off the board: x runs from 0 to {shape.width - 1}, "
                f"and y from 0 to {shape.height - 1}."
            )
        if (cell := y * shape.width + x) in mines:
            raise malformed(f"{name} is listed twice.")
        mines.add(cell)
    return shape.layout(mines)


def _play(
    state: play.State, moves: list[MinesweeperAction]
) -> Iterator[tuple[Action, list[Event]]]:
    config = state.config
    # The rules allow a flag for each mine, so a flag is placed as if mines outnumbered cells.
    endless_flags = config._replace(mines=len(state.cells) + 1)
    for number, move in enumerate(moves, 1):
        action = Action(move["type"], move["x"], move["y"], move.get("flagged"))
        # Many programs go on to flag the last mines after a win.
        if state.ending == "mine":
            raise malformed(f"Move {number} comes after a mine went off.")
        state = state._replace(config=endless_flags if action.type == "flag" else config)
        try:
            state, events = play.apply(state, action)
        except Rejected as error:
            if error.reason not in _WASTED_CLICKS:
                raise malformed(f"Move {number} cannot be played: {error}") from None
            events = []
        yield action, events
