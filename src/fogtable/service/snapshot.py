"""A hosted game at one version, and what each viewer may see of it."""

from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from fogtable.core.game import Event, Json, Outcome, Viewer
from fogtable.core.narration import tell
from fogtable.core.position import Position, visible_events
from fogtable.core.registry import find_rules, games
from fogtable.store.database import SECOND
from fogtable.store.matches import Saved, rules_name
from fogtable.store.table import LogEntry, Table


class Snapshot(NamedTuple):
    """Holds secrets. Only what its methods give may leave the service."""

    table: Table
    position: Position
    entry: LogEntry | None = None
    """What made this version, where it is at hand."""

    @classmethod
    def load(cls, saved: Saved) -> "Snapshot":
        table = saved.table
        game = find_rules(table.kind, table.rules_version)
        outcome = Outcome.from_json(table.outcome) if table.outcome else None
        config, state = game.read_config(table.config), game.load_state(saved.state)
        return cls(table, Position(game, config, saved.seed, state, table.last_action_id, outcome))

    def saved(self) -> Saved:
        game, _, seed, state, _, _ = self.position
        return Saved(self.table, seed, game.dump_state(state))

    def __repr__(self) -> str:
        return f"<Snapshot {self.table.version} of {self.table.public_id}>"

    def viewer(self, slug: str | None) -> Viewer:
        # Nobody sees a hand until play begins, or they could look and give up the seat.
        return self.table.seat_of(slug) if len(self.table.seats) == self.table.size else None

    def view(self, slug: str | None) -> Any:
        game, _, _, state, _, outcome = self.position
        # The rules of a halted game do not know that it is over, and would offer the seat moves.
        is_halted = outcome and not game.outcome(state)
        return game.view(state, None if is_halted else self.viewer(slug))

    def to_json(self, slug: str | None) -> Json:
        """The API's `game` object for a user, or for a spectator."""
        facts = summary(self.table)
        facts["your_seat"] = self.table.seat_of(slug)
        # The facts come first, and no field of a plug-in's view can replace one.
        return {**facts, **self.position.game.dump_view(self.view(slug)), **facts}

    def events(self, slug: str | None) -> list[Event]:
        """What happened at this version."""
        if self.entry is None:
            return []
        move = self.entry.move
        seen = visible_events(self.position.game, move["events"], self.viewer(slug)) if move else []
        return [*seen, *self.entry.events]

    def frame(self, slug: str | None) -> Json:
        """This version as a stream sends it."""
        move = self.entry.move if self.entry else None
        seat, comment = (move.get("seat"), move.get("comment")) if move else (None, None)
        # A comment can give a hand away, so opponents read it only in the finished game's record.
        may_read = self.table.size == 1 or self.table.outcome or seat == self.viewer(slug)
        events = self.events(slug)
        return {
            "version": self.table.version,
            "seat": seat,
            "events": events,
            "story": tell(self.position.game, events, self.table.seats, seat),
            "comment": comment if may_read else None,
            "game": self.to_json(slug),
        }


@cache
def known_rules() -> list[str]:
    """Games under other rules are left as they are, until those are installed again."""
    return [
        rules_name(game.kind, rules.rules_version)
        for game in games()
        for rules in (type(game), *game.earlier_rules)
    ]


def summary(table: Table) -> Json:
    """The fields that every kind of game has, which is all that lists show."""
    return {
        "public_id": table.public_id,
        "kind": table.kind,
        "status": table.status,
        "config": table.config,
        "rated": table.leaderboard is not None,
        "seeded": table.seeded,
        "version": table.version,
        "last_action_id": table.last_action_id,
        "updated_at": timestamp(table.updated_at),
        "deadline": timestamp(table.deadline) if table.deadline else None,
        "turn_seconds": table.turn_seconds,
        "seed_commitment": table.seed_commitment,
        "seats": table.seats,
        "free_seats": table.size - len(table.seats),
        "to_move": table.to_move,
        "outcome": table.outcome,
    }


def timestamp(time: int) -> str:
    seconds, microseconds = divmod(time, SECOND)
    return f"{_to_the_second(seconds)}.{microseconds // 1000:03}Z"


@lru_cache(maxsize=64)
def _to_the_second(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S")
