"""What every handler needs: who is asking, their body whatever its label, and JSON in answer."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any, NamedTuple

import orjson
from fastapi import Depends
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.runtime.text import decode
from fogtable.server.limits import Limits, address_of
from fogtable.server.settings import ServerSettings
from fogtable.service.analyses import Document
from fogtable.service.node import Node
from fogtable.service.tables import Retry
from fogtable.store.accounts import User


class Caller(NamedTuple):
    request: Request
    node: Node
    account: User | None

    @property
    def user(self) -> User:
        """The account, for a request that needs one."""
        if self.account is None:
            raise _no_token()
        return self.account

    @property
    def slug(self) -> str | None:
        return self.account.slug if self.account else None

    @property
    def address(self) -> str:
        return address_of(self.request.scope)

    @property
    def name(self) -> str:
        """Whose queue the caller's heavy work waits in."""
        return self.slug or self.address

    @property
    def limits(self) -> Limits:
        limits: Limits = self.request.scope["state"]["limits"]
        return limits

    @property
    def settings(self) -> ServerSettings:
        settings: ServerSettings = self.request.scope["state"]["settings"]
        return settings

    @property
    def base_url(self) -> str:
        """Where people reach this server, for links."""
        return (self.settings.public_url or str(self.request.base_url)).rstrip("/")

    def retry(self, route: str, body: object = None) -> Retry | None:
        return Retry.of(header_of(self.request, b"idempotency-key"), self.user.slug, route, body)


async def anonymous(request: Request) -> Caller:
    """The caller of a route that reads no token."""
    return Caller(request, request.scope["state"]["node"], None)


async def identify(request: Request) -> Caller:
    """A wrong token is an error, never a quiet fall back to watching."""
    node: Node = request.scope["state"]["node"]
    header = header_of(request, b"authorization")
    if not header:
        return Caller(request, node, None)
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise Rejected("invalid_token", "The Authorization header must read 'Bearer TOKEN'.")
    if not token.strip():
        return Caller(request, node, None)
    return Caller(request, node, await node.accounts.authenticate(token.strip()))


async def identify_user(request: Request) -> Caller:
    caller = await identify(request)
    if caller.account is None:
        raise _no_token()
    return caller


def _no_token() -> Rejected:
    return Rejected(
        "missing_token",
        "Send the header 'Authorization: Bearer TOKEN'. Get a token at /users/new, "
        "or with 'fogtable user add NAME'.",
    )


def header_of(request: Request, name: bytes) -> str | None:
    """As `request.headers.get`, at a tenth of the cost, since every move reads three."""
    for key, value in request.scope["headers"]:
        if key == name:
            return str(value, "latin-1")
    return None


Anyone = Annotated[Caller, Depends(anonymous)]
MaybeSignedIn = Annotated[Caller, Depends(identify)]
SignedIn = Annotated[Caller, Depends(identify_user)]


MAX_BODY = 64 * 1024
MAX_DEPTH = 16


async def read_bytes(request: Request, limit: int = MAX_BODY) -> bytes:
    stated = float(header_of(request, b"content-length") or 0)  # `int` refuses very many zeros
    size, parts = 0, []
    while max(stated, size) <= limit:
        message = await request.receive()  # much cheaper than the generator `request.stream()`
        parts.append(message.get("body", b""))
        size += len(parts[-1])
        if size <= limit and not message.get("more_body"):
            if size < stated or message["type"] != "http.request":
                raise malformed("The body was cut short.")
            return b"".join(parts)
    raise Rejected("too_large", f"The body is larger than {limit // 1024} KiB.")


def replaying(body: bytes, receive: Receive) -> Receive:
    """For an app that reads a body which has been read already."""
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


async def read_object(request: Request) -> Json:
    """The body as a JSON object. No body counts as an empty one."""
    body = await read_bytes(request)
    try:
        data = orjson.loads(decode(body)) if body.strip() else {}
    except ValueError as error:
        raise malformed(f'The body must be JSON, such as {{"x": 3, "y": 4}}: {error}.') from None
    if body.count(b"{") + body.count(b"[") > MAX_DEPTH:
        check_depth(data)
    if not isinstance(data, dict):
        raise malformed(f"The body must be a JSON object, not {quote(data)}.")
    return data


@asynccontextmanager
async def while_connected(request: Request) -> AsyncIterator[None]:
    """Leaves the block if the caller hangs up. It is for waiting, and never for a write."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        limit.reschedule(0)

    with suppress(TimeoutError):
        async with asyncio.timeout(None) as limit:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()


def check_depth(data: Any, room: int = MAX_DEPTH) -> None:
    if isinstance(data, dict | list):
        if not room:
            raise malformed(f"The body is nested more than {MAX_DEPTH} deep.")
        for item in data.values() if isinstance(data, dict) else data:
            check_depth(item, room - 1)


class JsonResponse(Response):
    media_type = "application/json"

    def __init__(
        self, content: Any, status_code: int = 200, headers: Mapping[str, str] | None = None
    ) -> None:
        # Starlette's own provides for any body, at several times the cost.
        self.status_code, self.background = status_code, None
        self.body = orjson.dumps(content)
        length = b"%d" % len(self.body)
        self.raw_headers = [(b"content-length", length), (b"content-type", b"application/json")]
        if headers:
            self.headers.update(headers)


def negotiated(content: Any) -> Response:
    """JSON at an address that has another form too, such as a page."""
    return JsonResponse(content, headers={"Vary": "Accept"})


def document(answer: Document) -> Response:
    """A large one goes a piece at a time, so that a slow reader holds little memory."""
    if not answer.is_on_disk:
        return Response(answer.read(), media_type=JsonResponse.media_type)

    async def pieces() -> AsyncIterator[bytes]:
        for piece in answer.chunks():
            yield piece
            await asyncio.sleep(0)

    return StreamingResponse(
        pieces(), headers={"Content-Length": str(answer.size)}, media_type=JsonResponse.media_type
    )


def fault() -> Response:
    body = {"error": "internal_error", "message": "The server failed. Its log says where."}
    return JsonResponse(body, 500)


def refusal(error: Rejected) -> Response:
    headers = {"Vary": "Accept"}  # a browser may get a page instead
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return with_retry_after(JsonResponse(error.to_json(), error.status, headers), error)


def with_retry_after(response: Response, error: Rejected) -> Response:
    if "retry_after" in error.details:
        response.headers["Retry-After"] = str(error.details["retry_after"])
    return response


class PlainRoute(APIRoute):
    """Calls `handler(caller, **path)` for a caller with a token, and resolves nothing else.

    FastAPI still describes it, but its dependencies and layers would cost as much as a move.
    """

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if not (found := self.path_regex.match(scope["path"])):
            return Match.NONE, {}
        match = Match.FULL if scope["method"] == "POST" else Match.PARTIAL
        return match, {"path_params": found.groupdict()}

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
