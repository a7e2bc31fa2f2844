"""Making moves. The gate calls `play` directly; the routes below describe it to FastAPI."""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response

from fogtable.server import commands
from fogtable.server.http.bodies import read_object
from fogtable.server.http.caller import identify_user
from fogtable.server.http.responses import JsonResponse
from fogtable.server.rest import schemas
from fogtable.server.rest.openapi import documented

router = APIRouter(tags=["moves"])


async def play(request: Request, public_id: str, name: str) -> Response:
    caller = await identify_user(request)
    body = await read_object(request)
    if name == "actions":
        return JsonResponse((await commands.act(caller, public_id, body)).body)
    return JsonResponse((await commands.click(caller, public_id, name, body)).body)


def _describe(name: str, body: str, answer: type, description: str) -> None:
    async def route(request: Request, public_id: str) -> Response:
        return await play(request, public_id, name)

    details = documented(answer, 404, 409, 422, token="required", body=body, idempotent=True)
    router.post(f"/games/{{public_id}}/{name}", name=name, description=description, **details)(
        route
    )


_describe("open", "Cell", schemas.CellAnswer, "Minesweeper: opens a cell.")
_describe("flag", "FlagCell", schemas.CellAnswer, "Minesweeper: puts a flag on or takes it off.")
_describe("chord", "Cell", schemas.CellAnswer, "Minesweeper: opens round a fully flagged number.")
_describe("actions", "Action", schemas.ActionAnswer, "Plays any game's action.")
