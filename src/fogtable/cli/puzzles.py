"""`fogtable puzzles`."""

import asyncio
import json
import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from fogtable.core.errors import malformed
from fogtable.puzzles import LEVELS, TASKS, Puzzle, generate
from fogtable.runtime.workers import Workers

_BATCH = len(LEVELS)
_BATCHES_AT_ONCE = 16
"""For each core. They keep it busy while another works on a slow batch."""


def puzzles(
    count: Annotated[int, typer.Option(help="How many.", min=1)],
    seed: Annotated[str, typer.Option(help="Train on one that you do not evaluate with.")],
    out: Annotated[Path, typer.Option(help="The file of JSON Lines to write.")],
    level: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(LEVELS)}.", show_default="all in turn")
    ] = None,
    task: Annotated[str, typer.Option(help=f"One of {', '.join(TASKS)}.")] = "safest",
) -> None:
    """Write a data set of Minesweeper puzzles with exact rewards."""
    data = generate(count, seed=seed, level=level, task=task)
    try:
        _write(data, out)
    except OSError as error:
        raise malformed(f"Cannot write {out}: {error.strerror}.") from None
    print(f"Wrote {count:,} {'puzzle' if count == 1 else 'puzzles'} to {out}.")


def _write(data: Sequence[Puzzle], out: Path) -> None:
    """All or nothing, since a file that was cut short would load as if it were whole."""
    if out.exists() and not out.is_file():
        raise malformed(f"--out must name a file, which {out} is not.")
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(f"{out.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file, closing(_made(data)) as lines:
            file.writelines(_with_progress(lines, len(data)))
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


def _made(data: Sequence[Puzzle]) -> Generator[str, None, None]:
    """The lines in order, made on every core."""
    cores = os.cpu_count() or 1
    size = _BATCH * _BATCHES_AT_ONCE * cores
    with asyncio.Runner() as runner, closing(Workers(cores)) as workers:
        for start in range(0, len(data), size):
            yield from runner.run(_round(workers, data[start : start + size]))


async def _round(workers: Workers, data: Sequence[Puzzle]) -> Iterator[str]:
    starts = range(0, len(data), _BATCH)
    jobs = (workers.run(f"from {start}", _lines, data[start : start + _BATCH]) for start in starts)
    return chain.from_iterable(await asyncio.gather(*jobs))


def _lines(data: Sequence[Puzzle]) -> list[str]:
    return [json.dumps(puzzle.to_json()) + "\n" for puzzle in data]


def _with_progress(lines: Iterator[str], count: int) -> Iterator[str]:
    """A bar on a terminal. A log gets a line for each tenth."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(lines, "Puzzles", count, console=console, transient=True)
        return
    for made, line in enumerate(lines, 1):
        yield line
        if 10 * made % count < 10:
            print(f"{made:,} of {count:,} puzzles", file=sys.stderr)
