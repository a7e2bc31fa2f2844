"""Reading request bodies, whatever content type they claim."""

import json
from typing import Any

import orjson
from starlette.requests import Request

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote

MAX_BODY = 64 * 1024
MAX_DEPTH = 16


async def read_bytes(request: Request) -> bytes:
    body, more = b"", True
    while more:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise malformed("The body was cut short.")
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > MAX_BODY or (
            more and int(request.headers.get("content-length", 0)) > MAX_BODY
        ):
            raise Rejected("too_large", f"The body is larger than {MAX_BODY // 1024} KiB.")
    return body


async def read_object(request: Request) -> Json:
    """The body as a JSON object. No body counts as an empty one."""
    body = await read_bytes(request)
    if not body.strip():
        return {}
    data = parse_json(body)
    if not isinstance(data, dict):
        raise malformed(f"The body must be a JSON object, not {quote(data)}.")
    return data


def parse_json(body: bytes) -> Any:
    try:
        # The standard library knows a byte-order mark and PowerShell's UTF-16.
        is_plain = body.startswith(b"{") and b"\0" not in body[:4]
        data = orjson.loads(body if is_plain else body.decode(json.detect_encoding(body)))
    except ValueError as error:
        raise malformed(f'The body must be JSON, such as {{"x": 3, "y": 4}}: {error}.') from None
    if len(body) > 2 * MAX_DEPTH:
        check_depth(data)
    return data


def check_depth(data: Any, room: int = MAX_DEPTH) -> None:
    if isinstance(data, dict | list):
        if not room:
            raise malformed(f"The body is nested more than {MAX_DEPTH} deep.")
        for item in data.values() if isinstance(data, dict) else data:
            check_depth(item, room - 1)
