"""Users, the digests of their tokens, what sign-up must remember, and budgets of storage."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from fogtable.core.names import folded
from fogtable.store.database import Database, Statement, now, placeholders

Role = Literal["player", "admin", "bot"]


class User(NamedTuple):
    slug: str
    name: str
    role: Role = "player"
    disabled: bool = False


class Member(NamedTuple):
    user: User
    joined_at: int


class AccountStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def by_slug(self, slug: str) -> User | None:
        sql = "SELECT slug, name, role, disabled FROM users WHERE slug = $1"
        return _user(await self._database.fetch(sql, slug))

    async def by_token(self, digest: str) -> User | None:
        sql = """SELECT slug, name, role, disabled FROM tokens JOIN users USING (slug)
            WHERE digest = $1"""
        return _user(await self._database.fetch(sql, digest))

    async def search(self, part: str, after: User | None, limit: int) -> list[Member]:
        """The names that begin with `part` come first, in order. No disabled user is found."""
        order = 'CAST("position"(folded, $1) > 1 AS INTEGER), folded, slug'
        sql = f"""SELECT slug, name, role, created_at FROM users
            WHERE "position"(folded, $1) > 0 AND disabled = 0 AND ({order}) > ($2, $3, $4)
            ORDER BY {order} LIMIT $5"""
        wanted = _folded(part)
        last = (0, b"", "")
        if after:
            name = _folded(after.name)
            last = (int(not name.startswith(wanted)), name, after.slug)
        return _members(await self._database.fetch(sql, wanted, *last, limit))

    async def tagged(self, part: str, slug_start: str, limit: int) -> list[Member]:
        """Those whose name holds `part` and whose slug begins so. No disabled user is found."""
        sql = """SELECT slug, name, role, created_at FROM users
            WHERE substr(slug, 1, length($2)) = $2 AND "position"(folded, $1) > 0 AND disabled = 0
            ORDER BY slug LIMIT $3"""
        return _members(await self._database.fetch(sql, _folded(part), slug_start, limit))

    async def namesakes(self, slugs: Collection[str]) -> set[str]:
        """Those of these users whose name somebody else has too."""
        sql = f"""SELECT slug FROM users WHERE slug IN ({placeholders(len(slugs))})
            AND (SELECT slug FROM users AS alike WHERE alike.folded = users.folded
                ORDER BY slug LIMIT 1 OFFSET 1) IS NOT NULL"""
        return {row[0] for row in await self._database.fetch(sql, *slugs)} if slugs else set()

    async def unfolded(self, limit: int) -> list[User]:
        sql = "SELECT slug, name FROM users WHERE folded IS NULL LIMIT $1"
        return [User(*row) for row in await self._database.fetch(sql, limit)]

    async def shared_setting(self, name: str, default: str) -> str:
        """A value that every node agrees on: the first `default` that any of them offered."""
        select = "SELECT value FROM settings WHERE name = $1"
        if not (rows := await self._database.fetch(select, name)):
            insert = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT DO NOTHING"
            await self._database.write(Statement(insert, (name, default)))
            rows = await self._database.fetch(select, name)
        return str(rows[0][0])

    def add(self, user: User) -> Statement:
        sql = """INSERT INTO users (slug, name, role, disabled, created_at, folded)
            VALUES ($1, $2, $3, 0, $4, $5) ON CONFLICT DO NOTHING"""
        return Statement(sql, (user.slug, user.name, user.role, now(), _folded(user.name)))

    def fold(self, user: User) -> Statement:
        sql = "UPDATE users SET folded = $2 WHERE slug = $1"
        return Statement(sql, (user.slug, _folded(user.name)))

    def add_token(self, digest: str, slug: str) -> Statement:
        sql = "INSERT INTO tokens VALUES ($1, $2) ON CONFLICT DO NOTHING"
        return Statement(sql, (digest, slug), guard=True)

    def set_disabled(self, slug: str, disabled: bool) -> Statement:
        return Statement("UPDATE users SET disabled = $2 WHERE slug = $1", (slug, int(disabled)))

    def spend_form_token(self, nonce: str) -> Statement:
        sql = "INSERT INTO spent_form_tokens VALUES ($1, $2) ON CONFLICT DO NOTHING"
        return Statement(sql, (nonce, now()), guard=True)

    def forget_form_tokens(self, before: int) -> Statement:
        return Statement("DELETE FROM spent_form_tokens WHERE created_at < $1", (before,))


def _folded(name: str) -> bytes:
    """Both databases order bytes alike, in every locale."""
    return folded(name).encode()


def _members(rows: Sequence[Sequence[Any]]) -> list[Member]:
    return [Member(User(row[0], row[1], row[2]), row[3]) for row in rows]


def _user(rows: Sequence[Sequence[Any]]) -> User | None:
    return User(rows[0][0], rows[0][1], rows[0][2], bool(rows[0][3])) if rows else None


_BYTES_PER_VALUE = 32
"""Roughly what a value takes besides its text, in its row and in indexes."""


class BudgetStore:
    """What each account has stored, as the time by which its daily budget will have paid for it."""

    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def paid_at(self, slug: str) -> int:
        rows = await self._fetch("SELECT paid_at FROM budgets WHERE slug = $1", slug)
        return int(rows[0][0]) if rows else 0

    def charge(self, slug: str, cost: int) -> Statement:
        sql = """INSERT INTO budgets VALUES ($1, $2) ON CONFLICT (slug) DO UPDATE SET paid_at =
            CASE WHEN budgets.paid_at > $3 THEN budgets.paid_at + $4 ELSE $2 END"""
        time = now()
        return Statement(sql, (slug, time + cost, time, cost))


def bytes_written(statements: Iterable[Statement], *, updates: bool) -> int:
    """About how much the statements insert, and with `updates` how much they overwrite too."""
    return sum(
        _BYTES_PER_VALUE + (len(value.encode()) if isinstance(value, str) else 0)
        for statement in statements
        if updates or statement.sql.startswith("INSERT")
        for value in statement.arguments
    )
