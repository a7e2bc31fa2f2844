"""Uvicorn's HTTP protocol, with limits on each connection, and one packet for each response."""

import asyncio
import socket
from contextlib import suppress
from typing import Any, cast

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from fogtable.core.errors import Rejected, malformed
from fogtable.server import stateless
from fogtable.server.http import refusal

MAX_HEAD = 64 * 1024
MAX_HEADERS = 200
MAX_PIPELINED = 64
PATIENCE_SECONDS = 30
"""For a request to arrive, and for a reader to take more of an answer."""
MAX_HELD = 32 * 2**20
"""By all the requests that are still arriving, or waiting behind another."""

_UPKEEP = 24 * 1024
"""What a request holds besides its own bytes."""
_LINGER_SECONDS = 2


class _Unfinished:
    """The bytes that each connection holds. To make room, those that began first are refused."""

    def __init__(self) -> None:
        self._held: dict[LimitedProtocol, int] = {}
        self._total = 0

    def add(self, connection: "LimitedProtocol", size: int) -> None:
        self._held[connection] = self._held.get(connection, 0) + size
        self._total += size
        while self._total > MAX_HELD:
            crowded = Rejected("unavailable", "Too many requests are half sent.", retry_after=1)
            next(iter(self._held)).refuse(crowded)

    def release(self, connection: "LimitedProtocol") -> None:
        self._total -= self._held.pop(connection, 0)


_unfinished = _Unfinished()


class LimitedProtocol(HttpToolsProtocol):
    _timer: asyncio.TimerHandle
    _room = MAX_HEAD
    """How many more bytes the parser may take before it completes a head or yields some body."""
    _awaited_since: float | None = None
    _arriving = False
    _answering: RequestResponseCycle | None = None
    _untaken = 0
    _refused = False
    url = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._awaited_since = self._taken_at = self.loop.time()
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._abandon()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        cycle, size = self.cycle, len(data)
        self._awaited_since = self._awaited_since or self.loop.time()
        self._unset_keepalive_if_required()
        while data and not self._refused:
            part, data = data[: self._room], data[self._room :]
            self._room -= len(part)
            try:
                self.parser.feed_data(part)
            except HttpParserUpgrade as head:
                data = self._decline_upgrade() + part[head.args[0] :] + data
            except HttpParserError:
                self.refuse(malformed("The request is not valid HTTP."))
            if not self._room or len(self.headers or ()) > MAX_HEADERS:
                self._refuse_head()
        if (self._arriving or self.pipeline) and not (self._refused or self._is_answered()):
            new_requests = 0 if cycle is self.cycle else 1 + len(self.pipeline)
            _unfinished.add(self, size + new_requests * _UPKEEP)

    def _decline_upgrade(self) -> bytes:
        """The parser skips the body behind an offer such as HTTP/2's. Gives the head without it."""
        if self._refused:
            return b""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        fields = b"".join(b"%b:%b\r\n" % each for each in self.headers if each[0] != b"upgrade")
        self.parser, self._room = HttpRequestParser(self), MAX_HEAD
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn's has
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, fields)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._arriving, self._awaited_since = True, self.loop.time()

    def on_headers_complete(self) -> None:
        if self._refused:
            return
        if len(self.headers) > MAX_HEADERS:
            self._refuse_head()
        elif len(self.pipeline) >= MAX_PIPELINED:
            self.refuse(malformed("Too many requests are pipelined."))
        elif self.parser.get_method() == b"CONNECT":  # an upgrade that no header asks for
            self.refuse(malformed("This server is no proxy."))
        elif not self.parser.should_upgrade():
            self._room = MAX_HEAD
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._refused:
            self._room = MAX_HEAD
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not (self._refused or self.parser.should_upgrade()):
            super().on_message_complete()
            self._room, self._arriving = MAX_HEAD, False
            # Uvicorn times an idle connection only from an answer that came after its request.
            self._awaited_since = self.loop.time() if self.cycle.response_complete else None
            if not self.pipeline:
                _unfinished.release(self)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        if not (self.pipeline or self._arriving):
            _unfinished.release(self)
        super()._start_asgi_task(cycle, app)

    def resume_writing(self) -> None:
        self._taken_at = self.loop.time()
        super().resume_writing()

    def refuse(self, error: Rejected, status: int | None = None) -> None:
        """Answers the request that is arriving, if it can, and ends the connection."""
        if self._refused:
            return
        last = self._answering
        is_its_turn = not last or last.scope is self.scope or last.response_complete
        can_answer = is_its_turn and not self._is_answered() and not self.transport.is_closing()
        is_stateless = stateless.claims(self.url.decode("latin-1"))
        self._abandon()
        if not can_answer:
            self._drop()
            return
        answer = stateless.refusal(error) if is_stateless else refusal(error)
        headers = b"".join(b"%b: %b\r\n" % each for each in answer.raw_headers)
        head = STATUS_LINE[status or error.status] + headers + b"connection: close\r\n\r\n"
        self.transport.write(head + answer.body)
        # To close with bytes unread would reset the connection, and the answer could be lost.
        self.flow.resume_reading()
        self._timer.cancel()
        self._timer = self.loop.call_later(_LINGER_SECONDS, self._drop)

    def _is_answered(self) -> bool:
        """Once it is, uvicorn throws away the rest of the request that is arriving."""
        return bool(self.cycle) and self.cycle.scope is self.scope and self.cycle.response_started

    def _refuse_head(self) -> None:
        limits = f"{MAX_HEAD // 1024} KiB with the address, and {MAX_HEADERS} fields"
        self.refuse(Rejected("too_large", f"The headers are limited to {limits}."), 431)

    def _abandon(self) -> None:
        """Tells the running handler, as uvicorn does only for the last request it has read."""
        self._refused = True
        _unfinished.release(self)
        self.cycle = self._answering  # type: ignore[assignment]
        self.pipeline.clear()
        self.parser, self.url = None, b""  # type: ignore[assignment]
        self.headers, self.scope = [], {}  # type: ignore[typeddict-item]
        if self.cycle:
            self.cycle.disconnected = True
            self.cycle.body.clear()
            self.cycle.message_event.set()

    def _watch(self) -> None:
        """One slow timer for each connection costs less than one for each request."""
        self._timer = self.loop.call_later(PATIENCE_SECONDS / 15, self._watch)
        now, untaken = self.loop.time(), self.transport.get_write_buffer_size()
        if not self._untaken or untaken < self._untaken:
            self._taken_at = now
        self._untaken = untaken
        if now - self._taken_at > PATIENCE_SECONDS:
            self._drop()
        elif self._awaited_since and now - self._awaited_since > PATIENCE_SECONDS:
            if self._arriving:
                self.refuse(
                    malformed(f"The request took over {PATIENCE_SECONDS} s to arrive."), 408
                )
            elif not self._answering or self._answering.response_complete:
                self.transport.close()

    def _drop(self) -> None:
        if not self.transport.is_closing():
            self.transport.abort()
            return
        # It is waiting to send the rest before it closes, and uvloop then ignores `abort`.
        with suppress(OSError), self.transport.get_extra_info("socket").dup() as connection:
            connection.shutdown(socket.SHUT_RDWR)


class OnePacketProtocol(LimitedProtocol):
    """Uvicorn writes a response's head and body apart, and each write is a costly system call.

    benchmarks/packets.py measures what joining them is worth.
    """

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
