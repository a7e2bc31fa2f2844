"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

SECONDS_BETWEEN_LINES = 10.0

Look = Callable[[], tuple[int, str]]
"""Gives how many games are finished, and anything else worth saying."""


@asynccontextmanager
async def showing_progress(games: int, look: Look) -> AsyncIterator[None]:
    """It goes by the clock, so that a provider in trouble shows before any game has ended."""
    console = Console(stderr=True)
    showing = _bar(console, games, look) if console.is_terminal else _lines(games, look)
    task = asyncio.create_task(showing)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _bar(console: Console, games: int, look: Look) -> None:
    remark = TextColumn("{task.description}", markup=False)
    columns = ("Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), remark)
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", completed=look()[0], total=games)
        while True:
            await asyncio.sleep(0.2)
            finished, status = look()
            bar.update(task, completed=finished, description=status)


async def _lines(games: int, look: Look) -> None:
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_LINES)
        finished, status = look()
        print(f"{finished:,} of {games:,} games{status and '; '}{status}", file=sys.stderr)
