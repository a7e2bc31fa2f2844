"""The front page."""

import asyncio
import time
from contextlib import suppress
from itertools import chain, zip_longest
from typing import NamedTuple
from weakref import WeakKeyDictionary

from markupsafe import Markup
from starlette.responses import Response

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.registry import kinds, leaderboards
from fogtable.server.http import Caller
from fogtable.server.pages.lists import ListedGame, seated
from fogtable.server.pages.render import fill, html, page
from fogtable.service.node import Node
from fogtable.service.snapshot import summary
from fogtable.store.database import SECOND, now
from fogtable.store.lists import Filter
from fogtable.store.table import Table

BOARDS = 6
RESULTS = 8
TABLES = 4

_CANDIDATES = 30
_FRESH_SECONDS = 0.5
_IDLE = 120 * SECOND
_ABANDONED = 600 * SECOND
_LINGER = 4 * SECOND
"""How long a finished game keeps its board, so that one sees how it ended."""


class _More(NamedTuple):
    """How many did not fit."""

    number: int
    or_more: bool


class _Overview:
    """The part of the lobby that changes. However many poll it, it is built twice a second."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._text = ""
        self._stale_at = 0.0

    async def read(self, node: Node) -> str:
        async with self._lock:
            if time.monotonic() >= self._stale_at:
                self._text = await _build(node)
                self._stale_at = time.monotonic() + _FRESH_SECONDS
            return self._text


_OVERVIEWS: WeakKeyDictionary[Node, _Overview] = WeakKeyDictionary()


async def lobby(caller: Caller) -> Response:
    return page(caller, "lobby.html", overview=Markup(await _read(caller.node)))


async def overview(caller: Caller) -> Response:
    return html(await _read(caller.node))


async def _read(node: Node) -> str:
    return await _OVERVIEWS.setdefault(node, _Overview()).read(node)


async def _build(node: Node) -> str:
    results = (await node.lists.games(Filter(results=True), limit=RESULTS)).tables
    just_over = [table for table in results if now() - (table.finished_at or 0) < _LINGER]
    live, more_live = await _live_games(node, just_over)
    waiting = await node.lists.games(Filter(statuses=["waiting"]), limit=_CANDIDATES)
    leaders = {
        name: entry
        for name in leaderboards()
        for entry in (await node.ratings.leaderboard(name, None, 1))["entries"]
    }
    tables = waiting.tables[:TABLES]
    named = [*seated([*live, *results, *tables]), *(entry["slug"] for entry in leaders.values())]
    return fill(
        "overview.html",
        boards=await _boards(node, live),
        more_live=more_live,
        waiting=map(ListedGame.of, tables),
        more_waiting=_More(len(waiting.tables) - len(tables), bool(waiting.older)),
        results=[ListedGame.of(table, table.finished_at) for table in results],
        leaders=leaders,
        namesakes=await node.directory.namesakes(named),
    )


async def _live_games(node: Node, just_over: list[Table]) -> tuple[list[Table], _More]:
    queues, has_more = [], False
    for kind in kinds():
        # The house plays only a few at a time, so its games cannot fill this.
        playing = await node.lists.games(Filter(kind, ["playing"]), limit=_CANDIDATES)
        has_more |= bool(playing.older)
        ended = [table for table in just_over if table.kind == kind]
        # Oldest first, so that a new game does not push out one that somebody is following.
        queues.append(sorted(playing.tables[::-1] + ended, key=_dullness))
    # The kinds take turns, so that the busiest does not crowd the others out.
    in_turns = filter(None, chain.from_iterable(zip_longest(*queues)))
    ranked = list({table.public_id: table for table in sorted(in_turns, key=_dullness)}.values())
    return ranked[:BOARDS], _More(sum(not table.outcome for table in ranked[BOARDS:]), has_more)


def _dullness(table: Table) -> tuple[bool, bool, bool]:
    """A visitor who thinks for minutes still comes before the bots. One who has gone does not."""
    silence = now() - table.updated_at
    return silence > _ABANDONED, table.is_bots_only, silence > _IDLE


async def _boards(node: Node, tables: list[Table]) -> list[tuple[Json, Json | None]]:
    boards = []
    for table in tables:
        with suppress(Rejected):  # a demo game may have been pruned meanwhile
            snapshot = await node.history.latest(table.public_id)
            picture = snapshot.position.game.picture
            sketch = picture.sketch(snapshot.view(None)) if picture else None
            boards.append((summary(snapshot.table), sketch))
    return boards
