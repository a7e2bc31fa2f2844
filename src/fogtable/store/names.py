"""Finding users by any part of their name, at a cost that does not grow with their number.

A part of a name is the start of one of its tails, so the tails that match are a range of an index.
A part may come twice in a name, and only its first place may count. So each tail is filed under
the length of the `shortest` part that starts there and nowhere earlier, and a search reads one
range for each length up to its own. "anna" has `anna` under 0, `nna` under 1 and `na` under 2.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from fogtable.core.names import folded
from fogtable.store.accounts import User
from fogtable.store.database import Database, Statement, placeholders
from fogtable.store.ranges import first_rows

_PAST_ALL_TEXT = b"\xff"
"""UTF-8 has no such byte."""


class Member(NamedTuple):
    user: User
    joined_at: int


class NameStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def search(self, part: str, after: User | None, limit: int) -> list[Member]:
        """The names that begin with `part` come first, in order. `after` must hold it too."""
        part = folded(part)
        start = part.encode()
        first, tail = _place(after.name, part) if after else (0, start)
        ranges = (
            f"""SELECT shortest, tail, slug FROM name_tails WHERE shortest = {shortest}
            AND (tail, slug) > {"($1, $2)" if shortest == first else "($4, '')"} AND tail < $3"""
            for shortest in range(first, len(part) + 1)
        )
        order = "shortest, tail, slug"
        sql = f"""SELECT slug, name, role, created_at
            FROM ({first_rows(ranges, order, limit)}) AS found JOIN users USING (slug)
            ORDER BY {order}"""
        later = [start] if first < len(part) else []
        slug = after.slug if after else ""
        rows = await self._fetch(sql, tail, slug, start + _PAST_ALL_TEXT, *later)
        return [Member(User(row[0], row[1], row[2]), row[3]) for row in rows]

    async def namesakes(self, slugs: Collection[str]) -> set[str]:
        """Those of these users whose name somebody else has too."""
        sql = f"""SELECT slug FROM users WHERE slug IN ({placeholders(len(slugs))})
            AND (SELECT slug FROM users AS alike WHERE alike.folded = users.folded
                ORDER BY slug LIMIT 1 OFFSET 1) IS NOT NULL"""
        return {row[0] for row in await self._fetch(sql, *slugs)} if slugs else set()

    async def unfiled(self, limit: int) -> list[User]:
        sql = "SELECT slug, name, role, disabled FROM users WHERE folded IS NULL LIMIT $1"
        rows = await self._fetch(sql, limit)
        return [User(row[0], row[1], row[2], bool(row[3])) for row in rows]

    def file(self, user: User) -> list[Statement]:
        """A disabled user keeps their name, but no search finds them."""
        name = folded(user.name)
        fold = Statement("UPDATE users SET folded = $2 WHERE slug = $1", (user.slug, name.encode()))
        if user.disabled:
            return [fold, Statement("DELETE FROM name_tails WHERE slug = $1", (user.slug,))]
        columns = [each for shortest, tail in _tails(name) for each in (shortest, tail.encode())]
        rows = (f"({placeholders(2, first)}, $1)" for first in range(2, len(columns) + 2, 2))
        sql = f"INSERT INTO name_tails VALUES {', '.join(rows)} ON CONFLICT DO NOTHING"
        return [fold, Statement(sql, (user.slug, *columns))]


def _tails(name: str) -> Iterator[tuple[int, str]]:
    yield 0, name
    for start in range(1, len(name)):
        for end in range(start + 1, len(name) + 1):
            if name.find(name[start:end]) == start:
                yield end - start, name[start:]
                break


def _place(name: str, part: str) -> tuple[int, bytes]:
    """Where a search for `part` finds this name."""
    return next(
        (shortest, tail.encode())
        for shortest, tail in _tails(folded(name))
        if tail.startswith(part)
    )
