"""Moving the mines in mid-game without changing anything that the player has seen."""

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import Integer, read
from fogtable.games.minesweeper.rules.board import MINE, find, grid
from fogtable.games.minesweeper.rules.play import State


class Secrets(TypedDict):
    mines: list[tuple[Integer, Integer]]


_SECRETS = TypeAdapter(Secrets)


def set_secrets(state: State, secrets: Json) -> State:
    """The state with its mines at `{"mines": [[x, y], ...]}`."""
    shape = grid(state.config.width, state.config.height)
    places = read(_SECRETS, secrets)["mines"]
    mines = {y * shape.width + x for x, y in places if shape.contains(x, y)}
    if not len(mines) == len(places) == state.config.mines:
        raise malformed(f"mines must be {state.config.mines} different cells of the board.")
    layout = shape.layout(mines)
    if any(seen.isdigit() and seen != true for seen, true in zip(state.cells, layout, strict=True)):
        raise malformed("The mines do not fit the numbers that are open.")
    return state._replace(layout=layout)


def shuffle_secrets(state: State, chance: Chance) -> State:
    """Deals again the mines that touch no open number, and the seed."""
    state = state._replace(seed=chance.seed())
    if not state.layout or state.ending:
        return state
    shape = grid(state.config.width, state.config.height)
    opened = [cell for cell, seen in enumerate(state.cells) if seen.isdigit()]
    pinned = {near for cell in opened for near in (cell, *shape.neighbours(cell))}
    kept = [cell for cell in find(state.layout, MINE) if cell in pinned]
    free = chance.shuffled(cell for cell in range(shape.size) if cell not in pinned)
    return state._replace(layout=shape.layout(kept + free[: state.config.mines - len(kept)]))
