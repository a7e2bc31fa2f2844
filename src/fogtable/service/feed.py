"""Following games live. Nothing reaches a follower before it is committed."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cached_property

import orjson

from fogtable.core.errors import Rejected
from fogtable.runtime.tasks import Locks, Tasks
from fogtable.runtime.workers import Workers
from fogtable.service.history import History
from fogtable.service.snapshot import Snapshot
from fogtable.store import Store

RECENT_FRAMES = 32
BURST_FRAMES = 256
BURST_SECONDS = 2
"""A batch's frames all come at once, and are kept for this long so that none need be replayed."""
QUIET_SECONDS = 5
"""A quiet stream shows this often that it is alive, so that a page soon knows of a cut."""
LINGER_SECONDS = 3
"""How long the stream of a finished game stays open for the `end` that usually follows."""


class Frame:
    """A snapshot whose spectators' form is encoded once, however many watch."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.version = snapshot.table.version
        self.arrived = time.monotonic()

    def encode(self, slug: str | None) -> bytes:
        if slug and self.snapshot.table.seat_of(slug):
            return orjson.dumps(self.snapshot.frame(slug))
        return self._public

    @cached_property
    def _public(self) -> bytes:
        return orjson.dumps(self.snapshot.frame(None))


class _Channel:
    """The latest frames of one game that somebody on this node follows."""

    def __init__(self) -> None:
        self.frames: deque[Frame] = deque(maxlen=BURST_FRAMES)
        self.followers = 0
        self.loading = asyncio.Lock()
        self.stale = False
        self.changed = asyncio.Event()

    @property
    def version(self) -> int:
        return self.frames[-1].version if self.frames else 0

    def add(self, snapshot: Snapshot) -> bool:
        if self.frames and snapshot.table.version != self.version + 1:
            return False
        self.frames.append(Frame(snapshot))
        self.wake()
        return True

    def trim(self) -> None:
        old = time.monotonic() - BURST_SECONDS
        while len(self.frames) > RECENT_FRAMES and self.frames[0].arrived < old:
            self.frames.popleft()

    def wake(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    async def wait(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return await self.changed.wait()
        return False


class Feed:
    def __init__(self, store: Store, history: History, workers: Workers, tasks: Tasks) -> None:
        self._store = store
        self._history = history
        self._workers = workers
        self._tasks = tasks
        self._turns = Locks()
        self._channels: dict[str, _Channel] = {}
        self._closed = False

    def publish(self, versions: Sequence[Snapshot]) -> None:
        """Passes on the versions that this node has just committed."""
        public_id = versions[0].table.public_id
        self._store.database.announce(public_id)
        channel = self._channels.get(public_id)
        if channel and not (channel.frames and all(map(channel.add, versions))):
            self.refresh(public_id)

    def refresh(self, public_id: str) -> None:
        """Has a game's log read, as another node may have added to it."""
        if channel := self._channels.get(public_id):
            channel.stale = True
            self._tasks.start(f"refresh {public_id}", lambda: self._catch_up(public_id, channel))

    async def poll(self) -> None:
        """Finds the changes whose announcements were lost."""
        for each in self._channels.values():
            each.trim()
        for public_id, version in (await self._store.matches.versions([*self._channels])).items():
            if (channel := self._channels.get(public_id)) and version > channel.version:
                self.refresh(public_id)

    def close(self) -> None:
        """Ends every stream and wait, so that the server can stop."""
        self._closed = True
        for channel in self._channels.values():
            channel.wake()

    async def wait(
        self, snapshot: Snapshot, ready: Callable[[Snapshot], bool], seconds: float, reader: str
    ) -> Snapshot:
        """The game once a later version is `ready`, or as it stands after `seconds`."""
        clock = asyncio.get_running_loop().time
        until = clock() + seconds
        async with self._tune_in(snapshot.table.public_id, reader) as channel:
            while not self._closed and clock() < until:
                if channel.version > snapshot.table.version:
                    snapshot = channel.frames[-1].snapshot
                    if ready(snapshot):
                        break
                await channel.wait(until - clock())
        return snapshot

    async def follow(self, public_id: str, after: int, reader: str) -> AsyncGenerator[Frame | None]:
        """Every version above `after`, in order, with a None after each quiet spell."""
        async with self._tune_in(public_id, reader) as channel:
            while not self._closed:
                frames, table = channel.frames, channel.frames[-1].snapshot.table
                if after < frames[0].version - 1:
                    async for frame in self._missed(channel, after, reader):
                        yield frame
                        after = frame.version
                elif after < table.version:
                    yield frames[after + 1 - frames[0].version]
                    after += 1
                elif table.status == "ended":
                    return
                elif not await channel.wait(LINGER_SECONDS if table.outcome else QUIET_SECONDS):
                    if table.outcome:
                        return
                    yield None

    @asynccontextmanager
    async def _tune_in(self, public_id: str, reader: str) -> AsyncIterator[_Channel]:
        channel = self._channels.setdefault(public_id, _Channel())
        channel.followers += 1
        try:
            if not channel.frames:
                await self._load(public_id, channel, reader)
            yield channel
        finally:
            channel.followers -= 1
            if not channel.followers:
                del self._channels[public_id]

    async def _load(self, public_id: str, channel: _Channel, reader: str) -> None:
        async with self._turns[reader]:
            if channel.frames:
                return
            latest = await self._history.latest(public_id)
            snapshot = await self._history.at(latest, latest.table.version, reader)
        if not channel.frames:  # or another reader was quicker
            channel.add(snapshot)
        if channel.stale:
            self.refresh(public_id)

    async def _catch_up(self, public_id: str, channel: _Channel) -> None:
        async with channel.loading:
            while channel.stale and channel.frames:
                channel.stale = False
                until = (await self._store.matches.versions([public_id])).get(public_id, 0)
                last = channel.frames[-1].snapshot
                # The moves are their player's doing, however many games one reader follows.
                queue = f"moves of {last.table.host}"
                async for snapshot in self._history.following(last, until, queue):
                    channel.add(snapshot)

    async def _missed(self, channel: _Channel, after: int, reader: str) -> AsyncIterator[Frame]:
        """The frames from before those in the channel, or none once they have been added to it."""
        if channel.version - after > RECENT_FRAMES:
            async for frame in self._replayed(channel.frames[0], after, reader):
                yield frame
            return
        # After a restart a whole audience is a few frames behind, and one replay serves them all.
        # The reader's turn comes first, so that they hold neither two workers nor this lock idle.
        async with self._turns[reader], self._workers.turn(reader), channel.loading:
            oldest = channel.frames[0]
            replayed = self._replayed(oldest, after, oldest.snapshot.table.public_id)
            missed = [frame async for frame in replayed]
            if channel.frames[0] is oldest and len(channel.frames) + len(missed) <= BURST_FRAMES:
                channel.frames.extendleft(reversed(missed))

    async def _replayed(self, oldest: Frame, after: int, reader: str) -> AsyncIterator[Frame]:
        if after + 1 >= oldest.version:
            return
        first = await self._history.at(oldest.snapshot, after + 1, reader)
        yield Frame(first)
        async for snapshot in self._history.following(first, oldest.version - 1, reader):
            if self._closed:
                raise Rejected("unavailable", "The server is stopping.")
            yield Frame(snapshot)
