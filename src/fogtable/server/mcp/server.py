"""The SDK's server and its list of tools, which stdio shares, and MCP over streamable HTTP."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

from mcp import MCPError, types
from mcp.server import apply_extensions
from mcp.server.apps import Apps
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

import fogtable
from fogtable.core.action_schemas import inlined_schema
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.server.http import Caller, anonymous, check_depth, identify, read_bytes, replaying
from fogtable.server.mcp.results import ToolResult
from fogtable.server.mcp.tools import APP_URI, INSTRUCTIONS, TOOLS
from fogtable.server.oauth.routes import CHAT_PATH, authorization_server, signed_in
from fogtable.server.settings import ServerSettings
from fogtable.site.chat import app_html

log = logging.getLogger(__name__)

PLAIN_PATH, TEXT_PATH = "/mcp", "/mcp/text"

Context = ServerRequestContext[Any, Any]


def build_server(
    call: Callable[[Context, str, Json], Awaitable[types.CallToolResult]],
    has_token: Callable[[Context], bool],
    text_mode: bool,
) -> Server[Any]:
    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        offered = [name for name, tool in TOOLS.items() if has_token(context) or not tool.plays]
        return types.ListToolsResult(tools=[describe(name, text_mode) for name in offered])

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no tool {quote(params.name)}. The tools are {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        try:
            return await call(context, params.name, params.arguments or {})
        except Rejected as error:
            return result(ToolResult(error.to_json(), f"{error.code}: {error}"), text_mode, True)

    server: Server[Any] = Server(
        "fogtable",
        version=fogtable.__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    apps = Apps()
    apps.add_html_resource(APP_URI, app_html(), title="A game, live", prefers_border=True)
    apply_extensions(server, [apps])
    return server


def result(answer: ToolResult, text_mode: bool, failed: bool = False) -> types.CallToolResult:
    """Where there is structured content, hosts give their model that and drop the text."""
    return types.CallToolResult(
        content=[types.TextContent(text=answer.text)],
        structured_content=None if text_mode else {**answer.body, "text": answer.text},
        is_error=failed,
        _meta=answer.meta,
    )


@cache
def describe(name: str, text_mode: bool) -> types.Tool:
    """A tool as `tools/list` shows it, in the few forms that every host takes."""
    tool = TOOLS[name]
    schema = _plain(inlined_schema(tool.takes))
    if text_mode:
        for argument, default in tool.text_defaults.items():
            schema["properties"][argument]["default"] = default
    # Codex asks its user before each call that may destroy something or reach an open world.
    hints = types.ToolAnnotations(
        read_only_hint=not tool.plays, destructive_hint=name == "game_end", open_world_hint=False
    )
    return types.Tool(
        name=name,
        title=tool.title,
        description=tool.description,
        input_schema=schema,
        annotations=hints,
        _meta=tool.ui and {"ui": tool.ui},
    )


def _plain(schema: Json) -> Json:
    """The schema with one `type` for each value, as Gemini wants it."""
    # A title only repeats the name, in every prompt, and null is no value of the type that stays.
    plain = {key: value for key, value in schema.items() if key != "title" and value is not None}
    if choices := plain.pop("anyOf", None):
        return _plain(choices[0] | plain)
    if "items" in plain:
        plain["items"] = _plain(plain["items"])
    if properties := plain.get("properties"):
        plain["properties"] = {name: _plain(each) for name, each in properties.items()}
    return plain


_OUTAGE = "The server cannot do this just now. Before you repeat a move, look with game_state."
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class McpEndpoint:
    """It keeps no session, so any node can answer any call."""

    def __init__(self, settings: ServerSettings) -> None:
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
        request, path = Request(scope, receive), scope["path"].rstrip("/")
        if path not in (PLAIN_PATH, TEXT_PATH, CHAT_PATH):
            await authorization_server(scope, receive, send)
            return
        caller = await (signed_in if path == CHAT_PATH else _identify)(request)
        if isinstance(caller, Response):
            await caller(scope, receive, send)
            return
        scope["caller"] = caller
        # Read here, so that a body over the limit gets the same answer as on every other route.
        replay = replaying(await read_bytes(request), receive)
        manager = self._managers[TEXT_PATH if path == CHAT_PATH else path]
        await manager.handle_request(scope, replay, send)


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
    tool = TOOLS[name]
    if tool.plays:
        caller = caller._replace(account=caller.user)
    try:
        check_depth(arguments)
        given = tool.read(arguments, text_mode)
    except Rejected as error:
        raise malformed(f"{error} {name} takes: {', '.join(tool.takes.model_fields)}.") from None
    try:
        return result(await tool.run(caller, given), text_mode)
    except Rejected as error:
        if error.code == "unavailable":
            raise Rejected("unavailable", _OUTAGE) from None
        raise
    except Exception:
        # Left to the SDK, the exception's message would go to the caller.
        log.exception("The tool %s failed", name)
        raise Rejected("unavailable", "The server failed. Its log says where.") from None


def _security(settings: ServerSettings) -> TransportSecuritySettings:
    """A page on another site must not reach this through a browser. The gate checks `Host`."""
    origins = [f"http://{host}{port}" for host in _LOOPBACK for port in ("", ":*")]
    if settings.public_url:
        public = urlsplit(settings.public_url)
        origins.append(f"{public.scheme}://{public.netloc}")
    return TransportSecuritySettings(
        allowed_origins=[*origins, *settings.cors_origins],
        validate_host=False,
        validate_origin="*" not in settings.cors_origins,
    )
