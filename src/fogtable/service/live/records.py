"""A finished game's record, from its log."""

from collections.abc import Sequence

from fogtable.core.game import Json
from fogtable.core.match import write_record
from fogtable.service.live.history import first_snapshot, replay
from fogtable.service.tables.snapshot import Snapshot, timestamp
from fogtable.store.log import LogEntry


def hosted_record(last: Snapshot, log: Sequence[str]) -> Json:
    table, entries = last.table, [LogEntry.decode(entry) for entry in log]
    if any(entry.is_abridged for entry in entries):
        replay(first_snapshot(last, entries[0]), entries[1:])  # fills in their events
    moves = [{**entry.move, "at": timestamp(entry.time)} for entry in entries if entry.move]
    return {
        **write_record(last.position, moves),
        "rules_version": table.rules_version,
        "public_id": table.public_id,
        "seats": table.seats,
        "rated": table.leaderboard is not None,
        "seeded": table.seeded,
    }
