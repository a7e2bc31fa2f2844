"""Lists of hosted games. Whatever the filter, a page costs the same however many are stored."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple, get_args

import orjson

from fogtable.store.database import Database
from fogtable.store.table import Status, Table


class Filter(NamedTuple):
    kind: str | None = None
    statuses: Sequence[Status] = get_args(Status)
    player: str | None = None
    bots: bool = True
    """Whether to list the games between house bots alone."""
    wins: bool = False
    """Only the games that `player` won, in place of `statuses`."""
    results: bool = False
    """Only the games that began and are over, in place of `statuses`. It takes no `player`."""

    def time_of(self, table: Table) -> int:
        """What the list is sorted by: when a result came, or else when the table was made."""
        return (self.results and table.finished_at) or table.created_at


class Bookmark(NamedTuple):
    """Where a game stands in a list."""

    time: int
    public_id: str


_TOP = Bookmark(2**62, "")


class ListStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def older(self, wanted: Filter, than: Bookmark | None, limit: int) -> list[Table]:
        """Newest first."""
        return await self._beyond(wanted, than or _TOP, "<", "at DESC, id DESC", limit)

    async def newer(self, wanted: Filter, than: Bookmark, limit: int) -> list[Table]:
        """Oldest first."""
        return await self._beyond(wanted, than, ">", "at, id", limit)

    async def _beyond(
        self, wanted: Filter, place: Bookmark, sign: str, order: str, limit: int
    ) -> list[Table]:
        source, key = ("seats", "match_id") if wanted.player else ("matches", "id")
        columns = {"slug": wanted.player, "kind": wanted.kind}
        given = {column: value for column, value in columns.items() if value}
        equal = "".join(f" AND {column} = ${number}" for number, column in enumerate(given, 3))
        stages = ["won = 1"] if wanted.wins else [f"status = '{each}'" for each in wanted.statuses]
        time = "created_at"
        if wanted.results:
            time, stages = "finished_at", ["finished_at IS NOT NULL AND unplayed = 0"]
        ranges = (
            f"""SELECT {time} AS at, {key} AS id FROM {source} WHERE {stage}
            AND bots_only = {bots_only}{equal} AND ({time}, {key}) {sign} ($1, $2)"""
            for stage, bots_only in product(stages, [0, 1] if wanted.bots else [0])
        )
        sql = f"""SELECT (SELECT facts FROM matches WHERE id = listed.id)
            FROM ({_first_rows(ranges, order, limit)}) AS listed ORDER BY {order}"""
        return _tables(await self._fetch(sql, *place, *given.values()))


def _first_rows(selects: Iterable[str], order: str, limit: int) -> str:
    """SQL for the first rows of all `selects` together, each of which an index has in `order`.

    No range is read past the limit, so the cost does not grow with the table. Given `IN` or `OR`
    instead, either database may sort all that match, or pass over all that do not.
    """
    first = f"ORDER BY {order} LIMIT {limit:d}"
    ranges = (f"SELECT * FROM ({select} {first}) AS part" for select in selects)
    return f"{' UNION ALL '.join(ranges)} {first}"


def _tables(rows: Sequence[Sequence[Any]]) -> list[Table]:
    return [Table(**orjson.loads(row[0])) for row in rows]
