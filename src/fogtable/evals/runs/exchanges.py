"""What is kept of each attempt to get a model's reply: enough to play it again without paying
twice, and all that was said.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.game import AnyGame, Json
from fogtable.evals.referee.dialogue import Turn
from fogtable.evals.results import Spent
from fogtable.evals.runs.jsonl import read_lines


class StoredReply(NamedTuple):
    """A line of replies/N.jsonl, stored as a list. 0.1.0 wrote the first five fields."""

    actions: list[Json] | Json | None
    problem: str
    text: str
    input_tokens: int
    output_tokens: int
    calls: int = 1
    cut_off: int = 0
    failed: bool = False
    seat: int | None = None
    message: Json | None = None
    """The whole reply, in Inspect's form, if later prompts repeat it."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reported_cost: float = 0

    @property
    def spent(self) -> Spent:
        return Spent(*(getattr(self, name) for name in Spent._fields))


_REPLY = TypeAdapter(tuple[str, StoredReply])


def turn_name(game: AnyGame, turn: Turn) -> str:
    """Names the position too, so that a reply is never replayed on a board it did not see."""
    view = json.dumps(game.dump_view(turn.view), sort_keys=True)
    return f"{turn.number}/{crc32(view.encode()):08x}"


def read_replies(path: Path) -> Iterator[tuple[str, StoredReply]]:
    """Each attempt, with the name of its turn."""
    return (entry for _, entry in read_lines(path, _REPLY))


class Message(TypedDict):
    role: str
    content: str


class ToolCall(TypedDict):
    name: str
    arguments: Any
    """As text if they could not be read."""


class Exchange(TypedDict):
    """A line of transcripts/N.jsonl."""

    seat: int
    turn: int
    """How many replies the seat had given."""
    after: int
    """How many of the record's actions had been played."""
    messages: list[Message]
    reasoning: str
    reply: str
    tool_calls: list[ToolCall]
    stop_reason: str | None
    failure: str | None
    """Why the provider's answer could not be used."""
    input_tokens: int
    output_tokens: int


_EXCHANGE = TypeAdapter(Exchange)


def read_transcript(path: Path) -> Iterator[Exchange]:
    return (exchange for _, exchange in read_lines(path, _EXCHANGE))
