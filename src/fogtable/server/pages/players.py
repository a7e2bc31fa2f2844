"""Players' pages and the leaderboards."""

import json

from starlette.responses import Response

from fogtable.core.registry import leaderboards
from fogtable.server.http.caller import Caller
from fogtable.server.pages.render import page

_RANKS_PER_PAGE = 50


async def player(caller: Caller, slug: str) -> Response:
    node = caller.node
    user = await node.accounts.find(slug)
    found = await node.lists.games_of(user, caller.request.query_params.get("cursor"))
    standings = await node.ratings.of_user(user)
    return page(caller, "player.html", user=user, standings=standings, **found)


async def leaderboard(caller: Caller, name: str) -> Response:
    cursor = caller.request.query_params.get("cursor")
    found = await caller.node.ratings.leaderboard(name, cursor, _RANKS_PER_PAGE)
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
        **found,
    )
