"""Reading the boards and seatings that callers hand to the library."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.validation import AS_INTEGER, AS_NAME, Boolean, read
from fogtable.games.spy_alley.formats.consistency import check_board, check_distinct
from fogtable.games.spy_alley.formats.schema import StateName
from fogtable.games.spy_alley.formats.wire import load_board
from fogtable.games.spy_alley.rules.actions import CardName, ItemName, NationalityName
from fogtable.games.spy_alley.rules.board import (
    FREE_GIFTS,
    ITEMS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    MOVE_CARDS,
    SPACES,
)
from fogtable.games.spy_alley.rules.game_board import GameBoard, Victory

MAX_AMOUNT = 10**9

OneToSix = Annotated[int, Field(ge=1, le=6), AS_INTEGER]
PlayerId = Annotated[int, Field(ge=-(2**63), lt=2**63), AS_INTEGER]
Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT), AS_INTEGER]
SpaceId = Annotated[int, Field(ge=0, le=len(SPACES) - 1), AS_INTEGER]
MoveCards = Annotated[list[OneToSix], Field(max_length=len(MOVE_CARDS))]
Items = Annotated[list[ItemName], Field(max_length=len(ITEMS))]
Cards = Annotated[list[CardName], Field(max_length=len(FREE_GIFTS))]
_TABLE = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)


class _Assignment(TypedDict):
    id: PlayerId
    seat: NotRequired[OneToSix | None]


class _Seating(TypedDict):
    seat_assignments: Annotated[list[_Assignment], _TABLE]


class _Location(TypedDict):
    id: SpaceId


_Player = TypedDict(
    "_Player",
    {
        "id": PlayerId,
        "seat": OneToSix,
        "location": _Location,
        "spy_identity": NationalityName,
        "money": Amount,
        "move_cards": MoveCards,
        "equipment": Items,
        "wild_cards": Amount,
        "active?": Boolean,
    },
)


def _with_underscore(player: object) -> object:
    if isinstance(player, dict) and "move cards" in player:
        return {"move_cards": player["move cards"], **player}
    return player


class _State(TypedDict):
    name: Annotated[StateName, AS_NAME]
    seat: OneToSix


class _Parent(TypedDict):
    name: Annotated[Literal["start_of_turn", "spy_eliminator"], AS_NAME]
    seat: OneToSix


class _Fork(TypedDict):
    options: Annotated[list[SpaceId], Field(max_length=2)]


class _Offer(TypedDict):
    options: Items
    limit: OneToSix


class _Target(TypedDict):
    seat: OneToSix
    equipment: Cards


class _Confiscation(TypedDict):
    targets: Annotated[list[_Target], Field(max_length=MAX_PLAYERS)]


class _Eliminator(TypedDict):
    targetable_seats: Annotated[list[OneToSix], Field(max_length=MAX_PLAYERS)]


class _Choice(TypedDict):
    options: Annotated[list[NationalityName], Field(min_length=2, max_length=2)]
    parent: _Parent


class _Reason(TypedDict):
    name: Annotated[Victory, AS_NAME]


class _Ending(TypedDict):
    reason: _Reason


class _Board(TypedDict):
    players: Annotated[list[Annotated[_Player, BeforeValidator(_with_underscore)]], _TABLE]
    move_card_pile: MoveCards
    free_gift_pile: Cards
    game_state: _State


_SEATING = TypeAdapter(_Seating)
_BOARD = TypeAdapter(_Board)
# Read in a second step, since a union would put its tags into the paths that errors name.
_STATE_FIELDS: dict[str, TypeAdapter[Any]] = {
    "move_option": TypeAdapter(_Fork),
    "buy_equipment": TypeAdapter(_Offer),
    "confiscate_materials": TypeAdapter(_Confiscation),
    "spy_eliminator": TypeAdapter(_Eliminator),
    "choose_new_spy_identity": TypeAdapter(_Choice),
    "game_over": TypeAdapter(_Ending),
}


def read_seating(data: object, chance: Chance) -> dict[int, int]:
    """Each player's id by seat. Those who asked for no seat draw one of the free ones."""
    if not isinstance(data, dict):
        raise malformed('A new game needs a dict: {"seat_assignments": [{"id": 1}, {"id": 2}]}.')
    asked = read(_SEATING, data)["seat_assignments"]
    taken = [seat for each in asked if (seat := each.get("seat"))]
    check_distinct([each["id"] for each in asked], "seat_assignments", "id")
    check_distinct(taken, "seat_assignments", "seat")
    free = chance.deal(seat for seat in range(1, MAX_PLAYERS + 1) if seat not in taken)
    return {each.get("seat") or next(free): each["id"] for each in asked}


def read_board(data: Any) -> GameBoard:
    sent = read(_BOARD, data, "game_board")
    state = _read_state(sent["game_state"], data["game_state"], "game_board.game_state")
    for number, player in enumerate(sent["players"]):
        check_distinct(player["equipment"], f"game_board.players.{number}.equipment", "item")
    board = load_board({**sent, "game_state": state})
    check_board(board)
    return board


def _read_state(head: Any, data: Any, path: str) -> dict[str, Any]:
    state = dict(head)
    if fields := _STATE_FIELDS.get(head["name"]):
        state |= read(fields, data, path)
    if "parent" in state:
        state["parent"] = _read_state(state["parent"], data["parent"], f"{path}.parent")
    return state
