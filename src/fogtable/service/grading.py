"""Reviews and odds of hosted games, worked out off the event loop."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable

import orjson

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.record import verify
from fogtable.service.history import History
from fogtable.service.locks import Locks
from fogtable.service.workers import Workers

_CACHE_BYTES = 8 * 2**20


class Grading:
    """Answers are JSON already encoded, and kept a while, since a whole audience asks at once."""

    def __init__(self, history: History, workers: Workers) -> None:
        self._history = history
        self._workers = workers
        self._locks = Locks()
        self._cache: OrderedDict[str, bytes] = OrderedDict()
        self._cached_bytes = 0

    async def review(self, match_id: str, reader: str) -> bytes:
        async def work() -> bytes:
            record = await self._history.record(await self._history.latest(match_id))
            return await self._workers.run(reader, _review, record)

        return await self._once(f"review {match_id}", work)

    async def odds(self, match_id: str, version: int | None, reader: str) -> bytes:
        """What the spectators' view implies, now or at an earlier version."""
        latest = await self._history.latest(match_id)
        table, game = latest.table, latest.position.game
        if table.leaderboard and not table.outcome:
            raise Rejected("not_finished", "The odds of a rated game are shown once it is over.")
        wanted = table.version if version is None else version
        if not 1 <= wanted <= table.version:
            raise malformed(f"version must be from 1 to {table.version}.")

        async def work() -> bytes:
            moment = await self._history.at(latest, wanted, reader)
            odds = await self._workers.run(reader, game.odds, moment.view(None))
            if odds is None:
                raise Rejected("not_found", f"{game.title} has no odds.")
            return orjson.dumps({"version": wanted, **odds})

        return await self._once(f"odds {wanted} {match_id}", work)

    async def _once(self, key: str, work: Callable[[], Awaitable[bytes]]) -> bytes:
        async with self._locks[key]:
            if (answer := self._cache.get(key)) is None:
                self._cache[key] = answer = await work()
                self._cached_bytes += len(answer)
                while self._cached_bytes > _CACHE_BYTES:
                    self._cached_bytes -= len(self._cache.popitem(last=False)[1])
            return answer


def _review(record: Json) -> bytes:
    return orjson.dumps(verify(record).review())
