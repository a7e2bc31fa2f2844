"""SQLite through APSW, with one writer that commits all the waiting writes together.

Statements take microseconds, so they run on the event loop: a thread would spend longer waiting
for the GIL than working. Only the commit, which waits for the disk, runs in a thread.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from fogtable.core.errors import damaged, misconfigured
from fogtable.store.database import TIMEOUT_SECONDS, Conflict, Statement, unavailable
from fogtable.store.sqlite_file import DAMAGE, REPAIR, connect, is_damaged

log = logging.getLogger(__name__)

_FULL_BATCH = 28
_MOST_MILLISECONDS = 10
_GRACE_SECONDS = 0.02
_OUTAGES = (
    *DAMAGE,
    apsw.BusyError,
    apsw.CantOpenError,
    apsw.FullError,
    apsw.IOError,
    apsw.ProtocolError,
    apsw.ReadOnlyError,
)
_PROBE = """INSERT INTO settings VALUES ('probe', $1)
    ON CONFLICT (name) DO UPDATE SET value = excluded.value"""


class _Write(NamedTuple):
    statements: Sequence[Statement]
    done: asyncio.Future[None]


class Sqlite:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer = connect(path)
        # A second connection, so that a read never sees a write that is not yet on disk.
        self._reader = apsw.Connection(str(path))
        self._reader.set_busy_timeout(200)
        self._committer = ThreadPoolExecutor(1, "commit")
        self._waiting: list[_Write] = []
        self._flusher: asyncio.Task[None] | None = None
        self._last_batch = 0
        self._failing = False
        self._locked_since: float | None = None
        self._damaged = False
        self._scan: asyncio.Task[None] | None = None
        self._closing = False

    @classmethod
    async def open(cls, path: Path) -> "Sqlite":
        try:
            return await asyncio.to_thread(cls, path)
        except apsw.CorruptError:
            raise damaged(f"The database {path} is damaged. {REPAIR}") from None
        except (OSError, apsw.Error) as error:
            raise misconfigured(f"Cannot open the database {path}: {error}.") from None

    async def fetch(self, sql: str, *arguments: Any) -> Sequence[Sequence[Any]]:
        try:
            return self._reader.execute(_dialect(sql), arguments).fetchall()
        except _OUTAGES as error:
            log.error("SQLite cannot read: %s", error)
            if isinstance(error, DAMAGE):
                self._note_damage()
            raise unavailable() from None

    async def write(self, *statements: Statement) -> None:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(statements, done))
        if self._flusher is None:
            self._flusher = asyncio.create_task(self._flush())
        await done

    def announce(self, match_id: str) -> None:
        """SQLite has no channel between processes, so those that share a file only poll."""

    def listen(self, changed: Callable[[str], None]) -> None:
        """See `announce`."""

    async def check(self) -> None:
        if self._scan is None:  # damage outlives a restart. A large file's scan goes on behind
            self._scan = asyncio.create_task(self._look_for_damage())
            await asyncio.wait([self._scan], timeout=1)
        await self.fetch("SELECT version FROM schema_version")
        if self._damaged:
            raise unavailable()
        if self._failing:  # reads still work on a full disk, and so may a write smaller than a move
            await self.write(Statement(_PROBE, (secrets.token_hex(32_768),)))
        else:
            await self.write()  # takes the lock, and leaves the disk alone

    async def close(self) -> None:
        self._closing = True
        if self._scan:
            await self._scan
        if self._flusher:
            await self._flusher
        self._committer.shutdown()
        self._reader.close()
        self._writer.close()

    async def _look_for_damage(self) -> None:
        with suppress(apsw.Error):  # told to stop, or an outage, which `check` meets by itself
            if await asyncio.to_thread(is_damaged, self._path, lambda: self._closing):
                self._note_damage()

    def _note_damage(self) -> None:
        if not self._damaged:
            log.error("The database %s is damaged. %s", self._path, REPAIR)
        self._damaged = True

    async def _flush(self) -> None:
        while self._waiting:
            if self._last_batch > 1:  # a lone player never waits
                await self._gather()
            batch, self._waiting = self._waiting, []
            self._last_batch = len(batch)
            for write, error in zip(batch, await self._commit(batch), strict=True):
                if write.done.cancelled():
                    continue
                if error:
                    write.done.set_exception(error)
                else:
                    write.done.set_result(None)
        self._flusher = None

    async def _gather(self) -> None:
        """Waits while more writes keep coming, since a commit costs as much as several moves."""
        sizes = [0, 0]
        for _ in range(_MOST_MILLISECONDS):
            sizes.append(len(self._waiting))
            if sizes[-1] >= _FULL_BATCH or sizes[-1] == sizes[-3]:
                return
            await asyncio.sleep(0.001)

    async def _commit(self, batch: list[_Write]) -> list[Exception | None]:
        errors: list[Exception | None] = [None] * len(batch)
        changes = self._writer.total_changes()
        try:
            await self._begin()
            while not self._apply(batch, errors):
                self._writer.execute("ROLLBACK")
                await self._begin()
            loop = asyncio.get_running_loop()
            await loop.run_in_executor(self._committer, self._writer.execute, "COMMIT")
        except apsw.Error as error:
            if not self._failing:
                log.error("SQLite cannot write: %s", error)
            self._failing = True
            if isinstance(error, DAMAGE):
                self._note_damage()
            with suppress(apsw.Error):  # most failures have rolled back already
                self._writer.execute("ROLLBACK")
            return [unavailable() for _ in batch]
        if self._writer.total_changes() > changes:  # a commit of nothing proves nothing
            self._failing = False
        return errors

    async def _begin(self) -> None:
        """Takes the write lock, which another process may hold, without blocking the loop."""
        began = time.monotonic()
        # Counted from when the lock was first met, or each write in a queue would wait in full.
        self._locked_since = self._locked_since or began
        give_up = max(self._locked_since + TIMEOUT_SECONDS, began + _GRACE_SECONDS)
        while True:
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                self._locked_since = None
                return
            except apsw.BusyError:
                if time.monotonic() > give_up:
                    raise
                await asyncio.sleep(0.001)

    def _apply(self, batch: list[_Write], errors: list[Exception | None]) -> bool:
        """Runs the writes that have no error yet. False if one failed halfway.

        The batch must then be undone and run again without it. That is rare, and cheaper than a
        savepoint round every write.
        """
        cursor = self._writer.cursor()
        for number, write in enumerate(batch):
            if errors[number]:
                continue
            for step, (sql, arguments, guard) in enumerate(write.statements):
                try:
                    cursor.execute(_dialect(sql), arguments)
                except _OUTAGES:
                    raise
                except Exception as error:
                    errors[number] = error
                    return False
                if guard and not self._writer.changes():
                    errors[number] = Conflict()
                    if step:
                        return False
                    break
        return True


@lru_cache(maxsize=256)
def _dialect(sql: str) -> str:
    return sql.replace("$", "?")
