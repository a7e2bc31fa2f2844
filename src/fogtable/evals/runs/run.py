"""A run and its folder. A tournament is a run with several entrants.

run.json             the format's version, the settings, and how many games were asked for
games.jsonl          a game a line, in the order they ended; a game counts once it is here
records/N.json       the record of game N
replies/N.jsonl      what a model has answered so far in unfinished game N
transcripts/N.jsonl  all that was said to a model in game N, and by it
"""

import json
import time
from array import array
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from fogtable.core.errors import damaged, malformed
from fogtable.evals.referee.seating import seating
from fogtable.evals.results import Finished, Result, Scoresheet, Spent
from fogtable.evals.runs.exchanges import read_replies
from fogtable.evals.runs.jsonl import appending, read_lines, write
from fogtable.evals.runs.manifest import Manifest, read_manifest, resumed, write_manifest
from fogtable.evals.settings import Settings, suite_of

_ABSENT = -1
_LINE_OF_ONE, _LINE_OF_SEVERAL = TypeAdapter(Result), TypeAdapter(Scoresheet)


class GameFiles(NamedTuple):
    record: Path
    replies: Path
    transcript: Path


class Run:
    """It holds eight bytes a game, whatever its size."""

    def __init__(self, path: Path, manifest: Manifest | None = None) -> None:
        manifest = manifest or read_manifest(path)
        self.path, self.games, self.entrants = path, manifest.games, manifest.entrants
        self.settings = self.entrants[0]
        """The first entrant's, for all that the entrants share."""
        self.suite = suite_of(self.settings)
        self.is_tournament = len(self.entrants) > 1
        self.has_payoffs = False
        self._line: TypeAdapter[Any] = _LINE_OF_SEVERAL if self.is_tournament else _LINE_OF_ONE
        self._log = path / "games.jsonl"
        self._file: IO[bytes] | None = None
        self._synced = 0.0
        self._offsets = array("q", [_ABSENT]) * self.games
        self.finished = 0
        for offset, line in read_lines(self._log, self._line):
            self._note(_as_sheet(line), offset)

    @property
    def unfinished(self) -> int:
        return self.games - self.finished

    def has(self, index: int) -> bool:
        return index < self.games and self._offsets[index] != _ABSENT

    def missing(self) -> Generator[int]:
        return (index for index in range(self.games) if not self.has(index))

    def sheets(self) -> Iterator[Scoresheet]:
        """The finished games, in the order they were dealt."""
        if not self.finished:
            return
        with self._log.open("rb") as file:
            for offset in self._offsets:
                if offset != _ABSENT:
                    file.seek(offset)
                    yield _as_sheet(self._line.validate_python(json.loads(file.readline())))

    def unfinished_spending(self) -> Iterator[tuple[int, Spent]]:
        """What the replies in unfinished games took, each with its entrant's number."""
        for path in self.path.glob("replies/*.jsonl"):
            if path.stem.isdecimal() and (n := int(path.stem)) < self.games and not self.has(n):
                seats = seating(self.suite, self.settings.seed, n, len(self.entrants))
                for _, reply in read_replies(path):
                    yield seats.index(reply.seat) if self.is_tournament else 0, reply.spent

    def files(self, index: int) -> GameFiles:
        return GameFiles(
            self.path / f"records/{index}.json",
            self.path / f"replies/{index}.jsonl",
            self.path / f"transcripts/{index}.jsonl",
        )

    def add(self, finished: Finished) -> None:
        """Only within `writing`."""
        assert self._file
        sheet, files = finished.sheet, self.files(finished.sheet.index)
        # A bot's games cost less than a sync each. They survive a crash without one.
        with files.record.open("wb") as file:
            write(file, finished.record, sync=sheet.is_paid)
        offset, sync = self._file.tell(), sheet.is_paid or time.monotonic() > self._synced + 1
        write(self._file, sheet.to_line(), sync)
        self._note(sheet, offset)
        if sync:
            self._synced = time.monotonic()
        files.replies.unlink(missing_ok=True)

    def _note(self, sheet: Scoresheet, offset: int) -> None:
        if self.has(sheet.index):
            raise damaged(
                f"{self._log} is damaged: two of its lines have the index {sheet.index}. "
                "Delete the one that does not belong."
            )
        if len(sheet.entrants) != len(self.entrants):
            raise damaged(f"Game {sheet.index} of {self.path} has another number of agents.")
        if sheet.index < self.games:
            self._offsets[sheet.index] = offset
            self.finished += 1
            self.has_payoffs |= any(each.figure("payoff") is not None for _, each in sheet.seated)


def _as_sheet(line: Result | Scoresheet) -> Scoresheet:
    return line if isinstance(line, Scoresheet) else Scoresheet(index=line.index, entrants=[line])


@contextmanager
def writing(
    path: Path, entrants: Sequence[Settings], games: int, same_agent: bool = False
) -> Iterator[Run]:
    """Starts, resumes or extends the run in a folder, and keeps other processes out of it."""
    with _holding(path):
        if (path / "run.json").exists():
            stored = read_manifest(path).entrants
            if _has_progress(path):
                entrants = resumed(path, stored, entrants, same_agent)
            elif stored != entrants:  # What is there is other agents' failed attempts.
                for leftover in [*path.glob("replies/*"), *path.glob("transcripts/*")]:
                    leftover.unlink()
        manifest = Manifest(games=games, entrants=list(entrants))
        run = Run(path, manifest)  # A damaged run is refused before anything is written.
        write_manifest(path, manifest)
        (path / "records").mkdir(exist_ok=True)
        with appending(run._log) as run._file:
            yield run


@contextmanager
def naming_faults(path: Path) -> Iterator[None]:
    """A full disk, or a folder that cannot be written, is a message and no traceback."""
    try:
        yield
    except OSError as error:
        raise malformed(f"Cannot use {error.filename or path}: {error.strerror}.") from None


@contextmanager
def _holding(path: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, however it ends."""
    path.mkdir(parents=True, exist_ok=True)
    names = {each.name for each in path.iterdir()}
    if "run.json" not in names and any(not name.startswith((".", "run.json")) for name in names):
        raise malformed(f"{path} holds other files and no run. Give --out a new or empty folder.")
    try:
        lock = FileLock(path / ".lock").acquire(blocking=False)
    except Timeout:
        raise malformed(
            f"Another fogtable eval is using {path}. Wait for it, or stop it."
        ) from None
    with lock:
        yield


def _has_progress(path: Path) -> bool:
    log = path / "games.jsonl"
    replies = (reply for file in path.glob("replies/*.jsonl") for _, reply in read_replies(file))
    return (log.exists() and log.stat().st_size > 0) or any(not each.failed for each in replies)
