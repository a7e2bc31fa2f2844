"""MCP on stdio, which forwards each call to a server.

With no set-up that is a server of its own, with accounts for this computer's user.
"""

import asyncio
import hmac
import json
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, cast

import httpx2
import uvicorn
from mcp import MCPError, types
from mcp.server.stdio import stdio_server
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from fogtable.core.errors import Rejected, damaged, misconfigured, unreachable
from fogtable.core.game import Json
from fogtable.server.calls import MAX_WAIT
from fogtable.server.mcp.server import PLAIN_PATH, TEXT_PATH, Context, build_server
from fogtable.server.mcp.wire import HANDSHAKE_VERSIONS, Wire
from fogtable.server.run import listen, url_of, uvicorn_config
from fogtable.server.settings import ServerSettings
from fogtable.service.accounts import Accounts, new_token, read_name
from fogtable.store import default_location, open_store

_PATIENCE = 55
"""Seconds for a call with all its tries: over the longest wait, and under the hosts' 60."""
_SLACK = _PATIENCE - MAX_WAIT
_FIRST_PAUSE = 0.25
_WAITING_TOOLS = ("game_act", "game_wait")
_HEADERS = {
    "Accept": "application/json, text/event-stream",
    "Content-Type": "application/json",
    "MCP-Protocol-Version": HANDSHAKE_VERSIONS[-1],
}


class _Outage(Exception):
    """A failure that is worth another try."""


async def forward_stdio(
    wire: Wire, url: str, token: str | None, text_mode: bool, slug: str | None = None
) -> None:
    """Serves until standard input closes. `slug` is the default for `user_slug`."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    is_local = httpx2.URL(url).host in ("127.0.0.1", "localhost", "::1")
    timeout = httpx2.Timeout(None, connect=5)
    http = httpx2.AsyncClient(
        base_url=url, headers=headers, timeout=timeout, trust_env=not is_local
    )

    async def call(context: Context, name: str, arguments: Json) -> types.CallToolResult:
        if slug and name.startswith("user_") and not arguments.get("user_slug"):
            arguments = {**arguments, "user_slug": slug}
        try:
            async with asyncio.timeout(_PATIENCE):
                return await _forward(http, TEXT_PATH if text_mode else PLAIN_PATH, name, arguments)
        except (_Outage, TimeoutError) as problem:
            raise unreachable(
                f"The Fogtable server at {http.base_url.copy_with(userinfo=b'')} did not take the "
                f"call ({str(problem) or 'no answer'}). Check that it runs and that FOGTABLE_URL "
                "is right. Before you repeat a move, look with game_state."
            ) from None

    server = build_server(call, lambda context: bool(token), text_mode)
    async with http, stdio_server(cast(Any, wire), cast(Any, wire)) as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


async def _forward(
    http: httpx2.AsyncClient, path: str, name: str, arguments: Json
) -> types.CallToolResult:
    """Tries again through a restart. The key keeps a move from being made twice."""
    headers, began = {**_HEADERS, "Idempotency-Key": uuid.uuid4().hex}, time.monotonic()

    async def send() -> types.CallToolResult:
        # After a wait that was cut short, a second would outlast the host's patience.
        is_late = name in _WAITING_TOOLS and time.monotonic() - began > _SLACK
        params = {"name": name, "arguments": {**arguments, "wait": 0} if is_late else arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        try:
            # `json=` raises at NaN, which the server can refuse by name.
            return _result(await http.post(path, content=json.dumps(message), headers=headers))
        except httpx2.TransportError as error:
            raise _Outage(type(error).__name__) from None

    retrying = AsyncRetrying(
        retry=retry_if_exception_type(_Outage),
        wait=wait_exponential(multiplier=_FIRST_PAUSE),
        stop=stop_after_attempt(5),
        reraise=True,
    )
    return await retrying(send)


def _result(response: httpx2.Response) -> types.CallToolResult:
    try:
        answer = response.json()
        if response.is_client_error:
            raise Rejected(answer["error"], answer["message"])
        if "jsonrpc" in answer and "error" in answer:  # such as a tool that an older server lacks
            raise MCPError(answer["error"]["code"], answer["error"]["message"])
        result = types.CallToolResult.model_validate(answer["result"])
        is_outage = result.is_error and answer["result"]["content"][0]["text"].startswith(
            "unavailable:"
        )
    except (ValueError, LookupError, TypeError):
        raise _Outage(f"HTTP {response.status_code}") from None
    if is_outage:
        raise _Outage("unavailable")
    return result


LOCAL_NAME = "Local agent"


async def serve_locally(wire: Wire, database: str, name: str | None, text_mode: bool) -> None:
    name = LOCAL_NAME if name is None else read_name(name)
    token = _local_token(Path(default_location()).with_name("local-token"))
    if name != LOCAL_NAME:
        # Derived, so that processes which start at once agree on it with nothing more to store.
        token = f"fog_{hmac.digest(token.encode(), name.encode(), 'sha256').hex()}"
    store = await open_store(database)
    try:
        await Accounts(store).adopt(token, name)
    finally:
        await store.close()
    listener = listen("127.0.0.1", 0)
    settings = ServerSettings(database, rate_limits=False, is_private=True)
    server = uvicorn.Server(uvicorn_config(settings))
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await forward_stdio(wire, url_of(listener), token, text_mode)
    finally:
        while not server.started and not serving.done():
            await asyncio.sleep(0.01)
        if server.started:
            server.lifespan.state["node"].feed.close()  # or open pages would hold up the exit
        server.should_exit = True
        await serving


def _local_token(path: Path) -> str:
    """The token in a file that only this user can read. The first process to ask writes it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            with NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(new_token() + "\n")
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    path.hardlink_to(draft.name)  # appears whole, and never replaces another's
        token = path.read_text("ascii").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise misconfigured(f"Cannot use the token file {path} ({type(error).__name__}).") from None
    if not token.isprintable() or not token:
        raise damaged(f"The token file {path} is damaged. Delete it to get a new account.")
    return token
