"""The folder of a run or a tournament.

run.json             the format's version, the settings, and how many games were asked for
games.jsonl          a result a line, in the order they ended; a game counts once it is here
records/N.json       the record of game N
replies/N.jsonl      what a model has answered so far in unfinished game N
transcripts/N.jsonl  all that was said to a model in game N, and by it
"""

import json
import time
from array import array
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Generic, NamedTuple, Protocol, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from fogtable.core.errors import damaged, malformed
from fogtable.evals.runs.jsonl import appending, read_lines, write
from fogtable.evals.runs.replies import StoredReply, read_replies

_ABSENT = -1


class GameLine(Protocol):
    index: int

    @property
    def is_paid(self) -> bool:
        """Whether a model played, so that losing the game would cost money."""

    def to_line(self) -> bytes: ...


Line = TypeVar("Line", bound=GameLine)


class GameFiles(NamedTuple):
    record: Path
    replies: Path
    transcript: Path

    @classmethod
    def of(cls, folder: Path, index: int) -> "GameFiles":
        return cls(
            folder / f"records/{index}.json",
            folder / f"replies/{index}.jsonl",
            folder / f"transcripts/{index}.jsonl",
        )


class Folder(Generic[Line]):
    """It holds eight bytes a game, whatever its size."""

    def __init__(self, path: Path, games: int, line: TypeAdapter[Line]) -> None:
        self.path, self.games, self._line = path, games, line
        self._log = path / "games.jsonl"
        self._file: IO[bytes] | None = None
        self._synced = 0.0
        self._offsets = array("q", [_ABSENT]) * games
        for offset, result in read_lines(self._log, line):
            if self.has(result.index):
                raise damaged(
                    f"{self._log} is damaged: two of its lines have the index {result.index}. "
                    "Delete the one that does not belong."
                )
            if result.index < games:
                self._offsets[result.index] = offset
        self.finished = games - self._offsets.count(_ABSENT)

    @property
    def unfinished(self) -> int:
        return self.games - self.finished

    def has(self, index: int) -> bool:
        return index < self.games and self._offsets[index] != _ABSENT

    def missing(self) -> Iterator[int]:
        return (index for index in range(self.games) if not self.has(index))

    def results(self) -> Iterator[Line]:
        """The finished games, in the order they were dealt."""
        if not self.finished:
            return
        with self._log.open("rb") as file:
            for offset in self._offsets:
                if offset != _ABSENT:
                    file.seek(offset)
                    yield self._line.validate_python(json.loads(file.readline()))

    def unfinished_replies(self) -> Iterator[tuple[int, StoredReply]]:
        """Each with the index of its game."""
        for path in self.path.glob("replies/*.jsonl"):
            if path.stem.isdecimal() and (n := int(path.stem)) < self.games and not self.has(n):
                yield from ((n, reply) for _, reply in read_replies(path))

    def files(self, index: int) -> GameFiles:
        return GameFiles.of(self.path, index)

    def write_summary(self, summary: Mapping[str, object]) -> None:
        (self.path / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", "utf-8")

    @contextmanager
    def adding(self) -> Iterator[None]:
        """Allows `add`, for a process that is `holding` the folder."""
        (self.path / "records").mkdir(exist_ok=True)
        with appending(self._log) as self._file:
            yield

    def add(self, result: Line, record: bytes) -> None:
        assert self._file
        # A bot's games cost less than a sync each. They survive a crash without one.
        files = self.files(result.index)
        with files.record.open("wb") as file:
            write(file, record, sync=result.is_paid)
        offset, sync = self._file.tell(), result.is_paid or time.monotonic() > self._synced + 1
        write(self._file, result.to_line(), sync)
        self._offsets[result.index] = offset
        self.finished += 1
        if sync:
            self._synced = time.monotonic()
        files.replies.unlink(missing_ok=True)


@contextmanager
def naming_faults(path: Path) -> Iterator[None]:
    """A full disk, or a folder that cannot be written, is a message and no traceback."""
    try:
        yield
    except OSError as error:
        raise malformed(f"Cannot use {error.filename or path}: {error.strerror}.") from None


@contextmanager
def holding(path: Path) -> Iterator[None]:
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


def has_progress(path: Path) -> bool:
    log = path / "games.jsonl"
    replies = (reply for file in path.glob("replies/*.jsonl") for _, reply in read_replies(file))
    return (log.exists() and log.stat().st_size > 0) or any(not each.failed for each in replies)


def clear_failures(path: Path) -> None:
    """Empties a folder without progress of the failed attempts that other agents left in it."""
    for leftover in [*path.glob("replies/*"), *path.glob("transcripts/*")]:
        leftover.unlink()
