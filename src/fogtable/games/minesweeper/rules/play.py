"""The hosted rules: the three moves, the ways a game ends, and moving the mines unseen."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, get_args

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.answers.notation import Notation
from fogtable.core.chance import Chance
from fogtable.core.errors import illegal, malformed
from fogtable.core.game import Event, Json
from fogtable.core.validation import AS_INTEGER, AS_NAME, Boolean, Integer, quote, read
from fogtable.games.minesweeper.rules.board import (
    COVERED,
    EXPLODED,
    FLAG,
    MINE,
    MISSED,
    WRONG_FLAG,
    Grid,
    find,
    grid,
)
from fogtable.games.minesweeper.rules.config import Config
from fogtable.games.minesweeper.rules.deal import deal_mines

ActionType = Literal["open", "flag", "chord"]
Column = Annotated[int, Field(description="The column, counted from 0 at the left."), AS_INTEGER]
Row = Annotated[int, Field(description="The row, counted from 0 at the top."), AS_INTEGER]


class Action(NamedTuple):
    type: ActionType
    x: int
    y: int
    flagged: bool | None = None
    """For a flag: set it or clear it, instead of toggling."""


class MinesweeperAction(TypedDict):
    type: Annotated[ActionType, AS_NAME]
    x: Column
    y: Row
    flagged: NotRequired[Boolean | None]


_WIRE = TypeAdapter(MinesweeperAction)
_TYPES = get_args(ActionType)
NOTATION = Notation("type", _TYPES, {"x": "x", "col": "x", "column": "x", "y": "y", "row": "y"})


def read_action(data: Mapping[str, Any]) -> Action:
    kind: Any = data.get("type")
    x, y = data.get("x"), data.get("y")
    if kind in _TYPES and type(x) is int and type(y) is int and "flagged" not in data:
        return Action(kind, x, y)  # most moves need no tidying
    sent = read(_WIRE, data)
    flagged = sent.get("flagged") if sent["type"] == "flag" else None
    return Action(sent["type"], sent["x"], sent["y"], flagged)


def dump_action(action: Action) -> Json:
    data: Json = {"type": action.type, "x": action.x, "y": action.y}
    if action.flagged is not None:
        data["flagged"] = action.flagged
    return data


Ending = Literal["cleared", "flagged", "mine", "forfeit"]
WINS = ("cleared", "flagged")

_NUMBERS = "12345678"


class State(NamedTuple):
    config: Config
    seed: str
    """Secret: what the mines are dealt from."""
    layout: str
    """Secret: see `Grid.layout`. Empty until the first open."""
    cells: str
    """The board as the player sees it."""
    ending: Ending | None = None
    last_action: Action | None = None
    last_opened: int = 0


def new_state(config: Config, seed: str) -> State:
    return State(config, seed, "", COVERED * (config.width * config.height))


def apply(state: State, action: Action) -> tuple[State, list[Event]]:
    config, (kind, x, y, _) = state.config, action
    shape = grid(config.width, config.height)
    if not shape.contains(x, y):
        raise illegal("off_board", _off_board(shape, x, y))
    cell = y * shape.width + x
    if kind == "flag":
        return _flag(state, shape, action, cell)
    if kind == "chord":
        return _open(state, shape, action, _chord_targets(state.cells, shape, cell))
    shown = state.cells[cell]
    if shown == FLAG:
        raise illegal(
            "cell_flagged",
            f"{_name(x, y)} is flagged. To open it, first flag it again, which removes the flag.",
        )
    return _open(state, shape, action, [cell] if shown == COVERED else [])


def resign(state: State) -> tuple[State, list[Event]]:
    shape = grid(state.config.width, state.config.height)
    cells, changed = _show_defeat(state.layout, state.cells)
    event = {"type": "mines_shown", "changed_cells": _changes(shape, cells, changed)}
    return State(state.config, state.seed, state.layout, cells, "forfeit"), [event]


def legal_actions(state: State) -> list[Action]:
    if state.ending:
        return []
    shape, cells = grid(state.config.width, state.config.height), state.cells
    covered, flags = find(cells, COVERED), find(cells, FLAG)
    flaggable = flags + covered if len(flags) < state.config.mines else flags
    chords = []
    for cell in sorted({near for flag in flags for near in shape.neighbours(flag)}):
        around = [cells[near] for near in shape.neighbours(cell)]
        if cells[cell] == str(around.count(FLAG)) and COVERED in around:
            chords.append(cell)
    return [
        *(Action("open", *shape.xy(cell)) for cell in covered),
        *(Action("flag", *shape.xy(cell)) for cell in flaggable),
        *(Action("chord", *shape.xy(cell)) for cell in chords),
    ]


def _open(
    state: State, shape: Grid, action: Action, targets: list[int]
) -> tuple[State, list[Event]]:
    if not targets:
        return state, []
    config, seed, layout, cells, _, _, _ = state
    layout = layout or shape.layout(deal_mines(config, seed, targets[0]))
    cells, changed = shape.spread(layout, cells, targets)
    opened = len(changed)
    ending: Ending | None
    if MINE in cells:
        ending = "mine"
        cells, shown = _show_defeat(layout, cells)
        changed += shown
    else:
        ending = _victory(config, layout, cells)
    event = _event("opened" if action.type == "open" else "chorded", action, shape, cells, changed)
    return State(config, seed, layout, cells, ending, action, opened), [event]


def _flag(state: State, shape: Grid, action: Action, cell: int) -> tuple[State, list[Event]]:
    config, shown = state.config, state.cells[cell]
    if shown not in (COVERED, FLAG):
        raise illegal(
            "cell_open",
            f"{_name(action.x, action.y)} is already open and shows {shown}. "
            f"Only a {COVERED} cell can be flagged.",
        )
    wanted = shown == COVERED if action.flagged is None else action.flagged
    if wanted == (shown == FLAG):
        return state, []
    if wanted and state.cells.count(FLAG) >= config.mines:
        raise illegal(
            "no_flags_left",
            f"All {config.mines} flags are down. Remove one first, by flagging its cell again.",
        )
    cells = state.cells[:cell] + (FLAG if wanted else COVERED) + state.cells[cell + 1 :]
    ending = _victory(config, state.layout, cells) if state.layout else None
    event = _event("flagged" if wanted else "unflagged", action, shape, cells, [cell])
    return State(config, state.seed, state.layout, cells, ending, action), [event]


def _chord_targets(cells: str, shape: Grid, cell: int) -> list[int]:
    name, shown = _name(*shape.xy(cell)), cells[cell]
    if shown not in _NUMBERS:
        raise illegal(
            "not_a_number", f"{name} shows {shown}. A chord needs an opened number from 1 to 8."
        )
    around = shape.neighbours(cell)
    flags = sum(cells[near] == FLAG for near in around)
    if flags != int(shown):
        raise illegal(
            "flag_count_mismatch",
            f"{name} shows {shown}, but the flags around it number {flags}. "
            "A chord needs the two to be equal.",
        )
    return [near for near in around if cells[near] == COVERED]


def _victory(config: Config, layout: str, cells: str) -> Ending | None:
    flags = cells.count(FLAG)
    if flags + cells.count(COVERED) == config.mines:
        return "cleared"
    if config.flag_win and flags == config.mines > 0 and find(cells, FLAG) == find(layout, MINE):
        return "flagged"
    return None


def _show_defeat(layout: str, cells: str) -> tuple[str, list[int]]:
    """The board with its mines and wrong flags marked, and the cells that this changes."""
    if not layout:
        return cells, []
    board = list(cells.replace(MINE, EXPLODED))
    missed = [cell for cell in find(layout, MINE) if cells[cell] == COVERED]
    wrong = [cell for cell in find(cells, FLAG) if layout[cell] != MINE]
    for cell in missed:
        board[cell] = MISSED
    for cell in wrong:
        board[cell] = WRONG_FLAG
    return "".join(board), missed + wrong


def _event(name: str, action: Action, shape: Grid, cells: str, changed: list[int]) -> Event:
    changes = _changes(shape, cells, changed)
    return {"type": name, "x": action.x, "y": action.y, "changed_cells": changes}


def _changes(shape: Grid, cells: str, changed: list[int]) -> list[dict[str, int | str]]:
    width = shape.width
    changed.sort()
    return [{"x": cell % width, "y": cell // width, "value": cells[cell]} for cell in changed]


def _name(x: int, y: int) -> str:
    return f"(x={x}, y={y})"


def _off_board(shape: Grid, x: int, y: int) -> str:
    message = (
        f"(x={quote(x)}, y={quote(y)}) is off the board. x is the column, 0 to {shape.width - 1}; "
        f"y is the row, 0 to {shape.height - 1}."
    )
    if shape.contains(y, x):
        message += f" If you swapped them, you meant {_name(y, x)}."
    return message


class Secrets(TypedDict):
    mines: Annotated[list[tuple[Integer, Integer]], Field(fail_fast=True)]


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
