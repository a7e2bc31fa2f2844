"""PostgreSQL through asyncpg, for several nodes on one database."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import asyncpg

from fogtable.core.errors import misconfigured
from fogtable.store.database import (
    TIMEOUT_SECONDS,
    Conflict,
    Statement,
    latest_version,
    outdated,
    unavailable,
    upgrade_script,
)
from fogtable.store.postgres_connect import Address, connect, read_url, reconnect

log = logging.getLogger(__name__)

POOL_SIZE = 10

_CHANNEL = "fogtable"
_MIGRATION_LOCK = 0x666F677461626C65  # "fogtable"
# Set once connected, since a pooler refuses them as startup parameters. With the timeout, a node
# that vanishes in mid-write does not keep a match locked.
_SETTINGS = "SET synchronous_commit = on; SET idle_in_transaction_session_timeout = '10s'"
_OUTAGES = (
    OSError,  # TimeoutError too
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.InvalidTransactionStateError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
)


class Postgres:
    def __init__(self, address: Address, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self._address = address
        self._pool = pool
        self._node = secrets.token_hex(4)
        self._unannounced: set[str] = set()
        self._has_news = asyncio.Event()
        self._relay: asyncio.Task[None] | None = None
        self._failing = False
        # One round trip. A migration waits for the lock that this takes, or this waits for it.
        self._begin = f"BEGIN; SELECT FROM schema_version WHERE version = {latest_version()}"

    @classmethod
    async def open(cls, url: str) -> "Postgres":
        connection = await connect(url)
        try:
            await _migrate(connection)
        except asyncpg.PostgresError as error:
            raise misconfigured(f"Cannot set up the PostgreSQL database: {error}.") from None
        finally:
            await connection.close()
        address = read_url(url)
        pool = await asyncpg.create_pool(
            min_size=0,
            max_size=POOL_SIZE,
            connect=lambda *_, **__: _open_session(address),
            reset=_keep_session,
        )
        return cls(address, pool)

    async def fetch(self, sql: str, *arguments: Any) -> Sequence[Sequence[Any]]:
        async with self._connection() as connection:
            rows: Sequence[Sequence[Any]] = await connection.fetch(sql, *arguments)
            return rows

    async def write(self, *statements: Statement) -> None:
        async with self._connection() as connection:
            if await connection.execute(self._begin) == "SELECT 0":
                raise outdated()
            for sql, arguments, guard in statements:
                status = await connection.execute(sql, *arguments)
                if guard and status.endswith(" 0"):
                    await connection.execute("ROLLBACK")
                    break
            else:
                await connection.execute("COMMIT")
                return
        raise Conflict

    def announce(self, public_id: str) -> None:
        # Not sent inside the write: NOTIFY takes a global lock, which would serialise commits.
        if self._relay:
            self._unannounced.add(public_id)
            self._has_news.set()

    def listen(self, changed: Callable[[str], None]) -> None:
        self._relay = asyncio.create_task(self._keep_relaying(changed))

    async def check(self) -> None:
        if await self.fetch("SELECT 1 WHERE current_setting('transaction_read_only') = 'on'"):
            raise unavailable()
        await self.write()

    async def close(self) -> None:
        if self._relay:
            self._relay.cancel()
            await asyncio.wait([self._relay])
        with suppress(TimeoutError):
            await asyncio.wait_for(self._pool.close(), 1)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Any]:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._pool.acquire() as connection:
                try:
                    yield connection
                except BaseException:
                    # Tidying up would mean waiting for a server that may never answer.
                    with suppress(asyncpg.InterfaceError):
                        connection.terminate()
                    raise
        except asyncpg.TransactionRollbackError:
            raise Conflict from None
        except _OUTAGES as error:
            if not self._failing:
                log.error("PostgreSQL is not available: %s", type(error).__name__)
            self._failing = True
            raise unavailable() from None
        self._failing = False

    async def _keep_relaying(self, changed: Callable[[str], None]) -> None:
        def hear(connection: object, pid: int, channel: str, payload: object) -> None:
            node, _, public_id = str(payload).partition(" ")
            if node != self._node:
                changed(public_id)

        while True:
            with suppress(*_OUTAGES, asyncpg.PostgresError):
                connection = await asyncio.wait_for(reconnect(self._address), TIMEOUT_SECONDS)
                try:
                    await connection.add_listener(_CHANNEL, hear)
                    await self._send_announcements(connection)
                finally:
                    connection.terminate()
            self._unannounced.clear()
            await asyncio.sleep(0.5)

    async def _send_announcements(self, connection: "asyncpg.Connection[asyncpg.Record]") -> None:
        while True:
            # An empty round now and then finds out that the connection has died.
            with suppress(TimeoutError):
                async with asyncio.timeout(2):
                    await self._has_news.wait()
            self._has_news.clear()
            payloads = [f"{self._node} {public_id}" for public_id in self._unannounced]
            self._unannounced.clear()
            await connection.execute(
                """SELECT pg_notify($1, payload), set_config('synchronous_commit', 'off', true)
                FROM unnest($2::text[]) AS payload""",
                _CHANNEL,
                payloads,
                timeout=TIMEOUT_SECONDS,
            )
            await asyncio.sleep(0.01)  # lets announcements gather


async def _migrate(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    async with connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
        version = 0
        if await connection.fetchval(
            """SELECT 1 FROM pg_tables
            WHERE schemaname = current_schema() AND tablename = 'schema_version'"""
        ):
            version = await connection.fetchval("SELECT version FROM schema_version")
        if script := upgrade_script(version):
            if version:  # no older node may write in the meantime
                await connection.execute("LOCK schema_version")
            await connection.execute(script)


async def _open_session(address: Address) -> "asyncpg.Connection[asyncpg.Record]":
    connection = await reconnect(address)
    try:
        await connection.execute(_SETTINGS)
    except BaseException:
        connection.terminate()
        raise
    return connection


async def _keep_session(connection: object) -> None:
    """The pool's own reset would cost a round trip, and undo the settings."""
