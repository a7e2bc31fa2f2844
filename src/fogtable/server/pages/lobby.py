"""The front page, and the list of all games."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, zip_longest
from weakref import WeakKeyDictionary

from markupsafe import Markup
from starlette.responses import Response

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.registry import find_game, kinds, leaderboards
from fogtable.server.http.caller import Caller
from fogtable.server.pages.render import fill, html, page
from fogtable.service.node import Node
from fogtable.service.tables.snapshot import summary

BOARDS = 6
ROWS = 8

_CANDIDATES = 30
_FRESH_SECONDS = 0.5
_IDLE_SECONDS = 120
_LINGER_SECONDS = 4
"""How long a finished game keeps its board, so that one sees how it ended."""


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


async def all_games(caller: Caller) -> Response:
    query = caller.request.query_params
    kind, status = query.get("kind", ""), query.get("status", "")
    found = await caller.node.lists.games(kind, status, query.get("cursor"))
    chosen = {"kind": kind and find_game(kind).kind, "status": status}
    return page(caller, "games.html", chosen=chosen, **found)


async def _read(node: Node) -> str:
    return await _OVERVIEWS.setdefault(node, _Overview()).read(node)


async def _build(node: Node) -> str:
    results = [game for game in await node.lists.results(2 * ROWS) if not game["free_seats"]]
    just_over = [game for game in results if _quiet_for(game) < _LINGER_SECONDS]
    queues = []
    for kind in kinds():
        playing = (await node.lists.games(kind, "playing", limit=_CANDIDATES))["games"]
        ended = [game for game in just_over if game["kind"] == kind]
        # Oldest first, so that a new game does not push out one that somebody is following.
        queues.append(sorted(playing[::-1] + ended, key=_dullness))
    # The kinds take turns, so that the busiest does not crowd the others out.
    in_turns = filter(None, chain.from_iterable(zip_longest(*queues)))
    chosen = dict.fromkeys(game["public_id"] for game in sorted(in_turns, key=_dullness))
    boards = []
    for public_id in list(chosen)[:BOARDS]:
        with suppress(Rejected):  # a demo game may have been pruned meanwhile
            snapshot = await node.history.latest(public_id)
            picture = snapshot.position.game.picture
            boards.append(
                (summary(snapshot.table), picture and picture.sketch(snapshot.view(None)))
            )
    waiting = (await node.lists.games(status="waiting", limit=ROWS))["games"]
    leaders = {
        name: entry
        for name in leaderboards()
        for entry in (await node.ratings.leaderboard(name, None, 1))["entries"]
    }
    return fill(
        "overview.html", boards=boards, waiting=waiting, results=results[:ROWS], leaders=leaders
    )


def _dullness(game: Json) -> tuple[bool, bool]:
    """Games in which something happens come first, and among them those that visitors play."""
    return _quiet_for(game) > _IDLE_SECONDS, all(seat["bot"] for seat in game["seats"])


def _quiet_for(game: Json) -> float:
    return (datetime.now(UTC) - datetime.fromisoformat(game["updated_at"])).total_seconds()
