"""The public facts of a hosted game, and the log entry of each version, as they are stored."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Required

import orjson
from typing_extensions import TypedDict

from fogtable.core.game import Event, Json

Status = Literal["waiting", "playing", "won", "lost", "ended"]


class Seat(TypedDict):
    seat: int
    slug: str
    name: str
    bot: bool


class Table(NamedTuple):
    """Every field is plain JSON and safe to show. A later field needs a default."""

    public_id: str
    kind: str
    rules_version: int
    config: Json
    size: int
    """How many seats there are, taken or not."""
    seats: list[Seat]
    """Those taken, in order."""
    seed_commitment: str
    seeded: bool
    leaderboard: str | None
    """Where the result counts, if the game is rated."""
    turn_seconds: float
    demo_slot: int | None
    created_at: int
    updated_at: int
    leavers: list[str]
    """Who has called `end`, so that their repeats change nothing."""
    status: Status = "waiting"
    version: int = 0
    last_action_id: int = 0
    to_move: int | None = None
    deadline: int | None = None
    due_at: int | None = None
    """When the house must next step in: to move for a bot, or at the deadline."""
    outcome: Json | None = None
    finished_at: int | None = None
    extended_for: int = 0
    """The end of the last outage for which the deadline was put off."""

    def seat_of(self, slug: str | None) -> int | None:
        for seat in self.seats:
            if seat["slug"] == slug:
                return seat["seat"]
        return None

    @property
    def host(self) -> str:
        """Whose table it is: the first user in a seat, or else the demo's."""
        return next((seat["slug"] for seat in self.seats if not seat["bot"]), "demo")

    @property
    def winner(self) -> str | None:
        """The slug of whoever won."""
        seat = self.outcome and self.outcome["winner"]
        return self.seats[seat - 1]["slug"] if seat else None

    @property
    def is_bots_only(self) -> bool:
        return bool(self.seats) and all(seat["bot"] for seat in self.seats)

    @property
    def is_at_stake(self) -> bool:
        """Whether the game is rated and not yet over."""
        return self.leaderboard is not None and self.outcome is None

    @property
    def bot_to_move(self) -> str | None:
        mover = self.seats[self.to_move - 1] if self.to_move else None
        return mover["name"] if mover and mover["bot"] else None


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
