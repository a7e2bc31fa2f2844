"""What each account has stored, as the time by which its daily budget will have paid for it."""

from collections.abc import Iterable

from fogtable.store.database import Database, Statement, now

_BYTES_PER_VALUE = 32
"""Roughly what a value takes besides its text, in its row and in indexes."""


class BudgetStore:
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
