"""The MCP endpoint on loopback. A request's token says which seat of which game it is for."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from fogtable import __version__
from fogtable.core.errors import Rejected
from fogtable.evals.agents.programs.seat import Seat
from fogtable.evals.referee.dialogue import MAX_REPLY_BYTES

_Context = ServerRequestContext[Any, Any]
_UNKNOWN = "Send FOGTABLE_TOKEN as the bearer token. It is good for one game only."


class Endpoint:
    url: str

    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}
        self._manager = StreamableHTTPSessionManager(
            Server("fogtable", version=__version__, on_list_tools=_list, on_call_tool=_call),
            json_response=True,
            stateless=True,
            max_request_body_size=MAX_REPLY_BYTES,
        )
        config = uvicorn.Config(
            self,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_keep_alive=3600,  # A client may not expect it to close while its model thinks.
            timeout_graceful_shutdown=1,
        )
        self._server = _Server(config)
        self._serving: asyncio.Task[None] | None = None

    def open(self) -> None:
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        self._serving = asyncio.create_task(self._serve(listener))

    async def close(self) -> None:
        self._server.closing.set()
        if self._serving:
            await self._serving

    async def _serve(self, listener: socket.socket) -> None:
        async with self._manager.run():
            await self._server.serve([listener])

    @contextmanager
    def admitting(self, token: str, seat: Seat) -> Iterator[None]:
        self._seats[token] = seat
        try:
            yield
        finally:
            del self._seats[token]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        token = Headers(scope=scope).get("authorization", "").rpartition(" ")[2]
        if seat := self._seats.get(token):
            await self._manager.handle_request({**scope, "seat": seat}, receive, send)
        else:
            refusal = PlainTextResponse(_UNKNOWN, 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)


class _Server(uvicorn.Server):
    """It leaves Ctrl-C to the command, and uses no CPU while a model thinks."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.closing = asyncio.Event()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def main_loop(self) -> None:
        await self.closing.wait()


def _seat(context: _Context) -> Seat:
    assert context.request
    seat: Seat = context.request.scope["seat"]
    return seat


async def _list(context: _Context, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[types.Tool(**each) for each in _seat(context).tools()])


async def _call(context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        text = await _seat(context).call(params.name, params.arguments or {}, params.meta or {})
    except Rejected as error:
        return types.CallToolResult(content=[types.TextContent(text=error.message)], is_error=True)
    return types.CallToolResult(content=[types.TextContent(text=text)])
