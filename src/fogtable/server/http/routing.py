"""The kinds of route that come before FastAPI's, and the one that leads to those."""

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.routing import BaseRoute, Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from fogtable.server.http.caller import identify_user


class PlainRoute(APIRoute):
    """Calls `handler(caller, **path)` for a caller with a token, and resolves nothing else.

    FastAPI still describes it, but its dependencies and layers would cost as much as a move.
    """

    matches = Route.matches

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            await super().handle(scope, receive, send)
            return
        caller = await identify_user(Request(scope, receive))
        response = await self.endpoint(caller, **scope["path_params"])
        await response(scope, receive, send)


class Otherwise(BaseRoute):
    """Hands `app` every request that no earlier route takes, if only because of its method."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.FULL, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)
