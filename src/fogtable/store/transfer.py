"""Backing up a live SQLite database, and copying one into PostgreSQL."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw

from fogtable.core.errors import damaged, malformed, misconfigured
from fogtable.store import open_store
from fogtable.store.sqlite import DAMAGE, REPAIR, is_damaged, schema_version


def back_up(source: Path, target: Path) -> None:
    """Writes a consistent snapshot. The target appears only once it is whole and sound."""
    if not source.is_file():
        raise malformed(f"There is no SQLite database at {source}.")
    if target.exists():
        raise malformed(f"{target} already exists. Name a new file.")
    try:
        with (
            TemporaryDirectory(dir=target.parent) as folder,
            closing(apsw.Connection(str(source), flags=apsw.SQLITE_OPEN_READONLY)) as live,
        ):
            live.set_busy_timeout(30_000)
            schema_version(live)
            partial = Path(folder, target.name)
            partial.touch(mode=0o600)
            with (
                closing(apsw.Connection(str(partial))) as copy,
                copy.backup("main", live, "main") as backup,
            ):
                backup.step()  # one step is one read transaction, which does not block writers
            if is_damaged(partial):
                raise apsw.CorruptError
            partial.rename(target)
    except DAMAGE:
        raise damaged(
            f"{source} is damaged or no database, so nothing was copied. {REPAIR}"
        ) from None
    except (OSError, apsw.Error) as error:
        raise misconfigured(f"Cannot back up {source} to {target}: {error}.") from None


async def copy_to_postgres(source: Path, url: str) -> dict[str, int]:
    """Copies a snapshot into an unused database, all or nothing. Gives each table's row count."""
    with TemporaryDirectory() as folder:
        snapshot = Path(folder, "snapshot.db")
        back_up(source, snapshot)
        for location in (str(snapshot), url):  # brings both to the same schema
            await (await open_store(location)).close()
        with closing(apsw.Connection(str(snapshot))) as sqlite:
            return await _copy_rows(sqlite, url)


async def _copy_rows(sqlite: apsw.Connection, url: str) -> dict[str, int]:
    from fogtable.store.postgres_connect import connect

    # In order of creation, so that a row follows those that it refers to.
    names = """SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'schema_version'
        AND name NOT LIKE 'sqlite%' ORDER BY rowid"""
    tables = [str(name) for (name,) in sqlite.execute(names)]
    postgres = await connect(url)
    try:
        async with postgres.transaction():
            await postgres.execute(f"LOCK {', '.join(tables)}")
            if await postgres.fetchval("SELECT 1 FROM tokens UNION ALL SELECT 1 FROM matches"):
                raise malformed("The PostgreSQL database already has users or games.")
            await postgres.execute(f"TRUNCATE {', '.join(tables)}")
            counts = {}
            for table in tables:
                rows = (row for row in sqlite.execute(f"SELECT * FROM {table}"))
                status = await postgres.copy_records_to_table(table, records=rows)
                counts[table] = int(status.split()[-1])
            await postgres.execute(f"ANALYZE {', '.join(tables)}")
            return counts
    finally:
        await postgres.close()
