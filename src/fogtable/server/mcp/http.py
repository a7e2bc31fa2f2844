"""MCP over streamable HTTP. It keeps no session, so any node can answer any call."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from urllib.parse import urlsplit

from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.server.http.bodies import check_depth, read_bytes
from fogtable.server.http.caller import Caller, anonymous, identify
from fogtable.server.mcp.server import PLAIN_PATH, TEXT_PATH, Context, build_server, result
from fogtable.server.mcp.tools import TOOLS
from fogtable.server.settings import Settings

log = logging.getLogger(__name__)

_OUTAGE = "The server cannot do this just now. Before you repeat a move, look with game_state."
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class McpEndpoint:
    def __init__(self, settings: Settings) -> None:
        self._managers = {
            path: StreamableHTTPSessionManager(
                build_server(partial(_call, text_mode), _has_token, text_mode),
                json_response=True,
                stateless=True,
                security_settings=_security(settings),
            )
            for path, text_mode in {PLAIN_PATH: False, TEXT_PATH: True}.items()
        }

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        async with self._managers[PLAIN_PATH].run(), self._managers[TEXT_PATH].run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        scope["caller"] = await _identify(request)
        # Read here, so that a body over the limit gets the same answer as on every other route.
        unread = [{"type": "http.request", "body": await read_bytes(request)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._managers[scope["path"].rstrip("/")].handle_request(scope, replay, send)


async def _identify(request: Request) -> Caller | Rejected:
    """A bad token is kept to fail each call with. Hosts would take a 401 as a cue for OAuth."""
    try:
        return await identify(request)
    except Rejected as error:
        if error.code == "forbidden":
            return error
        if error.code != "invalid_token":
            raise
    return Rejected(
        "invalid_token",
        "The token in this MCP connection's settings is wrong: the Fogtable server does not know "
        f"it. Correct it, or get a new one at {(await anonymous(request)).base_url}/users/new.",
    )


def _caller(context: Context) -> Caller | Rejected:
    assert context.request
    caller: Caller | Rejected = context.request.scope["caller"]
    return caller


def _has_token(context: Context) -> bool:
    caller = _caller(context)
    return isinstance(caller, Rejected) or caller.account is not None


async def _call(
    text_mode: bool, context: Context, name: str, arguments: Json
) -> types.CallToolResult:
    if isinstance(caller := _caller(context), Rejected):
        raise caller
    if name not in TOOLS:
        raise malformed(f"There is no tool {quote(name)}. The tools are {', '.join(TOOLS)}.")
    tool = TOOLS[name]
    if tool.plays:
        caller = caller._replace(account=caller.user)
    try:
        check_depth(arguments)
        given = tool.read(arguments, text_mode)
    except Rejected as error:
        raise malformed(f"{error} {name} takes: {', '.join(tool.takes.model_fields)}.") from None
    try:
        return result(*await tool.run(caller, given), text_mode)
    except Rejected as error:
        if error.code == "unavailable":
            raise Rejected("unavailable", _OUTAGE) from None
        raise
    except Exception:
        # Left to the SDK, the exception's message would go to the caller.
        log.exception("The tool %s failed", name)
        raise Rejected("unavailable", "The server failed. Its log says where.") from None


def _security(settings: Settings) -> TransportSecuritySettings:
    """Against DNS rebinding: a page on another site must not reach this through a browser."""
    hosts = [form for host in _LOOPBACK for form in (host, f"{host}:*")]
    origins = [f"http://{host}" for host in hosts]
    if settings.public_url:
        public = urlsplit(settings.public_url)
        hosts += [public.netloc, str(public.hostname)]
        origins.append(f"{public.scheme}://{public.netloc}")
    is_local = settings.host in (*_LOOPBACK, "::1") and not settings.trusted_proxies
    # A server that others reach under names we do not know can still check the Origin.
    return TransportSecuritySettings(
        allowed_hosts=hosts,
        allowed_origins=[*origins, *settings.cors_origins],
        validate_host=is_local,
        validate_origin="*" not in settings.cors_origins,
    )
