"""What the pages' lists of games have in common."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from fogtable.core.game import Json
from fogtable.core.validation import Boolean, read
from fogtable.server.http.caller import Caller
from fogtable.service.lists import read_filter
from fogtable.service.snapshot import summary, timestamp
from fogtable.store.accounts import User
from fogtable.store.table import Table


class Row(NamedTuple):
    game: Json
    at: str
    """The time by which its list is sorted."""

    @classmethod
    def of(cls, table: Table, at: int | None = None) -> "Row":
        return cls(summary(table), timestamp(at or table.created_at))


class Listing(NamedTuple):
    """A page of games, and what its links need."""

    rows: list[Row]
    chosen: dict[str, str]
    """The filters in force, as a link writes them."""
    newer: str | None
    older: str | None
    namesakes: set[str]


class _Query(BaseModel):
    kind: str = ""
    status: str = ""
    """As in the API or, with a player, `wins`. Their own wins are not the games that are `won`."""
    bots: Boolean = True
    cursor: str = ""
    before: str = ""


_QUERY = TypeAdapter(_Query)


async def list_games(caller: Caller, player: User | None) -> Listing:
    node, query = caller.node, read(_QUERY, dict(caller.request.query_params))
    wins = player is not None and query.status == "wins"
    wanted = read_filter(query.kind, "" if wins else query.status, player, query.bots)
    wanted = wanted._replace(wins=wins)
    if query.before:
        tables, newer, older = await node.lists.newer_games(wanted, query.before)
    else:
        tables, newer, older = await node.lists.games(wanted, query.cursor)
    chosen = {
        "kind": wanted.kind or "",
        "status": query.status,
        "bots": "" if query.bots else "false",
    }
    namesakes = await node.directory.namesakes([*seated(tables), *filter(None, [wanted.player])])
    return Listing(list(map(Row.of, tables)), chosen, newer, older, namesakes)


def seated(tables: Iterable[Table]) -> Iterator[str]:
    return (seat["slug"] for table in tables for seat in table.seats)
