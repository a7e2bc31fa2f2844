"""What the two transports share: the SDK's server, its list of tools, and the form of a result."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

import fogtable
from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.server.mcp.listing import describe
from fogtable.server.mcp.tools import INSTRUCTIONS, TOOLS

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
        try:
            return await call(context, params.name, params.arguments or {})
        except Rejected as error:
            return result(error.to_json(), f"{error.code}: {error}", text_mode, failed=True)

    return Server(
        "fogtable",
        version=fogtable.__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def result(body: Json, text: str, text_mode: bool, *, failed: bool = False) -> types.CallToolResult:
    """Where there is structured content, hosts give their model that and drop the text."""
    return types.CallToolResult(
        content=[types.TextContent(text=text)],
        structured_content=None if text_mode else {**body, "text": text},
        is_error=failed,
    )
