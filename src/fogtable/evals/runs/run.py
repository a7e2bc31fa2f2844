"""A run on disk.

run.json             the format's version, the settings, and how many games were asked for
games.jsonl          a result a line, in the order they ended; a game counts once it is here
records/N.json       the record of game N
replies/N.jsonl      what a model has answered so far in unfinished game N
transcripts/N.jsonl  all that was said to a model in game N, and by it
"""

import json
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from fogtable.core.errors import damaged, malformed
from fogtable.evals.runs.jsonl import appending, read_lines, write
from fogtable.evals.runs.manifest import Manifest, check_unchanged, read_manifest, write_manifest
from fogtable.evals.runs.replies import StoredReply, read_replies
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.settings import Settings, suite_of

_RESULT = TypeAdapter(Result)
_ABSENT = -1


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


class Run:
    """A folder opened for reading. It holds eight bytes a game, whatever the run's size."""

    def __init__(self, path: Path, manifest: Manifest | None = None) -> None:
        manifest = manifest or read_manifest(path)
        self.path, self.settings, self.games = path, manifest.settings, manifest.games
        self.suite = suite_of(self.settings)
        self._log = path / "games.jsonl"
        self._offsets = array("q", [_ABSENT]) * self.games
        for offset, result in read_lines(self._log, _RESULT):
            if self.has(result.index):
                raise damaged(
                    f"{self._log} is damaged: two of its lines have the index {result.index}. "
                    "Delete the one that does not belong."
                )
            if result.index < self.games:
                self._offsets[result.index] = offset
        self.finished = self.games - self._offsets.count(_ABSENT)

    @property
    def unfinished(self) -> int:
        return self.games - self.finished

    def has(self, index: int) -> bool:
        return index < self.games and self._offsets[index] != _ABSENT

    def results(self) -> Iterator[Result]:
        """The finished games, in the order they were dealt."""
        if not self.finished:
            return
        with self._log.open("rb") as file:
            for offset in self._offsets:
                if offset != _ABSENT:
                    file.seek(offset)
                    yield _RESULT.validate_python(json.loads(file.readline()))

    def unfinished_replies(self) -> Iterator[StoredReply]:
        for path in self.path.glob("replies/*.jsonl"):
            if path.stem.isdecimal() and (n := int(path.stem)) < self.games and not self.has(n):
                yield from (reply for _, reply in read_replies(path))

    def files(self, index: int) -> GameFiles:
        return GameFiles.of(self.path, index)


class RunWriter(Run):
    """A folder that this process holds. Get one from `writing`."""

    file: IO[bytes]
    _synced = 0.0

    def add(self, result: Result, record: bytes) -> None:
        # A bot's games cost less than a sync each. They survive a crash without one.
        is_paid = result.input_tokens + result.output_tokens > 0
        files = self.files(result.index)
        with files.record.open("wb") as file:
            write(file, record, sync=is_paid)
        offset, sync = self.file.tell(), is_paid or time.monotonic() > self._synced + 1
        write(self.file, result.to_line(), sync)
        self._offsets[result.index] = offset
        self.finished += 1
        if sync:
            self._synced = time.monotonic()
        files.replies.unlink(missing_ok=True)


@contextmanager
def writing(
    path: Path, settings: Settings, games: int, same_agent: bool = False
) -> Iterator[RunWriter]:
    """Starts, resumes or extends the run in a folder, and keeps other processes out of it."""
    with holding(path):
        if (path / "run.json").exists():
            settings = _resumed(path, settings, same_agent)
        manifest = Manifest(games=games, settings=settings)
        run = RunWriter(path, manifest)  # A damaged run is refused before anything is written.
        write_manifest(path, manifest)
        (path / "records").mkdir(exist_ok=True)
        with appending(path / "games.jsonl") as run.file:
            yield run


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


def _resumed(path: Path, asked: Settings, same_agent: bool) -> Settings:
    stored = read_manifest(path).settings
    if _has_progress(path):
        check_unchanged(path, stored, asked, same_agent)
        return asked.model_copy(update={"price": asked.price or stored.price})
    if asked != stored:  # All it holds is the failures of some other agent.
        for leftover in [*path.glob("replies/*"), *path.glob("transcripts/*")]:
            leftover.unlink()
    return asked


def _has_progress(path: Path) -> bool:
    log = path / "games.jsonl"
    replies = (reply for file in path.glob("replies/*.jsonl") for _, reply in read_replies(file))
    return (log.exists() and log.stat().st_size > 0) or any(not each.failed for each in replies)
