"""The three moves."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, get_args

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.game import Json
from fogtable.core.validation import AS_INTEGER, AS_NAME, Boolean, read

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
