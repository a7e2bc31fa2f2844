"""Signing up, and a user's games and standings."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from fogtable.core.errors import Rejected
from fogtable.server import commands
from fogtable.server.http.bodies import read_object
from fogtable.server.http.caller import Anyone, Caller, Player
from fogtable.server.http.responses import JsonResponse, negotiated
from fogtable.server.rest import schemas
from fogtable.server.rest.openapi import documented
from fogtable.server.rest.paging import Cursor, Limit
from fogtable.service.accounts import MAX_NAME, NewUser, player_of
from fogtable.service.lists import PAGE_SIZE
from fogtable.store.accounts import User

router = APIRouter(tags=["users"])

_NO_STORE = {"Cache-Control": "no-store", "Vary": "Accept"}

Name = Annotated[
    str, Query(description=f"Part of a name, in any letter case: up to {MAX_NAME} characters.")
]


@router.get("/users/new", **documented(schemas.FormToken, also="text/html"))
async def get_form_token(caller: Anyone) -> Response:
    """The sign-up form or, with `Accept: application/json`, its token."""
    return JsonResponse({"form_token": caller.node.signup.form_token()}, headers=_NO_STORE)


@router.post("/users", **documented(NewUser, 422, status=201, body="SignUpForm"))
async def sign_up(caller: Anyone) -> Response:
    """Makes an account, from a form token that is 3 seconds old. The token is shown only here."""
    form = await read_object(caller.request)
    with caller.limits.sign_up(caller.address):
        user = await caller.node.signup.submit(
            form.get("name"), form.get("form_token"), form.get("website")
        )
    return JsonResponse(user, 201, _NO_STORE)


@router.get("/users", **documented(schemas.UserList, also="text/html"))
async def list_users(
    caller: Anyone, name: Name = "", cursor: Cursor = "", limit: Limit = PAGE_SIZE
) -> Response:
    """Finds users by name. The names that begin with it come first."""
    members, next_cursor = await caller.node.directory.search(name, cursor, limit)
    users = [player_of(member.user) for member in members]
    return negotiated(schemas.UserList(users=users, next_cursor=next_cursor))


@router.get("/users/me", **documented(schemas.Profile, token="required"))
async def get_me(caller: Player) -> Response:
    """The account that the token belongs to."""
    return await _profile(caller, caller.user)


@router.get("/users/{slug}", **documented(schemas.Profile, 404, also="text/html"))
async def get_user(caller: Anyone, slug: str) -> Response:
    """A player's page or, with `Accept: application/json`, their standings."""
    return await _profile(caller, await caller.node.accounts.find(slug))


@router.post(
    "/users/{slug}/start",
    **documented(
        schemas.NewGame,
        404,
        status=201,
        token="required",
        body=f"{commands.MINESWEEPER}.config",
        body_required=False,
        idempotent=True,
    ),
)
async def start_game(caller: Player, slug: str, rated: bool = False) -> Response:
    """Starts a new Minesweeper game: 9×9 with 10 mines, unless the body is a config."""
    config = await read_object(caller.request)
    return JsonResponse((await commands.start(caller, slug, config, rated)).body, 201)


@router.get("/users/{slug}/games", **documented(schemas.GameList, 404))
async def list_user_games(
    caller: Anyone, slug: str, cursor: Cursor = "", limit: Limit = PAGE_SIZE
) -> Response:
    """A user's games, newest first."""
    user = await caller.node.accounts.find(slug)
    return JsonResponse(await caller.node.lists.games_of(user, cursor, limit))


@router.post("/users/{slug}/disable", **documented(schemas.Profile, 404, token="required"))
async def disable_user(caller: Player, slug: str) -> Response:
    """For admins: stops an account's token working, and takes it off the leaderboards."""
    return await _set_disabled(caller, slug, True)


@router.post("/users/{slug}/enable", **documented(schemas.Profile, 404, token="required"))
async def enable_user(caller: Player, slug: str) -> Response:
    """For admins: undoes `disable`."""
    return await _set_disabled(caller, slug, False)


@router.get("/leaderboards/{name}", **documented(schemas.Leaderboard, 404, also="text/html"))
async def get_leaderboard(
    caller: Anyone, name: str, cursor: Cursor = "", limit: Limit = PAGE_SIZE
) -> Response:
    """The best players of `beginner`, `intermediate`, `expert` or `spy-alley`."""
    return negotiated(await caller.node.ratings.leaderboard(name, cursor, limit))


async def _set_disabled(caller: Caller, slug: str, disabled: bool) -> Response:
    if caller.user.role != "admin" or slug == caller.slug:
        raise Rejected("forbidden", "Only an admin can do this, and only to another account.")
    return await _profile(caller, await caller.node.accounts.set_disabled(slug, disabled))


async def _profile(caller: Caller, user: User) -> Response:
    profile = schemas.Profile(
        **player_of(user),
        disabled=user.disabled,
        standings=await caller.node.ratings.of_user(user),
    )
    return negotiated(profile)
