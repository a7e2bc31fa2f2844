"""The protocol as one route, since paths, bodies and errors all follow other rules."""

from urllib.parse import parse_qsl, unquote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Match
from starlette.types import Receive, Scope, Send

from fogtable.core.errors import Rejected, malformed
from fogtable.core.validation import quote
from fogtable.runtime.workers import Workers
from fogtable.server.http import read_bytes
from fogtable.server.limits import address_of
from fogtable.server.stateless.moves import Click, Dialect, answer
from fogtable.server.stateless.seeds import readable_seed
from fogtable.server.stateless.state import (
    MAX_BODY,
    Dimensions,
    new_state,
    read_header,
    read_number,
    read_seed,
)

_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "POST, GET, PATCH, OPTIONS",
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Allow-Credentials": "true",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_ROUTES = "GET /new/{width}/{height}/{mines}, POST /reveal/{x}/{y} and POST /flag/{x}/{y}"
_SEND_STATE = {
    **dict.fromkeys(("true", "on", "yes", "1", ""), True),
    **dict.fromkeys(("false", "off", "no", "0"), False),
}
_INLINE_WORK = 10_000
"""About two milliseconds, in the units of `_work`."""


def claims(path: str) -> bool:
    """Whether a request for this path belongs to the stateless protocol."""
    return path.lstrip("/").partition("/")[0] in ("new", "reveal", "flag")


def refusal(error: Rejected) -> Response:
    """An error as this protocol gives it: one line of text that a page on any origin may read."""
    headers = dict(_HEADERS)
    if "retry_after" in error.details:
        headers["Retry-After"] = str(error.details["retry_after"])
        headers["Access-Control-Expose-Headers"] = "Retry-After"
    return PlainTextResponse(error.message + "\n", error.status, headers)


class StatelessRoute(BaseRoute):
    """Answers every request whose path it `claims`, with any method and any number of slashes."""

    path = "stateless"  # its label in the metrics

    def __init__(self, workers: Workers, dialect: Dialect = "0.1") -> None:
        self._workers = workers
        self._dialect = dialect

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.FULL if claims(scope["path"]) else Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except Rejected as error:
            response = refusal(error)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        name, *segments = _segments(request.scope)
        match request.method, name, [read_number(segment) for segment in segments]:
            case "OPTIONS", _, _:
                # On any path, or a browser would hide from its page why the real request failed.
                return Response(status_code=204, headers=_HEADERS)
            case "GET" | "HEAD", "new", [int(width), int(height), int(mines)]:
                text = str(new_state(Dimensions(width, height, mines).checked(), _seed(request)))
            case "POST", "reveal" | "flag" as kind, [int(x), int(y)]:
                move = Click(kind, x, y, _send_state(request), self._dialect)
                text = await self._move(request, move)
            case _:
                raise Rejected("not_found", f"No such route. There are {_ROUTES}.")
        return PlainTextResponse(text, headers=_HEADERS)

    async def _move(self, request: Request, move: Click) -> str:
        header, text = read_header(await read_bytes(request, MAX_BODY))
        if _work(header, text) <= _INLINE_WORK:
            return answer(move, header, text)
        return await self._workers.run(address_of(request.scope), answer, move, header, text)


def _work(header: Dimensions, text: str) -> int:
    """A rough measure of a move's cost. The text counts too, since it may be all seed."""
    return 3 * header.size + 20 * header.mines + len(text)


def _segments(scope: Scope) -> list[str]:
    # From the raw path, so that an escaped slash does not divide a segment.
    return [unquote(segment) for segment in scope["raw_path"].split(b"/") if segment]


def _values(request: Request, name: str) -> list[str]:
    query = request.scope["query_string"].decode(errors="replace")
    return [value for key, value in parse_qsl(query, keep_blank_values=True) if key == name]


def _seed(request: Request) -> str:
    given = _values(request, "seed")
    return (len(given) == 1 and read_seed(given[0])) or readable_seed()


def _send_state(request: Request) -> bool:
    value = next(iter(_values(request, "send_state")), "false")
    if value.lower() not in _SEND_STATE:
        raise malformed(f"send_state must be true or false, not {quote(value)}.")
    return _SEND_STATE[value.lower()]
