"""Standard input and output for MCP, which answer a host's first requests while the SDK loads.

Codex waits one second for a server's tools, and the SDK alone takes longer to import. So this
module imports next to nothing, and reads the tools from `listing.json`.
"""

import asyncio
import json
import os
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import fogtable

LISTING = Path(__file__).with_name("listing.json")
"""Written by `python -m tests.server.mcp.test_listing`. A test fails while it is out of date."""

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_MODERN_VERSION = "2026-07-28"
_META = "io.modelcontextprotocol/"
_CAPABILITIES = {
    "extensions": {f"{_META}ui": {}},
    "resources": {"listChanged": False, "subscribe": False},
    "tools": {"listChanged": False},
}


def first_answer(request: Any, text_mode: bool, has_token: bool) -> dict[str, Any] | None:
    """The SDK's result for a sound opening request. Anything else is left for the SDK itself."""
    listing = json.loads(LISTING.read_bytes())
    variants = listing["in_text_mode"] if text_mode else {}
    tools = [
        variants.get(name, tool)
        for name, tool in listing["tools"].items()
        if has_token or tool["annotations"]["readOnlyHint"]
    ]
    about = {"capabilities": _CAPABILITIES, "instructions": listing["instructions"]}
    server = {"name": "fogtable", "version": fogtable.__version__}
    stamp = {f"{_META}serverInfo": server}
    modern = {"resultType": "complete", "cacheScope": "private", "ttlMs": 0, "_meta": stamp}
    match request:
        case {"method": "initialize", "params": {"protocolVersion": str(asked), "clientInfo": {}}}:
            agreed = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
            return {**about, "protocolVersion": agreed, "serverInfo": server}
        case {"params": {"_meta": {"io.modelcontextprotocol/protocolVersion": asked}}}:
            if asked == _MODERN_VERSION and request.get("method") == "server/discover":
                return {**about, "supportedVersions": [asked], **modern}
            if asked == _MODERN_VERSION and request.get("method") == "tools/list":
                return {"tools": tools, **modern}
        case {"method": "tools/list"}:
            return {"tools": tools}
    return None


class Wire:
    """The SDK still reads every line, so that it knows what was agreed, but answers none twice."""

    def __init__(self, text_mode: bool, has_token: bool) -> None:
        self._text_mode, self._has_token = text_mode, has_token
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._is_early = True
        self._answered: set[int | str] = set()
        self._writing = threading.Lock()
        source = os.fdopen(os.dup(0), encoding="utf-8", errors="replace")
        self._sink = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
        # Neither a plug-in's print nor a worker process may touch the protocol.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # A daemon, or its read would keep Ctrl-C from ending the process.
        threading.Thread(target=self._read, args=[source], daemon=True).start()

    async def __aiter__(self) -> AsyncIterator[str]:
        self._is_early = False
        while line := await self._lines.get():
            yield line

    async def write(self, line: str) -> None:
        if self._answered and (number := json.loads(line).get("id")) in self._answered:
            self._answered.remove(number)
        else:
            await asyncio.to_thread(self._send, line)

    async def flush(self) -> None:
        """`write` has done so."""

    def _read(self, source: IO[str]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            try:
                for line in source:
                    if self._is_early:
                        self._answer(line)
                    self._loop.call_soon_threadsafe(self._lines.put_nowait, line)
            finally:
                self._loop.call_soon_threadsafe(self._lines.put_nowait, "")

    def _answer(self, line: str) -> None:
        with suppress(ValueError, RecursionError):
            match request := json.loads(line):
                case {"id": int(number) | str(number)}:
                    if result := first_answer(request, self._text_mode, self._has_token):
                        self._answered.add(number)
                        answer = {"jsonrpc": "2.0", "id": number, "result": result}
                        self._send(json.dumps(answer) + "\n")

    def _send(self, line: str) -> None:
        with self._writing:
            self._sink.write(line)
            self._sink.flush()
