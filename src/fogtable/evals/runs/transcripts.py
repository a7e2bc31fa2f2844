"""All that was said to a model and by it: a line of transcripts/N.jsonl for each attempt."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from fogtable.evals.runs.jsonl import read_lines


class Message(TypedDict):
    role: str
    content: str


class ToolCall(TypedDict):
    name: str
    arguments: Any
    """As text if they could not be read."""


class Exchange(TypedDict):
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


_LINE = TypeAdapter(Exchange)


def read_transcript(path: Path) -> Iterator[Exchange]:
    return (exchange for _, exchange in read_lines(path, _LINE))
