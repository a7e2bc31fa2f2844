"""What one game says about its player: a line of games.jsonl."""

from typing import NamedTuple

import orjson
from pydantic import NonNegativeInt

from fogtable.core.evaluation import Figures, Share


class Result(Figures):
    """A luck-free game is won, graded and ended as if the first mine it met had gone off.

    Only `luck_free`, `stopped_by` and what was spent in moves and tokens, cover what came after.
    A line that 0.1.0 wrote lacks some counts. They are None then, which is not zero.
    """

    index: NonNegativeInt
    seat: int
    won: bool
    stopped_by: str | None = None
    """The limit that made the referee give the game up."""
    luck_free: Share | None = None
    moves: NonNegativeInt
    illegal_moves: NonNegativeInt
    calls: NonNegativeInt | None = None
    cut_off: NonNegativeInt | None = None
    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    baseline_won: bool | None = None
    baseline_luck_free: Share | None = None
    last_illegal_reply: str | None = None
    last_illegal_error: str | None = None

    @property
    def is_paid(self) -> bool:
        return self.input_tokens + self.output_tokens > 0

    @property
    def abandoned(self) -> bool:
        """Whether the graded game met a limit, and so was spared the moves that were left."""
        return self.ending == self.stopped_by

    def to_line(self) -> bytes:
        first = {"index": self.index, "seat": self.seat, "won": self.won}
        return orjson.dumps(first | self.model_dump(), option=orjson.OPT_APPEND_NEWLINE)


class Finished(NamedTuple):
    result: Result
    record: bytes


class Spent(NamedTuple):
    calls: int = 0
    """Requests to a model, failed ones too, or calls of a function or a bot."""
    cut_off: int = 0
    """Replies that met the limit on their length."""
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def plus(self, other: "Spent") -> "Spent":
        return Spent(*map(int.__add__, self, other))
