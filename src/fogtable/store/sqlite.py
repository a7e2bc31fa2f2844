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
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from fogtable.core.errors import damaged, misconfigured
from fogtable.store.database import (
    TIMEOUT_SECONDS,
    Conflict,
    Statement,
    latest_version,
    outdated,
    unavailable,
    upgrade_script,
)

log = logging.getLogger(__name__)

DAMAGE = (apsw.CorruptError, apsw.NotADBError)
REPAIR = "Restore a backup, or salvage it with the sqlite3 shell's .recover."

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
        self._writer, self._version = connect(path), latest_version()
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

    def announce(self, public_id: str) -> None:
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
            while True:
                await self._begin()
                if self._writer.execute("SELECT version FROM schema_version").get != self._version:
                    self._writer.execute("ROLLBACK")
                    return [outdated() for _ in batch]
                if self._apply(batch, errors):
                    break
                self._writer.execute("ROLLBACK")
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
    return sql.replace("$", "?").replace('"position"(', "instr(")


def connect(path: Path) -> apsw.Connection:
    """A connection for writing, which never waits for a lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    connection = apsw.Connection(str(path))
    connection.set_busy_timeout(30_000)
    is_old = upgrade_script(schema_version(connection))  # refuses before anything is written
    _use_wal(connection)
    _keep_private(connection.filename)
    connection.execute(
        """PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
        PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216"""
    ).fetchall()
    if is_old:
        connection.execute("BEGIN IMMEDIATE")
        # Another process may have migrated while this one waited for the lock.
        connection.execute(upgrade_script(schema_version(connection)) + "COMMIT")
    connection.set_busy_timeout(0)
    return connection


def schema_version(connection: apsw.Connection) -> int:
    tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
    if not tables:
        return 0
    if ("schema_version",) not in tables:
        raise misconfigured(f"{connection.filename} is some other program's database.")
    version: int = connection.execute("SELECT version FROM schema_version").get
    return version


def is_damaged(path: Path, should_stop: Callable[[], bool] = lambda: False) -> bool:
    """Reads the whole file. If it is told to stop, it raises `apsw.InterruptError`."""
    with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as connection:
        connection.set_busy_timeout(1000)
        connection.set_progress_handler(should_stop, 100_000)
        try:
            return connection.pragma("quick_check", 1) != "ok" or _has_zeroed_text(connection)
        except DAMAGE:
            return True


def _has_zeroed_text(connection: apsw.Connection) -> bool:
    """SQLite's own check does not look into the last page of a long value."""
    columns = """SELECT tables.name, columns.name
        FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
        WHERE tables.type = 'table' AND columns.type = 'TEXT'"""
    zeroed = 'SELECT 1 FROM "{}" WHERE instr(CAST("{}" AS BLOB), zeroblob(8)) LIMIT 1'
    return any(
        connection.execute(zeroed.format(*column)).get
        for column in connection.execute(columns).fetchall()
    )


def _use_wal(connection: apsw.Connection) -> None:
    # When processes start together, this pragma can fail at once, whatever the busy timeout.
    for _ in range(100):
        with suppress(apsw.BusyError):
            connection.pragma("journal_mode", "wal")
            return
        time.sleep(0.05)
    raise apsw.BusyError("another process keeps it locked")


def _keep_private(filename: str) -> None:
    """It holds the secrets of running games. One that is open to a group alone was meant to be."""
    for path in (Path(filename + suffix) for suffix in ("", "-wal", "-shm")):
        try:
            if (mode := path.stat().st_mode) & 0o007:
                path.chmod(mode & 0o700)
        except FileNotFoundError:
            pass
        except OSError:
            log.warning("Anyone on this computer can read %s. Have its owner chmod it 600.", path)
