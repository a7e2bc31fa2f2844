"""What a model has answered so far in an unfinished game, so that nothing is paid for twice."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from fogtable.core.game import Json
from fogtable.evals.runs.jsonl import read_lines
from fogtable.evals.runs.result import Spent


class StoredReply(NamedTuple):
    """One attempt, stored as a list. 0.1.0 wrote the first five fields."""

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

    @property
    def spent(self) -> Spent:
        return Spent(self.calls, self.cut_off, self.input_tokens, self.output_tokens)


_LINE = TypeAdapter(tuple[str, StoredReply])


def read_replies(path: Path) -> Iterator[tuple[str, StoredReply]]:
    """Each attempt, with the name of its turn."""
    return (entry for _, entry in read_lines(path, _LINE))
