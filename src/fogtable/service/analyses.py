"""Records, reviews and odds of hosted games.

They are worked out off the event loop and kept a while, since a whole audience asks at once.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, Any
from weakref import finalize

import orjson
from cachetools import LRUCache

from fogtable.core.errors import Rejected, malformed, unreachable
from fogtable.core.game import AnyGame, Json, Viewer
from fogtable.core.record import verify
from fogtable.runtime.tasks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.history import History, hosted_record
from fogtable.service.snapshot import Snapshot

MEMORY_BYTES = 8 * 2**20
DISK_BYTES = 512 * 2**20
_LARGE = 2**20
_CHUNK = 256 * 1024


class Document:
    """JSON for any number of readers. A large one lies in a file that vanishes with it."""

    def __init__(self, encoded: bytes) -> None:
        self.size = len(encoded)
        self.is_on_disk = self.size > _LARGE
        self._file = _on_disk(encoded) if self.is_on_disk else BytesIO(encoded)
        finalize(self, self._file.close)

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, _CHUNK):
            self._file.seek(start)  # other readers move it
            yield self._file.read(_CHUNK)

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def json(self) -> Any:
        return orjson.loads(self.read())


class Shelf:
    """The documents that were read last, within a limit for memory and one for the disk."""

    def __init__(self) -> None:
        weight = attrgetter("size")
        self._in_memory = LRUCache[str, Document](MEMORY_BYTES, weight)
        self._on_disk = LRUCache[str, Document](DISK_BYTES, weight)

    def get(self, name: str) -> Document | None:
        return self._in_memory.get(name) or self._on_disk.get(name)

    def put(self, name: str, document: Document) -> None:
        place = self._on_disk if document.is_on_disk else self._in_memory
        if document.size <= place.maxsize:
            place[name] = document


def _on_disk(encoded: bytes) -> IO[bytes]:
    try:
        file = TemporaryFile()  # noqa: SIM115
        file.write(encoded)
        file.flush()
    except OSError:
        raise unreachable("The server has no room to prepare this answer. Try again.") from None
    return file


class Analyses:
    """Each is made once, in the queue of the first `reader` to ask for it."""

    def __init__(self, history: History, workers: Workers) -> None:
        self._history = history
        self._workers = workers
        self._locks = Locks()
        self._shelf = Shelf()

    async def record(self, public_id: str, reader: str) -> Document:
        return await self.of_record(orjson.dumps, public_id, reader)

    async def review(self, public_id: str, reader: str) -> Document:
        return await self.of_record(_encode_review, public_id, reader)

    async def debrief(self, public_id: str, seat: Viewer, reader: str) -> str:
        """The review in words, from one seat's side."""
        encode = partial(_encode_debrief, (await self.review(public_id, reader)).read(), seat)
        return (await self.of_record(encode, public_id, reader, f"debrief {seat}")).read().decode()

    async def of_record(
        self, encode: Callable[[Json], bytes], public_id: str, reader: str, name: str = ""
    ) -> Document:
        """What a module-level function makes of a finished game's record, in a worker."""
        latest = await self._history.latest(public_id)
        if not latest.table.outcome:
            raise Rejected("not_finished", "This is shown once the game is over.")

        async def work(job: str) -> bytes:
            log = await self._history.log(latest)
            return await self._workers.run(job, _encode_record, encode, latest, log)

        return await self._once(f"{name or encode.__name__} {public_id}", work, reader)

    async def odds(self, public_id: str, version: int | None, reader: str) -> Document:
        """What the spectators' view implies, now or at an earlier version."""
        latest = await self._history.latest(public_id)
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

        return await self._once(f"odds {wanted} {public_id}", work, reader)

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
