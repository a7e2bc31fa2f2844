"""Finding a game or a player."""

from starlette.responses import Response

from fogtable.server.http.caller import Caller
from fogtable.server.pages.render import page
from fogtable.server.pages.rows import list_games
from fogtable.service.accounts import player_of
from fogtable.service.lists import PAGE_SIZE
from fogtable.service.snapshot import timestamp


async def games(caller: Caller) -> Response:
    slug = caller.request.query_params.get("player")
    user = await caller.node.accounts.find(slug) if slug else None
    listing = await list_games(caller, user)
    listing.chosen["player"] = slug or ""
    return page(caller, "games.html", player=user and player_of(user), **listing._asdict())


async def players(caller: Caller) -> Response:
    directory, query = caller.node.directory, caller.request.query_params
    name, cursor = query.get("name", ""), query.get("cursor", "")
    members, next_cursor = await directory.search(name, cursor, PAGE_SIZE)
    return page(
        caller,
        "players.html",
        name=name.strip(),
        members=[(player_of(user), timestamp(joined_at)) for user, joined_at in members],
        is_first=not cursor,
        next_cursor=next_cursor,
        namesakes=await directory.namesakes(member.user.slug for member in members),
    )


async def player(caller: Caller, slug: str) -> Response:
    user = await caller.node.accounts.find(slug)
    return page(
        caller,
        "player.html",
        player=player_of(user),
        disabled=user.disabled,
        standings=await caller.node.ratings.of_user(user),
        **(await list_games(caller, user))._asdict(),
    )
