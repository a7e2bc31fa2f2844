"""The entries of a hosted game's log: one for each version."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Required

import orjson
from typing_extensions import TypedDict

from fogtable.core.game import Event, Json

_LONG_ENTRY = 16_384


class LoggedMove(TypedDict, total=False):
    """A move as a record holds it, secrets included."""

    type: Required[Literal["action", "forfeit", "halt"]]
    seat: int
    action: Json
    events: list[Event]
    comment: str
    cause: str


class LogEntry(NamedTuple):
    """What made one version of a game from the one before."""

    facts: Json
    """The fields of `Table` that changed. The first entry has them all."""
    move: LoggedMove | None = None
    events: Sequence[Event] = ()
    """The table's own, such as a seat being taken."""

    @classmethod
    def decode(cls, text: str) -> "LogEntry":
        return cls(**orjson.loads(text))

    def encode(self) -> str:
        stored: Json = {"facts": self.facts}
        if self.move:
            stored["move"] = self.move
        if self.events:
            stored["events"] = self.events
        text = orjson.dumps(stored).decode()
        if len(text) > _LONG_ENTRY and self.move:
            # One click can have megabytes of events. Replaying the move gives them again.
            stored["move"] = {name: value for name, value in self.move.items() if name != "events"}
            return orjson.dumps(stored).decode()
        return text

    @property
    def is_abridged(self) -> bool:
        """Whether the move's events were left out, and only a replay can give them."""
        return self.move is not None and "events" not in self.move

    @property
    def version(self) -> int:
        return int(self.facts["version"])

    @property
    def time(self) -> int:
        return int(self.facts["updated_at"])

    @property
    def ends_game(self) -> bool:
        return bool(self.facts.get("outcome"))
