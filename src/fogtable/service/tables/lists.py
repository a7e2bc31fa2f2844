"""Lists of games, a page at a time. They read public facts only."""

import re
from typing import get_args

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.registry import find_game
from fogtable.core.validation import quote
from fogtable.service.tables.snapshot import summary
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.matches import Cursor
from fogtable.store.table import Status, Table

PAGE_SIZE = 20
MAX_PAGE_SIZE = 100

_CURSOR = re.compile(r"([0-9]{1,18})-(g_[0-9a-f]{1,64})")


class Lists:
    def __init__(self, store: Store) -> None:
        self._matches = store.matches

    async def games(
        self,
        kind: str | None = None,
        status: str | None = None,
        cursor: str | None = None,
        limit: int = PAGE_SIZE,
    ) -> Json:
        if status and status not in get_args(Status):
            known = ", ".join(get_args(Status))
            raise malformed(f"status must be one of {known}, not {quote(status)}.")
        kind = find_game(kind).kind if kind else None
        return _page(await self._matches.newest(kind, status, _read(cursor), limit + 1), limit)

    async def games_of(self, user: User, cursor: str | None = None, limit: int = PAGE_SIZE) -> Json:
        return _page(await self._matches.of_user(user.slug, _read(cursor), limit + 1), limit)

    async def results(self, limit: int = PAGE_SIZE) -> list[Json]:
        """The games that finished last."""
        return [summary(table) for table in await self._matches.last_finished(limit)]


def _page(tables: list[Table], limit: int) -> Json:
    last = tables[limit - 1] if len(tables) > limit else None
    return {
        "games": [summary(table) for table in tables[:limit]],
        "next_cursor": f"{last.created_at}-{last.public_id}" if last else None,
    }


def _read(cursor: str | None) -> Cursor | None:
    if not cursor:
        return None
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise malformed("cursor must be the next_cursor of an earlier page.")
    return int(parts[1]), parts[2]
