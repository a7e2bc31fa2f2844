"""A finished game's record, and its review, from the log. Workers run these."""

from collections.abc import Sequence

import orjson

from fogtable.core.game import Json
from fogtable.core.match import write_record
from fogtable.core.record import verify
from fogtable.service.live.history import first_snapshot, replay
from fogtable.service.tables.snapshot import Snapshot, timestamp
from fogtable.store.log import LogEntry


def encode_record(last: Snapshot, log: Sequence[str]) -> bytes:
    return orjson.dumps(_record(last, log))


def encode_review(last: Snapshot, log: Sequence[str]) -> bytes:
    return orjson.dumps(verify(_record(last, log)).review())


def _record(last: Snapshot, log: Sequence[str]) -> Json:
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
