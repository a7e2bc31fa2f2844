"""The calls that REST and MCP share. Each gives the game's snapshot and the API's answer."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import TypeAdapter

from fogtable.core.bots import bot_names
from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.registry import find_game, games
from fogtable.core.validation import read
from fogtable.server.http import Caller, while_connected
from fogtable.service.commands import BatchRequest, Step
from fogtable.service.lifecycle import TableRequest
from fogtable.service.snapshot import Snapshot

MINESWEEPER = "minesweeper"
MAX_WAIT = 50

_BATCH_REQUEST = TypeAdapter(BatchRequest)


class Answer(NamedTuple):
    snapshot: Snapshot
    body: Json


async def create(caller: Caller, request: TableRequest, route: str = "create") -> Answer:
    retry = caller.retry(route, request.model_dump())
    snapshot = await caller.node.tables.create(caller.user, request, retry)
    public_id = snapshot.table.public_id
    game = snapshot.to_json(caller.slug)
    return Answer(
        snapshot, {"public_id": public_id, "game_url": f"/games/{public_id}", "game": game}
    )


async def start(caller: Caller, slug: str, config: Json, rated: bool) -> Answer:
    if slug != caller.user.slug:
        await caller.node.accounts.find(slug)
        raise Rejected("forbidden", f"You can start games only as yourself, {caller.user.slug}.")
    return await create(caller, TableRequest(kind=MINESWEEPER, config=config, rated=rated), "start")


async def join(caller: Caller, public_id: str) -> Answer:
    retry = caller.retry(f"join {public_id}")
    return _game(caller, await caller.node.tables.join(public_id, caller.user, retry))


async def end(caller: Caller, public_id: str) -> Answer:
    retry = caller.retry(f"end {public_id}")
    return _game(caller, await caller.node.tables.end(public_id, caller.user, retry))


async def act(caller: Caller, public_id: str, action: Json) -> Answer:
    retry = caller.retry(f"act {public_id}", action)
    snapshot = await caller.node.tables.act(public_id, caller.user, action, retry)
    return Answer(
        snapshot, {"game": snapshot.to_json(caller.slug), "events": snapshot.events(caller.slug)}
    )


async def click(caller: Caller, public_id: str, name: str, cell: Json) -> Answer:
    """Minesweeper's open, flag and chord."""
    retry = caller.retry(f"{name} {public_id}", cell)
    action = {**cell, "type": name}
    snapshot = await caller.node.tables.act(public_id, caller.user, action, retry, MINESWEEPER)
    events = snapshot.events(caller.slug)
    changed = [each for event in events for each in event.get("changed_cells", ())]
    return Answer(snapshot, {"game": snapshot.to_json(caller.slug), "changed_cells": changed})


async def batch(caller: Caller, public_id: str, body: Json, kind: str | None = None) -> Answer:
    """`body` is a `BatchRequest`. `kind` is for a tool that serves only one kind of game."""
    request = read(_BATCH_REQUEST, body)
    # Each action costs a request, whatever comes of it. The first was counted on arrival.
    caller.limits.count_request(caller.request.scope, len(request.actions) - 1)
    retry = caller.retry(f"batch {public_id}", body)
    change = await caller.node.tables.batch(public_id, caller.user, request, retry, kind)
    results = [_result(result, caller.slug) for result in change.results]
    results += [{"status": "skipped"} for _ in request.actions[len(results) :]]
    return Answer(change.after, {"game": change.after.to_json(caller.slug), "results": results})


async def state(caller: Caller, public_id: str, wait: float = 0) -> Answer:
    """The game now or, with `wait`, once it is the caller's turn or over."""

    def is_ready(snapshot: Snapshot) -> bool:
        table = snapshot.table
        return bool(
            table.outcome or (table.to_move and table.to_move == table.seat_of(caller.slug))
        )

    snapshot = await caller.node.history.latest(public_id)
    if wait and not is_ready(snapshot):
        # A little under the limit, so that the answer itself arrives within it.
        snapshot = await wait_for(caller, snapshot, is_ready, min(wait, MAX_WAIT - 0.5))
    return _game(caller, snapshot)


async def wait_for(
    caller: Caller, snapshot: Snapshot, ready: Callable[[Snapshot], bool], seconds: float
) -> Snapshot:
    """As `Feed.wait`, within the caller's limit, and given up if they hang up."""
    with caller.limits.stream(caller.address):
        async with while_connected(caller.request):
            snapshot = await caller.node.feed.wait(snapshot, ready, seconds, caller.name)
    return snapshot


def rules(kind: str | None) -> Json:
    chosen = [find_game(kind)] if kind else games()
    return {
        "games": [
            {"kind": game.kind, "title": game.title, "rules": game.rules, "bots": bot_names(game)}
            for game in chosen
        ]
    }


def _result(result: Step, slug: str | None) -> Json:
    if result is None:
        return {"status": "no_effect"}
    if isinstance(result, Rejected):
        return {"status": "refused", **result.to_json()}
    return {"status": "played", "version": result.table.version, "events": result.events(slug)}


def _game(caller: Caller, snapshot: Snapshot) -> Answer:
    return Answer(snapshot, {"game": snapshot.to_json(caller.slug)})
