import json

import httpx2
import pytest
from mcp import MCPError
from mcp_types.version import LATEST_HANDSHAKE_VERSION

from fogtable.server.mcp import stdio
from tests.servers import PLAIN_HTTP


def answer(text, failed=False):
    result = {"content": [{"type": "text", "text": text}], "isError": failed}
    return httpx2.Response(200, json={"jsonrpc": "2.0", "id": 1, "result": result})


@pytest.mark.anyio
async def test_a_servers_protocol_error_is_passed_on_and_not_tried_again():
    error = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": "No such tool."}}
    answers = [httpx2.Response(200, json=error)]

    def serve(request):
        assert request.headers["MCP-Protocol-Version"] == LATEST_HANDSHAKE_VERSION
        return answers.pop()

    async with httpx2.AsyncClient(transport=httpx2.MockTransport(serve)) as http:
        with pytest.raises(MCPError, match="No such tool"):
            await stdio._forward(http, "http://127.0.0.1/mcp", "game_watch", {})


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("fault", "slack", "wait"),
    [
        (httpx2.ConnectError("refused"), 60, 30),
        (answer("unavailable: The database is away.", failed=True), 60, 30),
        (httpx2.ReadError("cut while waiting"), 0.2, 0),
        (httpx2.Response(502, text="A proxy lost the server while waiting"), 0.2, 0),
    ],
)
async def test_a_second_try_has_the_same_key_and_waits_only_if_there_is_time(
    fault, slack, wait, monkeypatch
):
    monkeypatch.setattr(stdio, "_SLACK", slack)
    sent = []

    def serve(request):
        sent.append(request)
        if len(sent) == 1 and isinstance(fault, Exception):
            raise fault
        return fault if len(sent) == 1 else answer("Your turn.")

    async with httpx2.AsyncClient(transport=httpx2.MockTransport(serve)) as http:
        result = await stdio._forward(http, "http://127.0.0.1/mcp/text", "game_act", {"wait": 30})
    assert result.content[0].text == "Your turn."
    assert len({request.headers["Idempotency-Key"] for request in sent}) == 1
    assert [json.loads(each.content)["params"]["arguments"]["wait"] for each in sent] == [30, wait]


@pytest.mark.anyio
@pytest.mark.system
@pytest.mark.parametrize("value", ["NaN", "Infinity"])
async def test_a_number_that_json_lacks_is_refused_by_name(server, value):
    ada = server.player()
    ada.headers["Accept"] = "application/json, text/event-stream"
    move = {"public_id": ada.create().rpartition("/")[2], "x": float(value), "y": 0}
    async with httpx2.AsyncClient(base_url=server.url, headers=ada.headers, **PLAIN_HTTP) as http:
        result = await stdio._forward(http, "/mcp/text", "game_open", move)
    assert result.is_error
    assert f"x must be a whole number, not {value}" in result.content[0].text
