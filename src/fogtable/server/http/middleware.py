"""The outermost layer: limits and metrics for every request, then the way to its handler."""

import logging
import re
import time

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fogtable.core.errors import Rejected
from fogtable.server import stateless
from fogtable.server.http import metrics
from fogtable.server.http.caller import identify_user
from fogtable.server.http.responses import fault, refusal
from fogtable.server.rest.games import create_game
from fogtable.server.rest.moves import play

log = logging.getLogger(__name__)

_MOVE = re.compile(r"/games/([^/]+)/(open|flag|chord|actions)")


class Gate:
    def __init__(self, api: ASGIApp, mcp: ASGIApp, stateless_app: ASGIApp) -> None:
        self._api = api
        self._mcp = mcp
        self._stateless = stateless_app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._api(scope, receive, send)
            return
        began = time.perf_counter()
        answered = False

        async def counting_send(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                route = scope.get("route_name") or getattr(scope.get("route"), "path", "other")
                metrics.count_request(route, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            await self._dispatch(scope, receive, counting_send)
        except Rejected as error:
            if not answered:
                refuse = stateless.refusal if stateless.claims(scope["path"]) else refusal
                await refuse(error)(scope, receive, counting_send)
        except Exception:
            log.exception("A %s request failed", scope["method"])
            if not answered:
                await fault()(scope, receive, counting_send)

    async def _dispatch(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path != "/healthz":
            scope["state"]["limits"].count_request(scope)
        if scope["method"] == "POST" and (move := _MOVE.fullmatch(path)):
            # Moves are most of the traffic, and FastAPI's layers cost as much as a whole move.
            scope["route_name"] = f"/games/{{public_id}}/{move[2]}"
            response = await play(Request(scope, receive), move[1], move[2])
            await response(scope, receive, send)
        elif scope["method"] == "POST" and path == "/games":
            scope["route_name"] = path
            response = await create_game(await identify_user(Request(scope, receive)))
            await response(scope, receive, send)
        elif stateless.claims(path):
            scope["route_name"] = "stateless"
            await self._stateless(scope, receive, send)
        elif path in ("/mcp", "/mcp/"):
            scope["route_name"] = "/mcp"
            await self._mcp(scope, receive, send)
        else:
            await self._api(scope, receive, send)
