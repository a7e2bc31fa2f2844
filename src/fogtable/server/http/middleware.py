"""The outermost layer: limits, metrics and an answer for every request, whatever its route."""

import logging
import time

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fogtable.core.errors import Rejected
from fogtable.server import pages, stateless
from fogtable.server.http import metrics
from fogtable.server.http.caller import anonymous
from fogtable.server.http.responses import fault, refusal
from fogtable.server.pages.render import error_page
from fogtable.server.pages.routing import asks_for_html

log = logging.getLogger(__name__)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = time.perf_counter()
        answered = False

        async def counting_send(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                route = getattr(scope.get("route"), "path", "other")
                metrics.count_request(route, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            if scope["path"] != "/healthz":
                scope["state"]["limits"].count_request(scope)
            await self._app(scope, receive, counting_send)
        except Rejected as error:
            if not answered:
                response = await _refusal(Request(scope), error)
                await response(scope, receive, counting_send)
        except Exception:
            log.exception("A %s request failed", scope["method"])
            if not answered:
                await fault()(scope, receive, counting_send)


async def _refusal(request: Request, error: Rejected) -> Response:
    """In the form that the answer would have had."""
    if stateless.claims(request.scope["path"]):
        return stateless.refusal(error)
    if asks_for_html(request.headers) and any(
        page.matches(request.scope)[0] is Match.FULL for page in pages.ROUTES
    ):
        return error_page(await anonymous(request), error)
    return refusal(error)
