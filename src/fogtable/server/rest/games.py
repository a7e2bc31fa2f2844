"""Creating, finding, joining, reading and ending games."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import TypeAdapter
from starlette.responses import PlainTextResponse, Response

from fogtable.core.record import Record
from fogtable.core.validation import read
from fogtable.server import commands
from fogtable.server.briefing import briefing
from fogtable.server.http.bodies import read_object
from fogtable.server.http.caller import Anyone, Player, Viewer
from fogtable.server.http.responses import JsonResponse, document, negotiated
from fogtable.server.http.routing import PlainRoute
from fogtable.server.rest import schemas
from fogtable.server.rest.openapi import documented
from fogtable.server.rest.paging import Cursor, Limit
from fogtable.service.lifecycle import TableRequest
from fogtable.service.lists import PAGE_SIZE, STATUSES, read_filter

router = APIRouter(tags=["games"])
opening = APIRouter(tags=["games"], route_class=PlainRoute)

_TABLE_REQUEST = TypeAdapter(TableRequest)

Wait = Annotated[
    float,
    Query(
        ge=0,
        description="Seconds to hold the answer until it is the caller's turn or the game is over. "
        f"More than {commands.MAX_WAIT} counts as {commands.MAX_WAIT}.",
    ),
]


@opening.post(
    "/games",
    **documented(schemas.NewGame, status=201, token="required", body="NewTable", idempotent=True),
)
async def create_game(caller: Player) -> Response:
    """Opens a table. The caller takes a seat, and each of `bots` another."""
    request = read(_TABLE_REQUEST, await read_object(caller.request))
    return JsonResponse((await commands.create(caller, request)).body, 201)


@router.get("/games", **documented(schemas.GameList, 404, also="text/html"))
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


@router.post(
    "/games/{public_id}/join",
    **documented(schemas.GameAnswer, 404, 409, token="required", idempotent=True),
)
async def join_game(caller: Player, public_id: str) -> Response:
    """Takes a free seat. Play begins when the last one fills."""
    return JsonResponse((await commands.join(caller, public_id)).body)


@router.get(
    "/games/{public_id}/state",
    **documented(schemas.GameAnswer, 404, token="optional", also="text/plain"),
)
async def get_state(caller: Viewer, public_id: str, wait: Wait = 0) -> Response:
    """The game as the caller's seat or a spectator sees it; in words with `Accept: text/plain`."""
    answer = await commands.state(caller, public_id, wait if caller.request.method == "GET" else 0)
    if caller.request.headers.get("accept", "").startswith("text/plain"):
        text = briefing(answer.snapshot, caller.slug) + "\n"
        return PlainTextResponse(text, headers={"Vary": "Accept"})
    return negotiated(answer.body)


@router.post(
    "/games/{public_id}/end",
    **documented(schemas.GameAnswer, 404, token="required", idempotent=True),
)
async def end_game(caller: Player, public_id: str) -> Response:
    """Closes a finished game, resigns from a running one, or leaves a waiting one."""
    return JsonResponse((await commands.end(caller, public_id)).body)


@router.get("/games/{public_id}/record", **documented(Record, 404, 409))
async def get_record(caller: Anyone, public_id: str) -> Response:
    """The finished game with its seed, for `fogtable verify`."""
    return document(await caller.node.analyses.record(public_id, caller.name))


@router.get("/games/{public_id}/review", **documented(schemas.Review, 404, 409))
async def get_review(caller: Anyone, public_id: str) -> Response:
    """A verdict for each move of the finished game."""
    return document(await caller.node.analyses.review(public_id, caller.name))


@router.get("/games/{public_id}/odds", **documented(schemas.Odds, 404, 409))
async def get_odds(caller: Anyone, public_id: str, version: int | None = None) -> Response:
    """The exact odds, now or at an earlier version. For a rated game, only once it is over."""
    return document(await caller.node.analyses.odds(public_id, version, caller.name))


@router.get("/rules", **documented(schemas.Rules))
async def get_rules(kind: str = "") -> Response:
    """The rules and house bots of one kind of game, or of all."""
    return JsonResponse(commands.rules(kind))
