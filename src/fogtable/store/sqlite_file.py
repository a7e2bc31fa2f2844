"""The SQLite file itself: opening and migrating it, keeping it private, and finding damage."""

import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import apsw

from fogtable.core.errors import misconfigured
from fogtable.store.database import upgrade_script

log = logging.getLogger(__name__)

DAMAGE = (apsw.CorruptError, apsw.NotADBError)
REPAIR = "Restore a backup, or salvage it with the sqlite3 shell's .recover."


def connect(path: Path) -> apsw.Connection:
    """A connection for writing, which never waits for a lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    connection = apsw.Connection(str(path))
    connection.set_busy_timeout(30_000)
    outdated = upgrade_script(schema_version(connection))  # refuses before anything is written
    _use_wal(connection)
    _keep_private(connection.filename)
    connection.execute(
        """PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
        PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216"""
    ).fetchall()
    if outdated:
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
