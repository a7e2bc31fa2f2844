"""The REST API's routes: users, games, moves, event streams and operations."""

import asyncio
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query
from fastapi.routing import APIRoute
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import TypeAdapter
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.record import Record
from fogtable.core.validation import read
from fogtable.server import calls, metrics
from fogtable.server.briefing import briefing
from fogtable.server.http import (
    Anyone,
    Caller,
    JsonResponse,
    MaybeSignedIn,
    PlainRoute,
    SignedIn,
    document,
    negotiated,
    read_object,
)
from fogtable.server.rest import schemas
from fogtable.server.rest.openapi import documented
from fogtable.service.accounts import MAX_NAME, NewUser, player_of
from fogtable.service.lifecycle import TableRequest
from fogtable.service.lists import MAX_PAGE_SIZE, PAGE_SIZE, STATUSES, read_filter
from fogtable.store.accounts import User

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE)]
Cursor = Annotated[str, Query(description="The `next_cursor` of the page before.")]


_users = APIRouter(tags=["users"])

_NO_STORE = {"Cache-Control": "no-store", "Vary": "Accept"}

Name = Annotated[
    str, Query(description=f"Part of a name, in any letter case: up to {MAX_NAME} characters.")
]


@_users.get("/users/new", **documented(schemas.FormToken, also="text/html"))
async def get_form_token(caller: Anyone) -> Response:
    """The sign-up form or, with `Accept: application/json`, its token."""
    return JsonResponse({"form_token": caller.node.signup.form_token()}, headers=_NO_STORE)


@_users.post("/users", **documented(NewUser, 422, status=201, body="SignUpForm"))
async def sign_up(caller: Anyone) -> Response:
    """Makes an account, from a form token that is 3 seconds old. The token is shown only here."""
    form = await read_object(caller.request)
    with caller.limits.sign_up(caller.address):
        user = await caller.node.signup.submit(
            form.get("name"), form.get("form_token"), form.get("website")
        )
    return JsonResponse(user, 201, _NO_STORE)


@_users.get("/users", **documented(schemas.UserList, also="text/html"))
async def list_users(
    caller: Anyone, name: Name = "", cursor: Cursor = "", limit: Limit = PAGE_SIZE
) -> Response:
    """Finds users by name. The names that begin with it come first."""
    members, next_cursor = await caller.node.directory.search(name, cursor, limit)
    users = [player_of(member.user) for member in members]
    return negotiated(schemas.UserList(users=users, next_cursor=next_cursor))


@_users.get("/users/me", **documented(schemas.Profile, token="required"))
async def get_me(caller: SignedIn) -> Response:
    """The account that the token belongs to."""
    return await _profile(caller, caller.user)


@_users.get("/users/{slug}", **documented(schemas.Profile, 404, also="text/html"))
async def get_user(caller: Anyone, slug: str) -> Response:
    """A player's page or, with `Accept: application/json`, their standings."""
    return await _profile(caller, await caller.node.accounts.find(slug))


@_users.post(
    "/users/{slug}/start",
    **documented(
        schemas.NewGame,
        404,
        status=201,
        token="required",
        body=f"{calls.MINESWEEPER}.config",
        body_required=False,
        idempotent=True,
    ),
)
async def start_game(caller: SignedIn, slug: str, rated: bool = False) -> Response:
    """Starts a new Minesweeper game: 9×9 with 10 mines, unless the body is a config."""
    config = await read_object(caller.request)
    return JsonResponse((await calls.start(caller, slug, config, rated)).body, 201)


@_users.get("/users/{slug}/games", **documented(schemas.GameList, 404))
async def list_user_games(
    caller: Anyone, slug: str, cursor: Cursor = "", limit: Limit = PAGE_SIZE
) -> Response:
    """A user's games, newest first."""
    user = await caller.node.accounts.find(slug)
    return JsonResponse(await caller.node.lists.games_of(user, cursor, limit))


@_users.post("/users/{slug}/disable", **documented(schemas.Profile, 404, token="required"))
async def disable_user(caller: SignedIn, slug: str) -> Response:
    """For admins: stops an account's token working, and takes it off the leaderboards."""
    return await _set_disabled(caller, slug, True)


@_users.post("/users/{slug}/enable", **documented(schemas.Profile, 404, token="required"))
async def enable_user(caller: SignedIn, slug: str) -> Response:
    """For admins: undoes `disable`."""
    return await _set_disabled(caller, slug, False)


@_users.get("/leaderboards/{name}", **documented(schemas.Leaderboard, 404, also="text/html"))
async def get_leaderboard(
    caller: Anyone, name: str, cursor: Cursor = "", limit: Limit = PAGE_SIZE
) -> Response:
    """The best players of a leaderboard, such as `beginner` or `spy-alley-masters`."""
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


_games = APIRouter(tags=["games"])
_opening = APIRouter(tags=["games"], route_class=PlainRoute)

_TABLE_REQUEST = TypeAdapter(TableRequest)

Wait = Annotated[
    float,
    Query(
        ge=0,
        description="Seconds to hold the answer until it is the caller's turn or the game is over. "
        f"More than {calls.MAX_WAIT} counts as {calls.MAX_WAIT}.",
    ),
]


@_opening.post(
    "/games",
    **documented(schemas.NewGame, status=201, token="required", body="NewTable", idempotent=True),
)
async def create_game(caller: SignedIn) -> Response:
    """Opens a table. The caller takes a seat, and each of `bots` another."""
    request = read(_TABLE_REQUEST, await read_object(caller.request))
    return JsonResponse((await calls.create(caller, request)).body, 201)


@_games.get("/games", **documented(schemas.GameList, 404, also="text/html"))
async def list_games(
    caller: Anyone,
    status: Annotated[str, Query(description=f"One of {', '.join(STATUSES)}.")] = "",
    kind: str = "",
    player: Annotated[str, Query(description="A slug: only that user's games.")] = "",
    bots: Annotated[bool, Query(description="False leaves out games of house bots alone.")] = True,
    cursor: Cursor = "",
    limit: Limit = PAGE_SIZE,
) -> Response:
    """Games, newest first. Those `waiting` have a free seat, and any that is over is `finished`."""
    user = await caller.node.accounts.find(player) if player else None
    page = await caller.node.lists.games(read_filter(kind, status, user, bots), cursor, limit)
    return negotiated(page.to_json())


@_games.post(
    "/games/{public_id}/join",
    **documented(schemas.GameAnswer, 404, 409, token="required", idempotent=True),
)
async def join_game(caller: SignedIn, public_id: str) -> Response:
    """Takes a free seat. Play begins when the last one fills."""
    return JsonResponse((await calls.join(caller, public_id)).body)


@_games.get(
    "/games/{public_id}/state",
    **documented(schemas.GameAnswer, 404, token="optional", also="text/plain"),
)
async def get_state(caller: MaybeSignedIn, public_id: str, wait: Wait = 0) -> Response:
    """The game as the caller's seat or a spectator sees it; in words with `Accept: text/plain`."""
    answer = await calls.state(caller, public_id, wait if caller.request.method == "GET" else 0)
    if caller.request.headers.get("accept", "").startswith("text/plain"):
        text = briefing(answer.snapshot, caller.slug) + "\n"
        return PlainTextResponse(text, headers={"Vary": "Accept"})
    return negotiated(answer.body)


@_games.post(
    "/games/{public_id}/end",
    **documented(schemas.GameAnswer, 404, token="required", idempotent=True),
)
async def end_game(caller: SignedIn, public_id: str) -> Response:
    """Closes a finished game, resigns from a running one, or leaves a waiting one."""
    return JsonResponse((await calls.end(caller, public_id)).body)


@_games.get("/games/{public_id}/record", **documented(Record, 404, 409))
async def get_record(caller: Anyone, public_id: str) -> Response:
    """The finished game with its seed, for `fogtable verify`."""
    return document(await caller.node.analyses.record(public_id, caller.name))


@_games.get("/games/{public_id}/review", **documented(schemas.Review, 404, 409))
async def get_review(caller: Anyone, public_id: str) -> Response:
    """A verdict for each move of the finished game."""
    return document(await caller.node.analyses.review(public_id, caller.name))


@_games.get("/games/{public_id}/odds", **documented(schemas.Odds, 404, 409))
async def get_odds(caller: Anyone, public_id: str, version: int | None = None) -> Response:
    """The exact odds, now or at an earlier version. For a rated game, only once it is over."""
    return document(await caller.node.analyses.odds(public_id, version, caller.name))


@_games.get("/rules", **documented(schemas.Rules))
async def get_rules(kind: str = "") -> Response:
    """The rules and house bots of one kind of game, or of all."""
    return JsonResponse(calls.rules(kind))


_moves = APIRouter(tags=["moves"], route_class=PlainRoute)


def _move(body: str, answer: type = schemas.CellAnswer) -> Json:
    return documented(answer, 404, 409, 422, token="required", body=body, idempotent=True)


@_moves.post("/games/{public_id}/open", name="open", **_move("Cell"))
async def open_cell(caller: SignedIn, public_id: str) -> Response:
    """Minesweeper: opens a cell."""
    return await _click(caller, public_id, "open")


@_moves.post("/games/{public_id}/actions", name="actions", **_move("Action", schemas.ActionAnswer))
async def act(caller: SignedIn, public_id: str) -> Response:
    """Plays any game's action."""
    action = await read_object(caller.request)
    return JsonResponse((await calls.act(caller, public_id, action)).body)


@_moves.post("/games/{public_id}/batch", **_move("BatchRequest", schemas.BatchAnswer))
async def batch(caller: SignedIn, public_id: str) -> Response:
    """Plays actions until one is refused, the turn passes or the game ends. None is undone."""
    body = await read_object(caller.request)
    return JsonResponse((await calls.batch(caller, public_id, body)).body)


@_moves.post("/games/{public_id}/flag", **_move("FlagCell"))
async def flag(caller: SignedIn, public_id: str) -> Response:
    """Minesweeper: puts a flag on or takes it off."""
    return await _click(caller, public_id, "flag")


@_moves.post("/games/{public_id}/chord", **_move("Cell"))
async def chord(caller: SignedIn, public_id: str) -> Response:
    """Minesweeper: opens round a fully flagged number."""
    return await _click(caller, public_id, "chord")


async def _click(caller: Caller, public_id: str, name: str) -> Response:
    cell = await read_object(caller.request)
    return JsonResponse((await calls.click(caller, public_id, name, cell)).body)


_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # or nginx holds frames back
]


class EventStream(Response):
    """FastAPI's own would encode each frame again for every spectator."""

    def __init__(self, caller: Caller, public_id: str, after: int) -> None:
        super().__init__()
        self._caller = caller
        self._public_id = public_id
        self._after = after

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._caller.limits.stream(self._caller.address), metrics.STREAMS.track_inprogress():
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if scope["method"] == "HEAD":
                await send({"type": "http.response.body"})
                return
            async with asyncio.TaskGroup() as group:
                sending = group.create_task(self._send_frames(send))
                listening = group.create_task(_until_disconnect(receive))
                sending.add_done_callback(lambda _: listening.cancel())
                listening.add_done_callback(lambda _: sending.cancel())

    async def _send_frames(self, send: Send) -> None:
        async def write(chunk: bytes) -> None:
            await send({"type": "http.response.body", "body": chunk, "more_body": bool(chunk)})

        caller = self._caller
        frames = caller.node.feed.follow(self._public_id, self._after, caller.name)
        await write(b": connected\n\n")
        with suppress(Rejected):  # an outage ends the stream, and the reader resumes it
            async with aclosing(frames):
                async for frame in frames:
                    await write(
                        b"id: %d\ndata: %b\n\n" % (frame.version, frame.encode(caller.slug))
                        if frame
                        else b": still here\n\n"
                    )
        await write(b"")


async def _until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


_DETAILS = documented(None, 404, token="optional", also="text/event-stream")
_DETAILS["responses"][204] = {"description": "The game has ended, and nothing was missed."}


@_games.get("/games/{public_id}/events", **_DETAILS)
async def follow_game(
    caller: MaybeSignedIn,
    public_id: str,
    after: Annotated[int, Query(ge=0, description="Start after this version.")] = 0,
    last_event_id: Annotated[int | None, Header(ge=0, description="Overrides `after`.")] = None,
) -> Response:
    """For each version, `{version, seat, events, story, comment, game}` with it as the id."""
    table = (await caller.node.history.latest(public_id)).table
    after = after if last_event_id is None else last_event_id
    if after > table.version:
        raise malformed(f"The game is only at version {table.version}.")
    if after == table.version and table.status == "ended":
        return Response(status_code=204)  # tells a browser to stop reconnecting
    return EventStream(caller, public_id, after)


_operations = APIRouter(tags=["operations"])


@_operations.get("/healthz", **documented(schemas.Health))
async def check_health(caller: Anyone) -> Response:
    """200 while the database answers, takes writes and shows no damage."""
    await caller.node.store.database.check()
    return JsonResponse({"status": "ok"})


@_operations.get("/metrics", **documented(None, also="text/plain"))
async def get_metrics() -> Response:
    """Metrics for Prometheus."""
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)


ROUTERS = [_users, _opening, _games, _moves, _operations]
PLAIN_ROUTES = [*_moves.routes, *_opening.routes]

_ROUTES = [route for router in ROUTERS for route in router.routes if isinstance(route, APIRoute)]


def head_router() -> APIRouter:
    """HEAD wherever there is GET, by the same handler. Uvicorn leaves out the body."""
    router = APIRouter(include_in_schema=False)
    for route in _ROUTES:
        if route.methods == {"GET"}:
            router.head(route.path)(route.endpoint)
    return router


def methods_at(path: str) -> set[str]:
    routes = (route for route in _ROUTES if route.path_regex.match(path))
    methods = {method for route in routes for method in route.methods or ()}
    return methods | {"HEAD"} if "GET" in methods else methods
