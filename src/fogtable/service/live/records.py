"""A finished game's record, and its review, from the log. Workers run these."""

from collections.abc import Sequence

import orjson

from fogtable.core.game import Json
from fogtable.core.match import write_record
from fogtable.core.record import verify
from fogtable.service.live.history import first_snapshot, replay
from fogtable.service.tables.snapshot import Snapshot, timestamp


def encode_record(last: Snapshot, log: Sequence[str]) -> bytes:
    return orjson.dumps(_record(last, log))


def encode_review(last: Snapshot, log: Sequence[str]) -> bytes:
    return orjson.dumps(verify(_record(last, log)).review())


def _record(last: Snapshot, log: Sequence[str]) -> Json:
    table, entries = last.table, [orjson.loads(entry) for entry in log]
    if any("events" not in entry["move"] for entry in entries if "move" in entry):
        snapshot = first_snapshot(last, entries[0])
        entries = [(snapshot := replay(snapshot, [entry])).entry for entry in entries[1:]]
    moves = [
        {**entry["move"], "at": timestamp(entry["facts"]["updated_at"])}
        for entry in entries
        if "move" in entry
    ]
    return {
        **write_record(last.position, moves),
        "rules_version": table.rules_version,
        "public_id": table.public_id,
        "seats": table.seats,
        "rated": table.leaderboard is not None,
        "seeded": table.seeded,
    }
