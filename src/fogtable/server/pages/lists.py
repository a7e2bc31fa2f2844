"""The pages that list games, players and leaderboards."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter
from starlette.responses import RedirectResponse, Response

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.registry import leaderboards
from fogtable.core.validation import Boolean, read
from fogtable.server.http import Caller
from fogtable.server.pages.render import page
from fogtable.service.accounts import player_of
from fogtable.service.lists import PAGE_SIZE, read_filter
from fogtable.service.node import Node
from fogtable.service.snapshot import summary, timestamp
from fogtable.store.accounts import User
from fogtable.store.table import Table


class ListedGame(NamedTuple):
    game: Json
    at: str
    """The time by which its list is sorted."""
    is_out: bool = False
    """Whether the game goes on without the player whose list it is."""

    @classmethod
    def of(cls, table: Table, at: int | None = None, is_out: bool = False) -> "ListedGame":
        return cls(summary(table), timestamp(at or table.created_at), is_out)


class Listing(NamedTuple):
    """A page of games, and what its links need."""

    rows: list[ListedGame]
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
    wanted = wanted._replace(wins=wins, results=not player and query.status == "finished")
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
    rows = [
        ListedGame.of(table, wanted.time_of(table), await _is_out(node, table, wanted.player))
        for table in tables
    ]
    return Listing(rows, chosen, newer, older, namesakes)


async def _is_out(node: Node, table: Table, slug: str | None) -> bool:
    """Only the rules know, so this reads the state of a game that others could play on."""
    if table.status == "playing" and table.size > 1 and (seat := table.seat_of(slug)):
        with suppress(Rejected):  # its rules may be gone
            return (await node.history.latest(table.public_id)).position.is_out(seat)
    return False


def seated(tables: Iterable[Table]) -> Iterator[str]:
    return (seat["slug"] for table in tables for seat in table.seats)


async def games(caller: Caller) -> Response:
    slug = caller.request.query_params.get("player")
    user = await caller.node.accounts.find(slug) if slug else None
    listing = await list_games(caller, user)
    listing.chosen["player"] = slug or ""
    return page(caller, "games.html", player=user and player_of(user), **listing._asdict())


_GAME_ID = re.compile("[Gg]_[0-9a-f]{16}")


async def players(caller: Caller) -> Response:
    directory, query = caller.node.directory, caller.request.query_params
    name, cursor = query.get("name", ""), query.get("cursor", "")
    if _GAME_ID.fullmatch(name.strip()):
        return RedirectResponse(f"/games/{name.strip().lower()}", 303)
    members, next_cursor = await directory.look_up(name, cursor, PAGE_SIZE)
    return page(
        caller,
        "players.html",
        name=name.strip(),
        members=[(player_of(user), timestamp(joined_at)) for user, joined_at in members],
        is_first=not cursor,
        next_cursor=next_cursor,
        namesakes=await directory.namesakes(member.user.slug for member in members),
    )


_PODIUM = 3
RANKS_PER_PAGE = 50


async def podiums(caller: Caller) -> Response:
    node = caller.node
    tops = {
        name: (await node.ratings.leaderboard(name, None, _PODIUM))["entries"]
        for name in leaderboards()
    }
    namesakes = await node.directory.namesakes(e["slug"] for top in tops.values() for e in top)
    return page(caller, "leaderboards.html", tops=tops, namesakes=namesakes)


async def leaderboard(caller: Caller, name: str) -> Response:
    node, cursor = caller.node, caller.request.query_params.get("cursor")
    found = await node.ratings.leaderboard(name, cursor, RANKS_PER_PAGE)
    skipped = int(cursor or 0)
    rules = leaderboards()[name]
    config, bots = rules.leaderboards[name]
    terms = {
        "kind": rules.kind,
        "config": config,
        **({"bots": bots} if bots else {}),
        "rated": True,
    }
    return page(
        caller,
        "leaderboard.html",
        name=name,
        rules=rules,
        bots=bots,
        terms=json.dumps(terms),
        previous_cursor=str(max(skipped - RANKS_PER_PAGE, 0)) if skipped else None,
        namesakes=await node.directory.namesakes(entry["slug"] for entry in found["entries"]),
        **found,
    )
