"""What each tool takes. The descriptions are written for a model."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

import orjson
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.position import MAX_COMMENT
from fogtable.core.registry import find_game
from fogtable.core.validation import AS_INTEGER, AS_NAME, Boolean, Integer
from fogtable.server.calls import MAX_WAIT, MINESWEEPER
from fogtable.service.commands import MAX_BATCH
from fogtable.service.lifecycle import MAX_BOTS, TableRequest
from fogtable.service.lists import MAX_PAGE_SIZE, PAGE_SIZE

USUAL_WAIT = 45


def _unquoted(value: Any) -> Any:
    """Models often send an object or a list as a string of JSON."""
    if isinstance(value, str):
        try:
            return orjson.loads(value)
        except ValueError:
            return value
    return value


def _seconds(value: Any) -> Any:
    """A model that reads `wait` as a switch means the usual time, not one second."""
    return USUAL_WAIT if value is True else value


_UNQUOTED = BeforeValidator(_unquoted)

ColumnNumber = Annotated[
    Integer, Field(description="The COLUMN, from 0 at the left: the number above the cell.")
]
RowNumber = Annotated[
    Integer, Field(description="The ROW, from 0 at the top: the y= at the start of its line.")
]
Seconds = Annotated[float, Field(ge=0), BeforeValidator(_seconds)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Json) -> Json:
        """Some hosts and models send null or "" for every argument that they have no use for."""
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {
            name: value
            for name, value in data.items()
            if value is not None and not (value == "" and name in optional)
        }

    def in_text_mode(self) -> Self:
        """With any default that a model is better served by, and that no schema can state."""
        return self


class Start(Arguments):
    user_slug: str = Field(default="", description="Your own slug. You can leave it out.")
    preset: Annotated[Literal["beginner", "intermediate", "expert"], AS_NAME] = Field(
        default="beginner",
        description="9x9 with 10 mines, 16x16 with 40, or 30 wide by 16 high with 99.",
    )
    rated: Boolean = Field(
        default=False, description="Count it on the leaderboard. Quitting is a loss."
    )
    first_click: Annotated[Literal["safe", "opening"], AS_NAME] | None = Field(
        default=None,
        description="The first cell that you open is no mine (safe), or shows 0 (opening).",
    )
    no_guess: Boolean = Field(
        default=False, description="Deal a board that logic alone can clear. Not for rated games."
    )


class OneGame(Arguments):
    public_id: str = Field(description="The game's id, which starts with g_.")


class OneMove(OneGame):
    comment: str = Field(
        default="",
        max_length=MAX_COMMENT,
        description="Why you chose this move. Spectators read it.",
    )
    last_action_id: Integer | None = Field(
        default=None,
        description="Refuse the move if the game has gone on since you saw this value.",
    )


class OneCell(OneMove):
    x: ColumnNumber
    y: RowNumber


class Coordinates(BaseModel):
    model_config = ConfigDict(extra="forbid")

    x: ColumnNumber
    y: RowNumber


class Cells(OneMove):
    cells: Annotated[list[Coordinates], _UNQUOTED] = Field(
        description=f'Up to {MAX_BATCH} cells, such as [{{"x": 3, "y": 4}}, {{"x": 5, "y": 0}}].'
    )
    flags: Annotated[list[Coordinates], _UNQUOTED] = Field(
        default=[], description="Mines to flag first, in the same form. No flag is taken off."
    )

    @model_validator(mode="after")
    def _fit_a_batch(self) -> Self:
        if not 1 <= (total := len(self.cells) + len(self.flags)) <= MAX_BATCH:
            raise malformed(f"cells and flags must list from 1 to {MAX_BATCH} cells, not {total}.")
        return self


class Flag(OneCell):
    flagged: Boolean | None = Field(
        default=None, description="Set or clear the flag instead of toggling."
    )


class Act(OneMove):
    action: Annotated[Json, _UNQUOTED] = Field(
        description='One of the actions that the game lists, such as {"player_action": "roll_die", '
        '"last_action_id": 0} or {"type": "open", "x": 3, "y": 4}.'
    )
    wait: Seconds = Field(
        default=0, description=f"The most seconds to wait for your next turn, up to {MAX_WAIT}."
    )


class Wait(OneGame):
    wait: Seconds = Field(
        default=USUAL_WAIT, description=f"The most seconds to wait, up to {MAX_WAIT}."
    )


class Watch(OneGame):
    part: Literal["page", "heading", "frames", "frame", "odds", "review", "secrets"] = "heading"
    version: Annotated[int, Field(ge=0, lt=10**9), AS_INTEGER] = 0


class Paging(Arguments):
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE_SIZE), AS_INTEGER] = PAGE_SIZE
    cursor: str = Field(default="", description="The next_cursor of the page before.")


class UserGames(Paging):
    user_slug: str = Field(default="", description="Whose games. Leave it out for your own.")


class UserStats(Arguments):
    user_slug: str = Field(default="", description="Whose results. Leave it out for your own.")


class AllGames(Paging):
    status: Annotated[str, AS_NAME] = Field(
        default="", description="waiting, playing, finished, won, lost or ended."
    )
    kind: str = Field(default="", description="Such as minesweeper or spy_alley.")


class OneKind(Arguments):
    kind: str = Field(
        default="", description="Such as minesweeper or spy_alley. Leave it out for all."
    )


class Create(TableRequest, Arguments):
    bots: Annotated[list[Annotated[str, AS_NAME]], Field(max_length=MAX_BOTS), _UNQUOTED] = Field(
        default=[], description="The house bots to seat. game_rules names them."
    )
    config: Annotated[Json | None, _UNQUOTED] = Field(
        default=None,
        description='For spy_alley: {"players": 2 to 6}. For minesweeper: {"preset"}, or {"width", '
        '"height", "mines"}, with optional "first_click" and "no_guess" as in user_start.',
    )

    @field_validator("turn_seconds", mode="before")
    @classmethod
    def _zero_is_blank(cls, seconds: Any) -> Any:
        return None if seconds in (0, "0") else seconds

    def in_text_mode(self) -> Self:
        config = {"first_click": "opening", **(self.config or {})}
        with suppress(Rejected):  # a dense board has no room for an opening
            if (game := find_game(self.kind)).kind == MINESWEEPER:
                game.read_config(config)
                return self.model_copy(update={"config": config})
        return self
