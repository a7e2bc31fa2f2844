"""Reading a record back: replaying it, and checking that it tells the truth."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

from fogtable.core.chance import commitment
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import RECORD_FORMAT, RECORD_VERSION, Match, new_match
from fogtable.core.registry import as_of, find_game
from fogtable.core.validation import read

Events = Annotated[list[Json], Field(fail_fast=True)]


class ActionMove(TypedDict):
    type: Literal["action"]
    seat: int
    action: Json
    events: Events
    comment: NotRequired[str]


class ForfeitMove(TypedDict):
    type: Literal["forfeit"]
    seat: int
    cause: str
    events: Events


class HaltMove(TypedDict):
    type: Literal["halt"]
    cause: str
    events: Events


class RedealMove(TypedDict):
    type: Literal["redeal"]
    secrets: Json
    events: Events


StoredMove = Annotated[
    ActionMove | ForfeitMove | HaltMove | RedealMove, Field(discriminator="type")
]


@with_config(ConfigDict(extra="allow"))
class Record(TypedDict):
    """A whole game. A server adds `public_id`, `seats`, `rated` and `seeded`."""

    format: Literal["fogtable.record"]
    version: Literal[1]
    kind: str
    rules_version: int
    config: Annotated[Json, Field(max_length=1000)]
    seed: str
    seed_commitment: str
    moves: list[StoredMove]
    outcome: Json | None


def is_record(data: object) -> bool:
    return isinstance(data, dict) and data.get("format") == RECORD_FORMAT


def verify(data: Any) -> Match:
    """Checks a finished game's seed against its commitment and replays it.

    Gives the match if every event and the outcome agree, and raises `Rejected` otherwise.
    """
    match = replay(data)
    if not match.outcome:
        raise Rejected("not_finished", "The record stops before the game is over.")
    return match


def replay(data: Any, game: AnyGame | None = None) -> Match:
    """As `verify`, for a match that need not be over, of a `game` that need not be installed."""
    record = _read_record(data)
    rules = as_of(game or find_game(record["kind"]), record["rules_version"])
    match = new_match(rules, record["config"], record["seed"])
    if commitment(record["seed"]) != record["seed_commitment"]:
        raise malformed("The seed does not match seed_commitment.")
    moves: TypeAdapter[StoredMove] = TypeAdapter(StoredMove)
    # One at a time, so that a long record is never copied, and its first fault ends the work.
    for number, written in enumerate(data["moves"], 1):
        stored = read(moves, written, f"record.moves.{number - 1}")
        if stored["type"] == "redeal" and "public_id" in record:
            raise malformed(f"Move {number} deals again, which never happens in a hosted game.")
        try:
            match.position, move = match.position.redo(stored)
        except Rejected as error:
            raise malformed(f"Move {number} cannot be played: {error}") from None
        if move is None or list(move.events) != stored["events"]:
            raise malformed(f"Move {number} does not give the events that the record holds.")
        match.moves.append(move)
    if (match.outcome.to_json() if match.outcome else None) != record["outcome"]:
        raise malformed("The moves do not lead to the outcome that the record holds.")
    return match


def _read_record(data: Any) -> Record:
    """All but the moves."""
    if not is_record(data):
        raise malformed(f'This is not a game record: it lacks "format": "{RECORD_FORMAT}".')
    if type(data.get("version")) is int and data["version"] > RECORD_VERSION:
        raise malformed(
            f"This Fogtable reads records of version {RECORD_VERSION} only. "
            "Upgrade it to read newer ones."
        )
    has_moves = isinstance(data.get("moves"), list | tuple | Iterator)
    return read(TypeAdapter(Record), {**data, "moves": []} if has_moves else data, "record")
