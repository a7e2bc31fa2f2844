"""Lists of games, a page at a time. They read public facts only."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.registry import find_game
from fogtable.core.validation import quote
from fogtable.service.snapshot import summary
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.lists import Bookmark, Filter
from fogtable.store.table import Status, Table

PAGE_SIZE = 20
MAX_PAGE_SIZE = 100

STATUSES: dict[str, Sequence[Status]] = {
    **{status: [status] for status in get_args(Status)},
    "finished": ["won", "lost", "ended"],
}

_CURSOR = re.compile(r"([0-9]{1,18})-(g_[0-9a-f]{1,64})")


class GamePage(NamedTuple):
    """Games, newest first, with the cursors that lead on from either end."""

    tables: list[Table]
    newer: str | None
    older: str | None

    def to_json(self) -> Json:
        return {"games": [summary(table) for table in self.tables], "next_cursor": self.older}


def read_filter(
    kind: str = "", status: str = "", player: User | None = None, bots: bool = True
) -> Filter:
    if status and status not in STATUSES:
        raise malformed(f"status must be one of {', '.join(STATUSES)}, not {quote(status)}.")
    return Filter(
        kind=find_game(kind).kind if kind else None,
        statuses=STATUSES[status] if status else get_args(Status),
        player=player.slug if player else None,
        bots=bots,
    )


class Lists:
    def __init__(self, store: Store) -> None:
        self._lists = store.lists

    async def games(self, wanted: Filter, cursor: str = "", limit: int = PAGE_SIZE) -> GamePage:
        """The newest games, or those that are older than the cursor."""
        tables = await self._lists.older(wanted, _read(cursor) if cursor else None, limit + 1)
        newer = _cursor(wanted, tables[0]) if cursor and tables else cursor or None
        older = _cursor(wanted, tables[limit - 1]) if len(tables) > limit else None
        return GamePage(tables[:limit], newer, older)

    async def newer_games(self, wanted: Filter, cursor: str, limit: int = PAGE_SIZE) -> GamePage:
        """The page before the cursor. Near the top that is the first page, which is full."""
        tables = await self._lists.newer(wanted, _read(cursor), limit + 1)
        top = _cursor(wanted, tables[-1]) if len(tables) > limit else ""
        return await self.games(wanted, top, limit)

    async def games_of(self, user: User, cursor: str = "", limit: int = PAGE_SIZE) -> Json:
        return (await self.games(Filter(player=user.slug), cursor, limit)).to_json()


def _cursor(wanted: Filter, table: Table) -> str:
    return f"{wanted.time_of(table)}-{table.public_id}"


def _read(cursor: str) -> Bookmark:
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise malformed("cursor must be the next_cursor of an earlier page.")
    return Bookmark(int(parts[1]), parts[2])
