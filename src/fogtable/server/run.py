"""Running the application under uvicorn."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from uvicorn.supervisors import Multiprocess

from fogtable.core.errors import malformed
from fogtable.server.app import create_app
from fogtable.server.http.logs import LOG_CONFIG
from fogtable.server.http.protocol import OnePacketProtocol
from fogtable.server.settings import Settings
from fogtable.store import is_postgres, open_store


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serves until a signal stops it. `announce` gets the address once connections queue."""
    if settings.workers > 1 and not is_postgres(settings.db):
        raise malformed("--workers needs PostgreSQL: SQLite has one writer, so more gain nothing.")
    asyncio.run(check_database(settings.db))
    listener = listen(settings.host, settings.port)
    config = uvicorn_config(settings)
    _allow_many_connections()
    announce(url_of(listener))
    if settings.workers == 1:
        # Uvicorn raises the signal again once it has stopped. This way Python then exits cleanly.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        return
    with TemporaryDirectory(prefix="fogtable-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        Multiprocess(config, [listener]).run()


async def check_database(location: str) -> None:
    """Meets a bad database here, where it gives one line and not a failed start's traceback."""
    await (await open_store(location)).close()


def uvicorn_config(settings: Settings) -> uvicorn.Config:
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
        raise malformed(f"Cannot listen on {host}:{port}: {error}. Try --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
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
