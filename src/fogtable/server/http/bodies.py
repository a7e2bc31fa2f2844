"""Reading request bodies, whatever content type they claim."""

from typing import Any

import orjson
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.runtime.text import decode
from fogtable.server.http.caller import header_of

MAX_BODY = 64 * 1024
MAX_DEPTH = 16


async def read_bytes(request: Request, limit: int = MAX_BODY) -> bytes:
    # The HTTP parser holds a body to its stated length, so most need no limiter.
    length = header_of(request, b"content-length")
    if length and float(length) <= limit:  # `int` refuses thousands of leading zeros
        return await _read(request.receive)
    body = b""

    async def read(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal body
        body = await _read(receive)

    async def refuse(answer: Message) -> None:
        """Starlette would answer by itself, in plain text."""
        raise Rejected("too_large", f"The body is larger than {limit // 1024} KiB.")

    await RequestBodyLimitMiddleware(read, limit)(request.scope, request.receive, refuse)
    return body


async def _read(receive: Receive) -> bytes:
    parts = []
    while (message := await receive())["type"] == "http.request":
        parts.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(parts)
    raise malformed("The body was cut short.")


async def read_object(request: Request) -> Json:
    """The body as a JSON object. No body counts as an empty one."""
    body = await read_bytes(request)
    try:
        data = orjson.loads(decode(body)) if body.strip() else {}
    except ValueError as error:
        raise malformed(f'The body must be JSON, such as {{"x": 3, "y": 4}}: {error}.') from None
    if len(body) > 2 * MAX_DEPTH:
        check_depth(data)
    if not isinstance(data, dict):
        raise malformed(f"The body must be a JSON object, not {quote(data)}.")
    return data


def check_depth(data: Any, room: int = MAX_DEPTH) -> None:
    if isinstance(data, dict | list):
        if not room:
            raise malformed(f"The body is nested more than {MAX_DEPTH} deep.")
        for item in data.values() if isinstance(data, dict) else data:
            check_depth(item, room - 1)
