"""MCP on stdio, which forwards each call to a server's /mcp."""

import asyncio
import uuid

import httpx2
from mcp import types
from mcp.server.stdio import stdio_server

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.server.mcp.server import Context, build_server

_PAUSES = (0.25, 0.5, 1, 2, 0)
_ACCEPT = "application/json, text/event-stream"


async def forward_stdio(url: str, token: str | None, slug: str | None = None) -> None:
    """Serves until standard input closes. `slug` is the default for `user_slug`."""
    headers = {"Accept": _ACCEPT, **({"Authorization": f"Bearer {token}"} if token else {})}
    is_local = httpx2.URL(url).host in ("127.0.0.1", "localhost", "::1")
    timeout = httpx2.Timeout(55, connect=5)
    http = httpx2.AsyncClient(
        base_url=url, headers=headers, timeout=timeout, trust_env=not is_local
    )

    async def call(context: Context, name: str, arguments: Json) -> types.CallToolResult:
        if slug and name.startswith("user_") and not arguments.get("user_slug"):
            arguments = {**arguments, "user_slug": slug}
        return await _forward(http, name, arguments)

    server = build_server(call, lambda context: bool(token))
    async with http, stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


async def _forward(http: httpx2.AsyncClient, name: str, arguments: Json) -> types.CallToolResult:
    """Tries again through a restart. The key keeps a move from being made twice."""
    params = {"name": name, "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    key = {"Idempotency-Key": uuid.uuid4().hex}
    for pause in _PAUSES:
        try:
            response = await http.post("/mcp", json=message, headers=key)
        except httpx2.ReadTimeout:
            problem = "no answer"
            break
        except httpx2.TransportError as error:
            problem = type(error).__name__
        else:
            if result := _result(response):
                return result
            problem = "unavailable" if response.is_success else f"HTTP {response.status_code}"
        await asyncio.sleep(pause)
    where = http.base_url.copy_with(userinfo=b"")
    raise Rejected(
        "unavailable",
        f"The Fogtable server at {where} did not take the call ({problem}). Check that it runs and "
        "that FOGTABLE_URL is right. Before you repeat a move, look with game_state.",
    )


def _result(response: httpx2.Response) -> types.CallToolResult | None:
    """The tool's result, or None if the call is worth another try."""
    try:
        answer = response.json()
        if response.is_client_error:
            raise Rejected(answer["error"], answer["message"])
        result = types.CallToolResult.model_validate(answer["result"])
    except (ValueError, KeyError, TypeError):
        return None
    is_outage = result.is_error and (result.structured_content or {}).get("error") == "unavailable"
    return None if is_outage else result
