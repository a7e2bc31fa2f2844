"""What passes between the referee and a player. All of it can go to another process."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fogtable.core.game import Json
from fogtable.core.position import MAX_COMMENT
from fogtable.evals.runs.result import Spent

MAX_BATCH = 200


class Refusal(NamedTuple):
    action: Json | None
    """None if the reply held no move."""
    text: str
    error: str

    def shown(self) -> str:
        """The move, or failing that the words, in short."""
        return excerpt(self.text if self.action is None else json.dumps(self.action, default=repr))


class Turn(NamedTuple):
    """All that a player is given."""

    number: int
    """How many replies it has given in this game."""
    after: int
    """How many actions have been played, by anyone."""
    view: Any
    refused: Sequence[Refusal]
    """Since its last legal move."""
    tokens_left: int


class Reply(NamedTuple):
    actions: Sequence[Json]
    """Empty if the reply held no move, and then `problem` says so."""
    problem: str = ""
    text: str = ""
    spent: Spent = Spent(calls=1)


Player = Callable[[Turn], Reply]


def excerpt(text: str) -> str:
    """The end of a reply, where its conclusion is, fit to store as a comment."""
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    return text if len(text) <= MAX_COMMENT else "…" + text[1 - MAX_COMMENT :]
