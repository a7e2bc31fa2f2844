"""What one game says about its players: a line of games.jsonl."""

from operator import add, not_
from typing import NamedTuple

import orjson
from pydantic import BaseModel, Field, NonNegativeFloat, NonNegativeInt

from fogtable.core.evaluation import Figures, Share


class Spent(NamedTuple):
    calls: int = 0
    """Requests to a model, failed ones too, or calls of a function or a bot."""
    cut_off: int = 0
    """Replies that met the limit on their length."""
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    """Both are parts of the input."""
    reported_cost: float = 0
    """Dollars, by a host's own account."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def plus(self, other: "Spent") -> "Spent":
        return tuple.__new__(Spent, map(add, self, other))  # It is made at every move.


class Result(Figures):
    """One seat's game. Where the game has payoffs, `payoff` stands among its measures.

    A luck-free game is won, graded and ended as if its first bad luck had not been spared. Only
    `luck_free`, `stopped_by` and what was spent in moves and tokens, cover what came after.
    A line from an earlier release lacks some counts. They are None then, which is not zero.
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
    cache_read_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None
    reported_cost: NonNegativeFloat = Field(0, exclude_if=not_)
    played_by: str | None = Field(None, exclude_if=not_)
    """A host's version and models. Only a host's lines have these two."""
    baseline_won: bool | None = None
    baseline_luck_free: Share | None = None
    last_illegal_reply: str | None = None
    last_illegal_error: str | None = None

    @property
    def spent(self) -> Spent:
        return Spent(*(getattr(self, name) or 0 for name in Spent._fields))

    @property
    def abandoned(self) -> bool:
        """Whether the graded game met a limit, and so was spared the moves that were left."""
        return self.ending == self.stopped_by

    @property
    def has_payoffs(self) -> bool:
        return not {"payoff", "baseline_payoff"}.isdisjoint(self.model_extra or ())

    def figure(self, name: str) -> float | None:
        return getattr(self, name, None)


class Scoresheet(BaseModel):
    """One game's results."""

    index: NonNegativeInt
    entrants: list[Result | None]
    """In the run's order, whatever their seats. None sat this game out."""

    @property
    def seated(self) -> list[tuple[int, Result]]:
        """Each result, with its entrant's number from 0."""
        return [(entrant, result) for entrant, result in enumerate(self.entrants) if result]

    @property
    def is_paid(self) -> bool:
        """Whether a model played, so that losing the game would cost money."""
        return any(result.spent.tokens for _, result in self.seated)

    def to_line(self) -> bytes:
        """The result of a run's only entrant is the whole line."""
        line = self.model_dump()
        if len(self.entrants) == 1:
            line = dict.fromkeys(("index", "seat", "won")) | line["entrants"][0]
        return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


class Finished(NamedTuple):
    sheet: Scoresheet
    record: bytes
