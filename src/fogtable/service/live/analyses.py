"""Records, reviews and odds of hosted games, worked out off the event loop."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import orjson

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import AnyGame, Json, Viewer
from fogtable.core.record import verify
from fogtable.runtime.locks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.live.documents import Document, Shelf
from fogtable.service.live.history import History
from fogtable.service.live.records import hosted_record
from fogtable.service.tables.snapshot import Snapshot


class Analyses:
    """Each is made once, in the queue of the first `reader` to ask for it."""

    def __init__(self, history: History, workers: Workers) -> None:
        self._history = history
        self._workers = workers
        self._locks = Locks()
        self._shelf = Shelf()

    async def record(self, match_id: str, reader: str) -> Document:
        return await self.of_record(orjson.dumps, match_id, reader)

    async def review(self, match_id: str, reader: str) -> Document:
        return await self.of_record(_encode_review, match_id, reader)

    async def debrief(self, match_id: str, seat: Viewer, reader: str) -> str:
        """The review in words, from one seat's side."""
        encode = partial(_encode_debrief, (await self.review(match_id, reader)).read(), seat)
        return (await self.of_record(encode, match_id, reader, f"debrief {seat}")).read().decode()

    async def of_record(
        self, encode: Callable[[Json], bytes], match_id: str, reader: str, name: str = ""
    ) -> Document:
        """What a module-level function makes of a finished game's record, in a worker."""
        latest = await self._history.latest(match_id)
        if not latest.table.outcome:
            raise Rejected("not_finished", "This is shown once the game is over.")

        async def work(job: str) -> bytes:
            log = await self._history.log(latest)
            return await self._workers.run(job, _encode_record, encode, latest, log)

        return await self._once(f"{name or encode.__name__} {match_id}", work, reader)

    async def odds(self, match_id: str, version: int | None, reader: str) -> Document:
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

    async def _once(
        self, job: str, work: Callable[[str], Awaitable[bytes]], reader: str
    ) -> Document:
        if answer := self._shelf.get(job):
            return answer
        # The reader's turn comes first, or their backlog would hold up all who want this answer.
        async with self._workers.turn(reader), self._locks[job]:
            if not (answer := self._shelf.get(job)):
                answer = await asyncio.to_thread(Document, await work(job))
                self._shelf.put(job, answer)
            return answer


def _encode_record(encode: Callable[[Json], bytes], last: Snapshot, log: Sequence[str]) -> bytes:
    return encode(hosted_record(last, log))


def _encode_review(record: Json) -> bytes:
    return orjson.dumps(verify(record).review())


def _encode_debrief(review: bytes, seat: Viewer, record: Json) -> bytes:
    match = verify(record)
    return match.game.debrief(match, orjson.loads(review), seat).encode()


def _encode_odds(game: AnyGame, view: object, version: int) -> bytes:
    if (odds := game.odds(view)) is None:
        raise Rejected("not_found", f"{game.title} has no odds.")
    return orjson.dumps({"version": version, **odds})
