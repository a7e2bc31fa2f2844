"""Loading MCP with its first request, since its SDK is two fifths of a server's start."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.types import ASGIApp, Receive, Scope, Send

from fogtable.server.settings import Settings


class DeferredMcp:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._wanted = asyncio.Event()

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        self._endpoint: asyncio.Future[ASGIApp] = asyncio.Future()
        hosting = asyncio.create_task(self._host())
        try:
            yield
        finally:
            hosting.cancel()
            await asyncio.wait([hosting])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._wanted.set()
        endpoint = await asyncio.shield(self._endpoint)
        await endpoint(scope, receive, send)

    async def _host(self) -> None:
        """The SDK must be started and stopped in one task."""
        await self._wanted.wait()
        try:
            http = await asyncio.to_thread(import_module, "fogtable.server.mcp.http")
            endpoint = http.McpEndpoint(self._settings)
        except Exception as error:
            self._endpoint.set_exception(error)
            return
        async with endpoint.run():
            self._endpoint.set_result(endpoint)
            await asyncio.Future()
