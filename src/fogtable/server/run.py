"""Running the application under uvicorn: its socket, its `--workers` and its log."""

import asyncio
import logging
import os
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from fogtable.core.errors import Rejected, misconfigured, unreachable
from fogtable.server.app import create_app
from fogtable.server.protocol import OnePacketProtocol
from fogtable.server.settings import ServerSettings
from fogtable.store import is_postgres, open_store
from fogtable.store.database import Statement

log = logging.getLogger(__name__)


def serve(settings: ServerSettings, announce: Callable[[str], None]) -> None:
    """Serves until a signal stops it. `announce` gets the address once requests are answered."""
    if settings.workers > 1 and not is_postgres(settings.db):
        raise misconfigured(
            "--workers needs PostgreSQL: SQLite has one writer, so more gain nothing."
        )
    asyncio.run(check_database(settings.db))
    listener = listen(settings.host, settings.port)
    config, ready = uvicorn_config(settings), partial(announce, url_of(listener))
    _allow_many_connections()
    if settings.workers == 1:
        # Uvicorn raises the signal again once it has stopped. This way Python then exits cleanly.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _Server(config, ready).run([listener])
        return
    with TemporaryDirectory(prefix="fogtable-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        Supervisor(config, listener, ready).run()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()


async def check_database(location: str) -> None:
    """Meets a bad database here, where it gives one line and not a failed start's traceback."""
    store = await open_store(location)
    try:
        await store.write(Statement("DELETE FROM settings WHERE false", ()))
    except Rejected:
        raise unreachable("The database takes no writes. Is it locked or read-only?") from None
    finally:
        await store.close()


def uvicorn_config(settings: ServerSettings) -> uvicorn.Config:
    return uvicorn.Config(
        partial(create_app, settings),
        factory=True,
        workers=settings.workers,
        lifespan="on",
        http=OnePacketProtocol,
        ws="none",
        log_config=LOG_CONFIG,
        access_log=False,
        server_header=False,
        # Left alone, uvicorn believes X-Forwarded-For from anything on loopback.
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=list(settings.trusted_proxies),
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise misconfigured(
            f"Cannot listen on {host}:{port}: {error}. Try --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(AttributeError, OSError):
        # Or the kernel takes megabytes of an answer at once, and a slow reader looks stalled.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 64 * 1024)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _allow_many_connections() -> None:
    """The usual limit of 1,024 open files is less than one game's audience."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        ceiling = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, ceiling), hard))


SILENT_SECONDS = 120
"""A worker that answers nothing for this long is replaced. While it imports, it cannot answer."""


class Supervisor(Multiprocess):
    """Uvicorn's, which replaces workers without a word, even those that can never start."""

    def __init__(
        self, config: uvicorn.Config, listener: socket.socket, announce: Callable[[], None]
    ) -> None:
        config.timeout_worker_healthcheck = SILENT_SECONDS
        super().__init__(config, [listener])
        self._announce = announce
        self._serving = self._failed = False

    def run(self) -> None:
        super().run()
        if self._failed:
            raise misconfigured(
                f"A worker failed to start, or took over {SILENT_SECONDS} seconds. "
                "Try without --workers to see why."
            )

    def keep_subprocess_alive(self) -> None:
        if self.should_exit.is_set():
            return
        workers = list(self.processes)
        super().keep_subprocess_alive()
        for worker in workers:
            if worker.exitcode is None:
                continue
            mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
            log.warning("Worker %s stopped with status %s", worker.pid, worker.exitcode)
            if not self._serving or worker.exitcode == STARTUP_FAILURE:
                self._failed = True
                self.should_exit.set()
        if not (self._serving or self._failed) and all(each.is_ready() for each in workers):
            self._serving = True
            self._announce()


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception arose but not its message, which may quote a state or a row."""

    def formatException(self, info: Any) -> str:
        kind, error, trace = info
        causes = getattr(error, "exceptions", None) or filter(
            None, [getattr(error, "__cause__", None)]
        )
        earlier = [self.formatException((type(e), e, e.__traceback__)) + "\n" for e in causes]
        frames = "".join(traceback.format_tb(trace))
        return f"{''.join(earlier)}Traceback (message withheld):\n{frames}{kind.__qualname__}"


LOG_CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": DiscreetFormatter,
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},
}
