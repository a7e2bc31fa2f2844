"""A run on disk.

run.json         the format's version, the settings, and how many games were asked for
games.jsonl      a result a line, in the order they ended; a game counts once it is here
records/N.json   the record of game N
replies/N.jsonl  what a model has answered so far in unfinished game N
"""

import json
import sys
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, Field, TypeAdapter

from fogtable import __version__
from fogtable.core.errors import malformed
from fogtable.core.validation import read
from fogtable.evals.runs.jsonl import MAX_LINE_BYTES, appending, parse, read_lines, write
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.settings import MAX_GAMES, Settings, suite_of

RUN_FORMAT = "fogtable.run"
RUN_VERSION = 1

_RESULT = TypeAdapter(Result)
_ABSENT = -1


class _Manifest(BaseModel):
    format: Literal["fogtable.run"] = "fogtable.run"
    version: int = RUN_VERSION
    written_by: str = f"fogtable {__version__}"
    games: int = Field(ge=1, le=MAX_GAMES)
    settings: Settings


class Run:
    """A folder opened for reading. It holds eight bytes a game, whatever the run's size."""

    def __init__(self, path: Path) -> None:
        manifest = _read_manifest(path)
        self.path, self.settings, self.games = path, manifest.settings, manifest.games
        self.suite = suite_of(self.settings)
        self._log = path / "games.jsonl"
        self._offsets = array("q", [_ABSENT]) * self.games
        for offset, result in read_lines(self._log, _RESULT):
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

    def record_path(self, index: int) -> Path:
        return self.path / "records" / f"{index}.json"

    def replies_path(self, index: int) -> Path:
        return self.path / "replies" / f"{index}.jsonl"


class RunWriter(Run):
    """A folder that this process holds. Get one from `writing`."""

    def __init__(self, path: Path, log: IO[bytes]) -> None:
        super().__init__(path)
        self._file, self._synced = log, 0.0

    def add(self, result: Result, record: bytes) -> None:
        # A bot's games cost less than a sync each. They survive a crash without one.
        is_paid = result.input_tokens + result.output_tokens > 0
        with self.record_path(result.index).open("wb") as file:
            write(file, record, sync=is_paid)
        offset, sync = self._file.tell(), is_paid or time.monotonic() > self._synced + 1
        write(self._file, result.model_dump_json().encode() + b"\n", sync)
        self._offsets[result.index] = offset
        self.finished += 1
        if sync:
            self._synced = time.monotonic()
        self.replies_path(result.index).unlink(missing_ok=True)


@contextmanager
def writing(
    path: Path, settings: Settings, games: int, same_agent: bool = False
) -> Iterator[RunWriter]:
    """Starts, resumes or extends the run in a folder, and keeps other processes out of it."""
    path.mkdir(parents=True, exist_ok=True)
    manifest = path / "run.json"
    ours = (".", "run.json")
    if not manifest.exists() and any(not each.name.startswith(ours) for each in path.iterdir()):
        raise malformed(f"{path} holds other files and no run. Give --out a new or empty folder.")
    with (path / ".lock").open("wb") as lock:
        if not _try_lock(lock):
            raise malformed(f"Another fogtable eval is using {path}. Wait for it, or stop it.")
        if manifest.exists():
            stored = Run(path).settings  # A damaged run is refused before anything is written.
            if _has_progress(path):
                _check_unchanged(path, stored, settings, same_agent)
        draft = manifest.with_suffix(".json.new")
        with draft.open("wb") as file:
            text = _Manifest(games=games, settings=settings).model_dump_json(indent=2)
            write(file, text.encode() + b"\n")
        draft.replace(manifest)
        (path / "records").mkdir(exist_ok=True)
        with appending(path / "games.jsonl") as log:
            yield RunWriter(path, log)


def _read_manifest(folder: Path) -> _Manifest:
    path = folder / "run.json"
    if not path.is_file():
        raise malformed(f"{folder} is not a run: it has no run.json. fogtable eval makes one.")
    with path.open("rb") as file:
        data = parse(file.read(MAX_LINE_BYTES), str(path))
    if not isinstance(data, dict) or data.get("format") != RUN_FORMAT:
        raise malformed(f'{folder} is not a run: its run.json lacks "format": "{RUN_FORMAT}".')
    if data.get("version") != RUN_VERSION:
        raise malformed(
            f"This Fogtable reads runs of version {RUN_VERSION} only. Upgrade it to read {folder}."
        )
    return read(TypeAdapter(_Manifest), data, f"{path} is damaged: run")


def _has_progress(path: Path) -> bool:
    logs = [path / "games.jsonl", *path.glob("replies/*.jsonl")]
    return any(log.exists() and log.stat().st_size for log in logs)


def _check_unchanged(path: Path, stored: Settings, asked: Settings, same_agent: bool) -> None:
    before = stored.model_dump()
    changes = [
        f"{name} was {json.dumps(before[name])}, not {json.dumps(value)}"
        for name, value in asked.model_dump(exclude={"fingerprint"}).items()
        if value != before[name]
    ]
    if changes:
        raise malformed(
            f"{path} holds a run with other settings: {'; '.join(changes)}. "
            "Repeat its settings to resume it, or give --out a new folder."
        )
    if stored.fingerprint != asked.fingerprint and not same_agent:
        raise malformed(
            f"The agent's file or model arguments have changed since {path} was played. Give "
            "--out a new folder, or add --same-agent if it still plays the same way."
        )


def _try_lock(file: IO[bytes]) -> bool:
    """The system frees this lock when its process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
