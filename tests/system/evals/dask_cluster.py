"""A real Dask scheduler and its workers, on loopback."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

from tests.servers import environment, eventually

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class DaskCluster:
    def __init__(self, folder):
        self._folder, self._processes = folder, []

    def __enter__(self):
        file = self._folder / "scheduler.json"
        options = "--port", "0", "--scheduler-file", file
        self.scheduler = self._start("scheduler", *options, fogtable="raise ImportError")
        eventually(lambda: file.exists() and file.read_text().endswith("}"), 120)
        self.address = json.loads(file.read_text())["address"]
        return self

    def __exit__(self, *_):
        for process in self._processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def add_worker(self, *options, fogtable=None):
        """`fogtable` is the source of a module that takes the package's place."""
        options += "--nthreads", "2", "--local-directory", self._folder
        worker = self._start("worker", self.address, *options, fogtable=fogtable)
        eventually(lambda: "Registered to" in worker.log.read_text(), 120)
        return worker

    def stages(self):
        return list(self._folder.glob("dask-*/worker-*/fogtable-*"))

    def _start(self, *arguments, fogtable):
        home = self._folder / str(len(self._processes))
        home.mkdir()
        if fogtable:
            (home / "fogtable.py").write_text(fogtable)
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
                cwd=home,
                env=environment(PYTHONPATH=home),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        process.log = home / "log"
        self._processes.append(process)
        return process
