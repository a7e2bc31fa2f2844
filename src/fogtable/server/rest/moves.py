"""Making moves."""

from fastapi import APIRouter
from starlette.responses import Response

from fogtable.core.game import Json
from fogtable.server import commands
from fogtable.server.http.bodies import read_object
from fogtable.server.http.caller import Caller, Player
from fogtable.server.http.responses import JsonResponse
from fogtable.server.http.routing import PlainRoute
from fogtable.server.rest import schemas
from fogtable.server.rest.openapi import documented

router = APIRouter(tags=["moves"], route_class=PlainRoute)


def _move(body: str, answer: type = schemas.CellAnswer) -> Json:
    return documented(answer, 404, 409, 422, token="required", body=body, idempotent=True)


@router.post("/games/{public_id}/open", name="open", **_move("Cell"))
async def open_cell(caller: Player, public_id: str) -> Response:
    """Minesweeper: opens a cell."""
    return await _click(caller, public_id, "open")


@router.post("/games/{public_id}/actions", name="actions", **_move("Action", schemas.ActionAnswer))
async def act(caller: Player, public_id: str) -> Response:
    """Plays any game's action."""
    action = await read_object(caller.request)
    return JsonResponse((await commands.act(caller, public_id, action)).body)


@router.post("/games/{public_id}/batch", **_move("BatchRequest", schemas.BatchAnswer))
async def batch(caller: Player, public_id: str) -> Response:
    """Plays actions until one is refused, the turn passes or the game ends. None is undone."""
    body = await read_object(caller.request)
    return JsonResponse((await commands.batch(caller, public_id, body)).body)


@router.post("/games/{public_id}/flag", **_move("FlagCell"))
async def flag(caller: Player, public_id: str) -> Response:
    """Minesweeper: puts a flag on or takes it off."""
    return await _click(caller, public_id, "flag")


@router.post("/games/{public_id}/chord", **_move("Cell"))
async def chord(caller: Player, public_id: str) -> Response:
    """Minesweeper: opens round a fully flagged number."""
    return await _click(caller, public_id, "chord")


async def _click(caller: Caller, public_id: str, name: str) -> Response:
    cell = await read_object(caller.request)
    return JsonResponse((await commands.click(caller, public_id, name, cell)).body)
