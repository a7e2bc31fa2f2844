"""What the two transports share: the SDK's server, its list of tools, and tool errors."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

import fogtable
from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.server.mcp.tools import INSTRUCTIONS, TOOLS

Context = ServerRequestContext[Any, Any]


def build_server(
    call: Callable[[Context, str, Json], Awaitable[types.CallToolResult]],
    has_token: Callable[[Context], bool],
) -> Server[Any]:
    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        offered = [name for name, tool in TOOLS.items() if has_token(context) or not tool.plays]
        return types.ListToolsResult(tools=[_describe(name) for name in offered])

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            return await call(context, params.name, params.arguments or {})
        except Rejected as error:
            return result(error.to_json(), f"{error.code}: {error}", failed=True)

    return Server(
        "fogtable",
        version=fogtable.__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def result(body: Json, text: str, *, failed: bool = False) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    return types.CallToolResult(content=content, structured_content=body, is_error=failed)


@cache
def _describe(name: str) -> types.Tool:
    tool = TOOLS[name]
    schema = tool.takes.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)  # it only repeats the name, in every prompt
    hints = types.ToolAnnotations(
        read_only_hint=not tool.plays, destructive_hint=name == "game_end"
    )
    return types.Tool(
        name=name, description=tool.description, input_schema=schema, annotations=hints
    )
