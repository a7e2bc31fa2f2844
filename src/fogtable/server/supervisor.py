"""Keeping `--workers` processes alive."""

import logging
import socket
from collections.abc import Callable

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from fogtable.core.errors import misconfigured

log = logging.getLogger(__name__)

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
