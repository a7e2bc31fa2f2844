"""OAuth's registered clients, and what users have granted them."""

from typing import NamedTuple

from fogtable.store.database import Database, Statement, now


class Grant(NamedTuple):
    """A row of `oauth_grants`."""

    family: str
    client_id: str
    slug: str
    once: str
    request: str | None
    expires_at: int
    spent: str | None = None
    spent_at: int | None = None
    access: str | None = None


class OAuthStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def client(self, client_id: str) -> str | None:
        sql = "SELECT metadata FROM oauth_clients WHERE id = $1 AND expires_at > $2"
        rows = await self._fetch(sql, client_id, now())
        return str(rows[0][0]) if rows else None

    async def grant(self, family: str) -> Grant | None:
        sql = "SELECT * FROM oauth_grants WHERE family = $1 AND expires_at > $2"
        rows = await self._fetch(sql, family, now())
        return Grant(*rows[0]) if rows else None

    async def holder(self, access: str, issued_after: int) -> str | None:
        sql = "SELECT slug FROM oauth_grants WHERE access = $1 AND spent_at > $2"
        rows = await self._fetch(sql, access, issued_after)
        return str(rows[0][0]) if rows else None

    def add_client(self, client_id: str, metadata: str, expires_at: int) -> Statement:
        sql = "INSERT INTO oauth_clients VALUES ($1, $2, $3)"
        return Statement(sql, (client_id, metadata, expires_at))

    def keep_client(self, client_id: str, until: int) -> Statement:
        sql = "UPDATE oauth_clients SET expires_at = $2 WHERE id = $1"
        return Statement(sql, (client_id, until))

    def add_grant(self, grant: Grant) -> Statement:
        sql = "INSERT INTO oauth_grants VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)"
        return Statement(sql, tuple(grant))

    def exchange(self, grant: Grant, once: str, access: str, expires_at: int) -> Statement:
        """Of all who read the same grant, only one gets through."""
        sql = """UPDATE oauth_grants SET once = $3, access = $4, expires_at = $5, request = NULL,
            spent = $2, spent_at = $6 WHERE family = $1 AND once = $2"""
        arguments = (grant.family, grant.once, once, access, expires_at, now())
        return Statement(sql, arguments, guard=True)

    def revoke(self, grant: Grant) -> Statement:
        return Statement("DELETE FROM oauth_grants WHERE family = $1", (grant.family,))

    def forget_expired(self) -> list[Statement]:
        return [
            Statement(f"DELETE FROM {table} WHERE expires_at < $1", (now(),))
            for table in ("oauth_grants", "oauth_clients")
        ]
