"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from fogtable.evals.play.runner import Watcher
from fogtable.evals.runs.run import Run

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress() -> Iterator[Watcher]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _log_lines()
        return
    columns = ("Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True) as bar:

        def watch(run: Run) -> None:
            if not bar.tasks:
                bar.add_task("", completed=run.finished, total=run.games)
            bar.update(bar.task_ids[0], completed=run.finished)

        yield watch


def _log_lines() -> Watcher:
    due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def watch(run: Run) -> None:
        nonlocal due
        if time.monotonic() >= due:
            print(f"{run.finished:,} of {run.games:,} games", file=sys.stderr)
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    return watch
