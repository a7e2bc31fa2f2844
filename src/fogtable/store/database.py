"""What the store needs from a database, and the times and ids that it holds."""

import logging
import re
import secrets
import time
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, Protocol

from fogtable.core.errors import Rejected, misconfigured

log = logging.getLogger(__name__)

SECOND = 1_000_000
"""Stored times are microseconds since 1970."""

TIMEOUT_SECONDS = 4
"""How long a request waits for the database before it is refused."""


class Statement(NamedTuple):
    """SQL that both databases accept, with parameters written $1, $2 and so on."""

    sql: str
    arguments: tuple[Any, ...]
    guard: bool = False
    """If this statement changes no row, the whole write is undone with `Conflict`."""


class Conflict(Exception):
    """Another writer came first. Read again and decide again."""


class Database(Protocol):
    """Any call raises `Rejected("unavailable")` if the database cannot serve it in time."""

    async def fetch(self, sql: str, *arguments: Any) -> Sequence[Sequence[Any]]:
        """Rows that are committed."""

    async def write(self, *statements: Statement) -> None:
        """Applies all the statements or none, and returns once they are on disk.

        It raises `Rejected("outdated")` once a newer Fogtable has migrated the database.
        """

    def announce(self, public_id: str) -> None:
        """Tells other nodes that a match changed. Only a hint: they also poll."""

    def listen(self, changed: Callable[[str], None]) -> None:
        """Asks for other nodes' announcements."""

    async def check(self) -> None:
        """Raises unless the database can serve reads and writes."""

    async def close(self) -> None: ...


def now() -> int:
    return time.time_ns() // 1000


def unavailable() -> Rejected:
    return Rejected(
        "unavailable",
        "The database is not available. Send the request again shortly; "
        "with the same Idempotency-Key, it is applied at most once.",
        retry_after=1,
    )


def outdated() -> Rejected:
    message = (
        "A newer Fogtable has upgraded the database, so this process stores nothing more. "
        "Restart it with the new version."
    )
    _log_once(message)
    return Rejected("outdated", message)


@cache
def _log_once(message: str) -> None:
    log.error(message)


def placeholders(count: int, first: int = 1) -> str:
    return ", ".join(f"${number}" for number in range(first, first + count))


def migrations() -> list[str]:
    """The scripts in order. A database at version n has had the first n."""
    folder = files("fogtable.store") / "migrations"
    names = sorted(each.name for each in folder.iterdir() if each.name.endswith(".sql"))
    return [(folder / name).read_text("utf-8") for name in names]


def latest_version() -> int:
    return len(migrations())


def upgrade_script(version: int) -> str:
    """SQL that brings a database from `version` to ours. It is empty if there is nothing to do."""
    scripts = migrations()
    if version > len(scripts):
        raise misconfigured(
            f"The database has schema version {version}, from a newer Fogtable; this one knows "
            f"up to {len(scripts)}. Upgrade Fogtable. The database was not changed."
        )
    if version == len(scripts):
        return ""
    return "\n".join(
        [
            "CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL);",
            *scripts[version:],
            "DELETE FROM schema_version;",
            f"INSERT INTO schema_version VALUES ({len(scripts)});",
        ]
    )


_ID = re.compile(r"[gu]_[\w.-]{1,64}", re.ASCII)


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(8)}"


def is_id(text: str) -> bool:
    """Whether the text is worth looking up. PostgreSQL cannot even search for a NUL."""
    return _ID.fullmatch(text) is not None
