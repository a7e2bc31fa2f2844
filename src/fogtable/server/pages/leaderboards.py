"""The leaderboards: the top of each, and each in full."""

import json

from starlette.responses import Response

from fogtable.core.registry import leaderboards
from fogtable.server.http.caller import Caller
from fogtable.server.pages.render import page

_PODIUM = 3
_RANKS_PER_PAGE = 50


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
    found = await node.ratings.leaderboard(name, cursor, _RANKS_PER_PAGE)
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
        previous_cursor=str(max(skipped - _RANKS_PER_PAGE, 0)) if skipped else None,
        namesakes=await node.directory.namesakes(entry["slug"] for entry in found["entries"]),
        **found,
    )
