"""Knowing when no game could be played: no node was running, or the database was away."""

from fogtable.store import Store
from fogtable.store.database import SECOND, now, unavailable
from fogtable.store.outages import Outage

BEAT_SECONDS = 2
OUTAGE_SECONDS = 10

_KEPT_OUTAGES = 100


class Heartbeat:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._last_beat = 0
        self._outages: list[Outage] = []

    async def beat(self) -> bool:
        """True if this beat ends an outage."""
        # A full disk may have room for a beat and none for a move. The time is read after any
        # wait for the database, since that wait is part of the outage.
        await self._store.database.check()
        time = now()
        await self._store.write(*self._store.outages.beat(time, OUTAGE_SECONDS * SECOND))
        self._outages = await self._store.outages.latest(_KEPT_OUTAGES)
        self._last_beat = time
        return any(outage.ended == time for outage in self._outages)

    def outages(self) -> list[Outage]:
        """Refuses after a missed beat, when there may be one that is not yet known."""
        if now() - self._last_beat > 2 * BEAT_SECONDS * SECOND:
            raise unavailable()
        return self._outages
