"""The shapes of requests and answers, for the OpenAPI file."""

from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from fogtable.core.errors import Code
from fogtable.core.game import Json
from fogtable.core.position import MAX_COMMENT
from fogtable.service.accounts import MAX_NAME, PublicUser
from fogtable.service.commands import BatchRequest
from fogtable.service.ratings import Entry
from fogtable.store.table import Seat, Status

_OPEN = ConfigDict(extra="allow")


class Outcome(TypedDict):
    winner: int | None
    reason: str
    ranks: list[int]
    payoffs: NotRequired[Annotated[list[float], Field(description="In a game that has them.")]]


class GameSummary(TypedDict):
    """What every kind of game has. `seeded` means that its creator can know every secret."""

    public_id: str
    kind: str
    status: Status
    config: Json
    rated: bool
    seeded: bool
    version: int
    last_action_id: int
    updated_at: datetime
    deadline: datetime | None
    turn_seconds: float
    seed_commitment: str
    seats: list[Seat]
    free_seats: int
    to_move: int | None
    outcome: Outcome | None


class Game(TypedDict):
    """A game as the caller sees it: a summary, and the fields of its kind."""

    your_seat: int | None


@with_config(_OPEN)
class Event(TypedDict):
    type: str


class GameAnswer(TypedDict):
    game: Game


class NewGame(GameAnswer):
    public_id: str
    game_url: str


class ActionAnswer(GameAnswer):
    events: list[Event]


class Played(TypedDict):
    status: Literal["played"]
    version: int
    events: list[Event]


class Refused(TypedDict):
    status: Literal["refused"]
    error: Code
    message: str
    reason: NotRequired[str]


class NotPlayed(TypedDict):
    """`skipped` follows a refusal, the end of the turn or the end of the game."""

    status: Literal["no_effect", "skipped"]


class BatchAnswer(GameAnswer):
    """The game afterwards, and one result for each action."""

    results: list[Played | Refused | NotPlayed]


class ChangedCell(TypedDict):
    x: int
    y: int
    value: str


class CellAnswer(GameAnswer):
    changed_cells: list[ChangedCell]


class GameList(TypedDict):
    games: list[GameSummary]
    next_cursor: str | None


class Envelope(TypedDict):
    """What any action may carry. Spy Alley requires `last_action_id`."""

    last_action_id: NotRequired[int | None]
    comment: NotRequired[Annotated[str, Field(max_length=MAX_COMMENT)] | None]


class Cell(Envelope):
    x: Annotated[int, Field(description="The column, from 0 at the left.", examples=[3])]
    y: Annotated[int, Field(description="The row, from 0 at the top.", examples=[4])]


class FlagCell(Cell):
    flagged: NotRequired[Annotated[bool | None, Field(description="Sets instead of toggling.")]]


class SignUpForm(TypedDict):
    name: Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
    form_token: str
    website: NotRequired[Annotated[str, Field(description="Leave it empty.")]]


class FormToken(TypedDict):
    form_token: str


class UserList(TypedDict):
    users: list[PublicUser]
    next_cursor: str | None


class Profile(PublicUser):
    disabled: bool
    standings: dict[str, Entry]


class Leaderboard(TypedDict):
    entries: list[Entry]
    next_cursor: str | None


@with_config(_OPEN)
class ReviewedMove(TypedDict):
    verdict: str


class Review(TypedDict):
    moves: list[ReviewedMove]
    summary: Json


@with_config(_OPEN)
class Odds(TypedDict):
    """Minesweeper adds `exact`, and `probabilities` row by row."""

    version: int


class GameRules(TypedDict):
    kind: str
    title: str
    rules: str
    bots: list[str]


class Rules(TypedDict):
    games: list[GameRules]


class Health(TypedDict):
    status: Literal["ok"]


class Error(TypedDict):
    error: Code
    message: str
    reason: NotRequired[Annotated[str, Field(description="With `invalid_move`.")]]
    game: NotRequired[Annotated[Game, Field(description="With `stale_action`.")]]
    retry_after: NotRequired[int]


REQUESTS: list[Any] = [Cell, FlagCell, Envelope, SignUpForm, GameSummary, BatchRequest]
"""Named here because no route's signature leads FastAPI to them."""
