"""The nodes' heartbeat, and the gaps in it."""

from typing import NamedTuple

from fogtable.store.database import Database, Statement


class Outage(NamedTuple):
    began: int
    ended: int


class OutageStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def latest(self, limit: int) -> list[Outage]:
        """Oldest first."""
        sql = "SELECT began, ended FROM outages ORDER BY began DESC LIMIT $1"
        return sorted(Outage(*row) for row in await self._fetch(sql, limit))

    def beat(self, time: int, outage: int) -> list[Statement]:
        """Notes a heartbeat. If the last was at least `outage` ago, it notes that gap too."""
        gap = """INSERT INTO outages SELECT beat_at, CAST($1 AS BIGINT) FROM heartbeat
            WHERE beat_at <= $2 ON CONFLICT DO NOTHING"""
        beat = "UPDATE heartbeat SET beat_at = $1 WHERE beat_at IS NULL OR beat_at < $1"
        return [Statement(gap, (time, time - outage)), Statement(beat, (time,))]
