"""Server-sent events: one frame for each version of a game."""

import asyncio
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from fogtable.core.errors import Rejected, malformed
from fogtable.server.http import metrics
from fogtable.server.http.caller import Caller, Viewer
from fogtable.server.rest.openapi import documented

router = APIRouter(tags=["games"])

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # or nginx holds frames back
]


class EventStream(Response):
    """FastAPI's own would encode each frame again for every spectator."""

    def __init__(self, caller: Caller, public_id: str, after: int) -> None:
        super().__init__()
        self._caller = caller
        self._public_id = public_id
        self._after = after

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._caller.limits.stream(self._caller.address), metrics.STREAMS.track_inprogress():
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if scope["method"] == "HEAD":
                await send({"type": "http.response.body"})
                return
            async with asyncio.TaskGroup() as group:
                sending = group.create_task(self._send_frames(send))
                listening = group.create_task(_until_disconnect(receive))
                sending.add_done_callback(lambda _: listening.cancel())
                listening.add_done_callback(lambda _: sending.cancel())

    async def _send_frames(self, send: Send) -> None:
        async def write(chunk: bytes) -> None:
            await send({"type": "http.response.body", "body": chunk, "more_body": bool(chunk)})

        caller = self._caller
        frames = caller.node.feed.follow(self._public_id, self._after, caller.name)
        await write(b": connected\n\n")
        with suppress(Rejected):  # an outage ends the stream, and the reader resumes it
            async with aclosing(frames):
                async for frame in frames:
                    await write(
                        b"id: %d\ndata: %b\n\n" % (frame.version, frame.encode(caller.slug))
                        if frame
                        else b": still here\n\n"
                    )
        await write(b"")


async def _until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


_DETAILS = documented(None, 404, token="optional", also="text/event-stream")
_DETAILS["responses"][204] = {"description": "The game has ended, and nothing was missed."}


@router.get("/games/{public_id}/events", **_DETAILS)
async def follow_game(
    caller: Viewer,
    public_id: str,
    after: Annotated[int, Query(ge=0, description="Start after this version.")] = 0,
    last_event_id: Annotated[int | None, Header(ge=0, description="Overrides `after`.")] = None,
) -> Response:
    """For each version, `{version, seat, events, story, comment, game}` with it as the id."""
    table = (await caller.node.history.latest(public_id)).table
    after = after if last_event_id is None else last_event_id
    if after > table.version:
        raise malformed(f"The game is only at version {table.version}.")
    if after == table.version and table.status == "ended":
        return Response(status_code=204)  # tells a browser to stop reconnecting
    return EventStream(caller, public_id, after)
