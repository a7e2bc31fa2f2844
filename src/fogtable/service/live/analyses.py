"""Records, reviews and odds of hosted games, worked out off the event loop."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence

import orjson

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import AnyGame
from fogtable.runtime.locks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.live.history import History
from fogtable.service.live.records import encode_record, encode_review
from fogtable.service.tables.snapshot import Snapshot

_CACHE_BYTES = 8 * 2**20


class Analyses:
    """Answers are JSON already encoded, and kept a while, since a whole audience asks at once."""

    def __init__(self, history: History, workers: Workers) -> None:
        self._history = history
        self._workers = workers
        self._locks = Locks()
        self._cache: OrderedDict[str, bytes] = OrderedDict()
        self._cached_bytes = 0

    async def record(self, match_id: str, reader: str) -> bytes:
        return await self._from_log(encode_record, match_id, reader)

    async def review(self, match_id: str, reader: str) -> bytes:
        return await self._from_log(encode_review, match_id, reader)

    async def odds(self, match_id: str, version: int | None, reader: str) -> bytes:
        """What the spectators' view implies, now or at an earlier version."""
        latest = await self._history.latest(match_id)
        table, game = latest.table, latest.position.game
        if table.leaderboard and not table.outcome:
            raise Rejected("not_finished", "The odds of a rated game are shown once it is over.")
        wanted = table.version if version is None else version
        if not 1 <= wanted <= table.version:
            raise malformed(f"version must be from 1 to {table.version}.")

        async def work(job: str) -> bytes:
            snapshot = (
                latest if wanted == table.version else await self._history.at(latest, wanted, job)
            )
            return await self._workers.run(job, _encode_odds, game, snapshot.view(None), wanted)

        return await self._once(f"odds {wanted} {match_id}", work, reader)

    async def _from_log(
        self, encode: Callable[[Snapshot, Sequence[str]], bytes], match_id: str, reader: str
    ) -> bytes:
        latest = await self._history.latest(match_id)
        if not latest.table.outcome:
            raise Rejected("not_finished", "This is shown once the game is over.")

        async def work(job: str) -> bytes:
            return await self._workers.run(job, encode, latest, await self._history.log(latest))

        return await self._once(f"{encode.__name__} {match_id}", work, reader)

    async def _once(self, job: str, work: Callable[[str], Awaitable[bytes]], reader: str) -> bytes:
        if (answer := self._cache.get(job)) is not None:
            return answer
        # The reader's turn comes first, or their backlog would hold up all who want this answer.
        async with self._workers.turn(reader), self._locks[job]:
            if (answer := self._cache.get(job)) is None:
                self._cache[job] = answer = await work(job)
                self._cached_bytes += len(answer)
                while self._cached_bytes > _CACHE_BYTES:
                    self._cached_bytes -= len(self._cache.popitem(last=False)[1])
            return answer


def _encode_odds(game: AnyGame, view: object, version: int) -> bytes:
    if (odds := game.odds(view)) is None:
        raise Rejected("not_found", f"{game.title} has no odds.")
    return orjson.dumps({"version": version, **odds})
