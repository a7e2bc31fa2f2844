"""Records, reviews and odds of hosted games.

They are worked out off the event loop and kept a while, since a whole audience asks at once.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from tempfile import SpooledTemporaryFile
from typing import Any
from weakref import finalize

import orjson
from cachetools import LRUCache

from fogtable.core.errors import Rejected, malformed, unreachable
from fogtable.core.game import AnyGame, Json, Viewer
from fogtable.core.match import Match
from fogtable.core.record import verify
from fogtable.runtime.tasks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.history import History, record_head
from fogtable.service.snapshot import Snapshot

MEMORY_BYTES = 8 * 2**20
DISK_BYTES = 512 * 2**20
_LARGE = 2**20
_CHUNK = 256 * 1024


class Document:
    """JSON for any number of readers. A large one lies in a file that vanishes with it."""

    def __init__(self) -> None:
        self.size = 0
        self._file = SpooledTemporaryFile(_LARGE)  # noqa: SIM115
        finalize(self, self._file.close)

    @property
    def is_on_disk(self) -> bool:
        return self.size > _LARGE

    def add(self, piece: bytes) -> None:
        try:
            self.size += self._file.write(piece)
            self._file.flush()
        except OSError:
            raise unreachable("The server has no room to prepare this answer. Try again.") from None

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


class Analyses:
    """Each is made once, in the queue of the first `reader` to ask for it."""

    def __init__(self, history: History, workers: Workers) -> None:
        self._history = history
        self._workers = workers
        self._locks = Locks()
        self._shelf = Shelf()

    async def record(
        self, public_id: str, reader: str, describe: Callable[[Json], Json] = dict
    ) -> Document:
        """A finished game's moves, after what `describe` makes of the rest of its record."""
        latest = await self._finished(public_id)

        async def work(job: str) -> AsyncIterator[bytes]:
            head = describe(record_head(latest))
            del head["moves"]
            yield orjson.dumps(head).removesuffix(b"}") + b',"moves":['
            comma = b""
            async for page in self._history.moves(latest, job):
                yield comma + page
                comma = b","
            yield b"]}"

        return await self._once(f"{describe.__name__} {public_id}", work, reader)

    async def review(self, public_id: str, reader: str) -> Document:
        return await self._of_match(_encode_review, public_id, reader, "review")

    async def debrief(self, public_id: str, seat: Viewer, reader: str) -> str:
        """The review in words, from one seat's side."""
        encode = partial(_encode_debrief, (await self.review(public_id, reader)).read(), seat)
        return (await self._of_match(encode, public_id, reader, f"debrief {seat}")).read().decode()

    async def odds(self, public_id: str, version: int | None, reader: str) -> Document:
        """What the spectators' view implies, now or at an earlier version."""
        latest = await self._history.latest(public_id)
        table, game = latest.table, latest.position.game
        if table.leaderboard and not table.outcome:
            raise Rejected("not_finished", "The odds of a rated game are shown once it is over.")
        wanted = table.version if version is None else version
        if not 1 <= wanted <= table.version:
            raise malformed(f"version must be from 1 to {table.version}.")

        async def work(job: str) -> AsyncIterator[bytes]:
            snapshot = (
                latest if wanted == table.version else await self._history.at(latest, wanted, job)
            )
            yield await self._workers.run(job, _encode_odds, game, snapshot.view(None), wanted)

        return await self._once(f"odds {wanted} {public_id}", work, reader)

    async def _finished(self, public_id: str) -> Snapshot:
        latest = await self._history.latest(public_id)
        if not latest.table.outcome:
            raise Rejected("not_finished", "This is shown once the game is over.")
        return latest

    async def _of_match(
        self, encode: Callable[[Match], bytes], public_id: str, reader: str, name: str
    ) -> Document:
        """What a module-level function makes of a finished game, in a worker."""
        latest = await self._finished(public_id)

        async def work(job: str) -> AsyncIterator[bytes]:
            pages = [page async for page in self._history.moves(latest, job)]
            yield await self._workers.run(job, _encode_match, encode, record_head(latest), pages)

        return await self._once(f"{name} {public_id}", work, reader)

    async def _once(
        self, job: str, work: Callable[[str], AsyncIterator[bytes]], reader: str
    ) -> Document:
        if answer := self._shelf.get(job):
            return answer
        # The reader's turn comes first, or their backlog would hold up all who want this answer.
        async with self._workers.turn(reader), self._locks[job]:
            if not (answer := self._shelf.get(job)):
                answer = Document()
                async for piece in work(job):
                    await asyncio.to_thread(answer.add, piece)
                self._shelf.put(job, answer)
            return answer


def replayed(head: Json, pages: Sequence[bytes]) -> Match:
    """A finished game from its `record_head` and `History.moves`. It is work for a worker."""
    moves = (move for page in pages for move in orjson.loads(b"[%b]" % page))
    return verify({**head, "moves": moves})


def _encode_match(encode: Callable[[Match], bytes], head: Json, pages: Sequence[bytes]) -> bytes:
    return encode(replayed(head, pages))


def _encode_review(match: Match) -> bytes:
    return orjson.dumps(match.review())


def _encode_debrief(review: bytes, seat: Viewer, match: Match) -> bytes:
    return match.game.debrief(match, orjson.loads(review), seat).encode()


def _encode_odds(game: AnyGame, view: object, version: int) -> bytes:
    if (odds := game.odds(view)) is None:
        raise Rejected("not_found", f"{game.title} has no odds.")
    return orjson.dumps({"version": version, **odds})
