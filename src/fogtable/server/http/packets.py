"""Sending each response in one packet. benchmarks/packets.py measures what it is worth."""

import asyncio
from typing import Any, cast

from fogtable.server.http.protocol import LimitedProtocol


class OnePacketProtocol(LimitedProtocol):
    """Uvicorn writes a response's head and body apart, and each write is a costly system call."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, _Gathering(transport, self.loop))


class _Gathering:
    """A transport that joins what is written in one turn of the event loop."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport = transport
        self._call_soon = loop.call_soon
        self._unsent: list[bytes] = []
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._unsent:
            self._call_soon(self._flush)
        self._unsent.append(data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._unsent and not self.is_closing():
            self._transport.write(b"".join(self._unsent))
        self._unsent.clear()
