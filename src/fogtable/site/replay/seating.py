"""What a record may say beyond the game itself. `verify` does not look at it, so this does."""

from typing import Annotated, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import read

MAX_NAME = 500


class Player(TypedDict):
    seat: int
    name: Annotated[str, Field(max_length=MAX_NAME)]
    slug: Annotated[str, Field(default="", max_length=MAX_NAME)]
    bot: Annotated[bool, Field(default=False)]


class _Timed(TypedDict, total=False):
    at: Annotated[str, Field(max_length=64)]


class Hosting(TypedDict):
    moves: list[_Timed]
    seats: NotRequired[list[Player]]
    rated: NotRequired[bool]
    seeded: NotRequired[bool]


def read_hosting(record: Json) -> Hosting:
    return read(TypeAdapter(Hosting), record, "record")


def seat_players(hosting: Hosting, size: int) -> list[Player]:
    """A player for every seat. One whom the record does not name goes by the seat's number."""
    players = hosting.get("seats", [])
    named = {player["seat"]: player for player in players}
    seats = range(1, size + 1)
    if len(named) < len(players) or not named.keys() <= set(seats):
        raise malformed(f"record.seats may name each seat from 1 to {size} once.")
    return [named.get(seat) or _unnamed(seat, size) for seat in seats]


def _unnamed(seat: int, size: int) -> Player:
    name = f"Player {seat}" if size > 1 else "The player"
    return Player(seat=seat, name=name, slug="", bot=False)
