"""JSON responses, for answers and for refusals."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import orjson
from starlette.responses import Response, StreamingResponse

from fogtable.core.errors import Rejected
from fogtable.service.analyses import Document


class JsonResponse(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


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
