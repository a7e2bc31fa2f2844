"""The calls that REST and MCP share. Each gives the game's moment and the API's answer."""

from typing import NamedTuple

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.registry import find_game, games
from fogtable.server.caller import Caller
from fogtable.service.moment import Moment
from fogtable.service.terms import Terms

MINESWEEPER = "minesweeper"
MAX_WAIT = 50


class Answer(NamedTuple):
    moment: Moment
    body: Json


async def create(caller: Caller, terms: Terms, route: str = "create") -> Answer:
    retry = caller.retry(route, terms.model_dump())
    moment = await caller.node.tables.create(caller.user, terms, retry)
    public_id = moment.table.public_id
    game = moment.game(caller.slug)
    return Answer(moment, {"public_id": public_id, "game_url": f"/games/{public_id}", "game": game})


async def start(caller: Caller, slug: str, config: Json, rated: bool) -> Answer:
    if slug != caller.user.slug:
        await caller.node.accounts.find(slug)
        raise Rejected("forbidden", f"You can start games only as yourself, {caller.user.slug}.")
    return await create(caller, Terms(kind=MINESWEEPER, config=config, rated=rated), "start")


async def join(caller: Caller, public_id: str) -> Answer:
    retry = caller.retry(f"join {public_id}")
    return _game(caller, await caller.node.tables.join(public_id, caller.user, retry))


async def end(caller: Caller, public_id: str) -> Answer:
    retry = caller.retry(f"end {public_id}")
    return _game(caller, await caller.node.tables.end(public_id, caller.user, retry))


async def act(caller: Caller, public_id: str, action: Json) -> Answer:
    retry = caller.retry(f"act {public_id}", action)
    moment = await caller.node.tables.act(public_id, caller.user, action, retry)
    return Answer(moment, {"game": moment.game(caller.slug), "events": moment.events(caller.slug)})


async def click(caller: Caller, public_id: str, name: str, cell: Json) -> Answer:
    """Minesweeper's open, flag and chord."""
    retry = caller.retry(f"{name} {public_id}", cell)
    action = {**cell, "type": name}
    moment = await caller.node.tables.act(public_id, caller.user, action, retry, MINESWEEPER)
    events = moment.events(caller.slug)
    changed = [each for event in events for each in event.get("changed_cells", ())]
    return Answer(moment, {"game": moment.game(caller.slug), "changed_cells": changed})


async def state(caller: Caller, public_id: str, wait: float = 0) -> Answer:
    """The game now or, with `wait`, once it is the caller's turn or over."""

    def is_ready(moment: Moment) -> bool:
        table = moment.table
        return bool(
            table.outcome or (table.to_move and table.to_move == table.seat_of(caller.slug))
        )

    moment = await caller.node.history.latest(public_id)
    if wait and not is_ready(moment):
        with caller.limits.stream(caller.address):
            # A little under the limit, so that the answer itself arrives within it.
            moment = await caller.node.feed.wait(moment, is_ready, min(wait, MAX_WAIT - 0.5))
    return _game(caller, moment)


def rules(kind: str | None) -> Json:
    chosen = [find_game(kind)] if kind else games()
    return {
        "games": [
            {"kind": game.kind, "title": game.title, "rules": game.rules, "bots": list(game.bots)}
            for game in chosen
        ]
    }


def _game(caller: Caller, moment: Moment) -> Answer:
    return Answer(moment, {"game": moment.game(caller.slug)})
