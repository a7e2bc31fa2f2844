"""A run and its folder. A tournament is a run with several entrants.

run.json             the format's version, the settings, and how many games were asked for
games.jsonl          a game a line, in the order they ended; a game counts once it is here
records/N.json       the record of game N, with its players' names
replies/N.jsonl      what a model or a program has answered so far in unfinished game N
transcripts/N.jsonl  all that was said to it in game N, and by it
"""

import json
import time
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson
from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from fogtable.core.errors import damaged, malformed
from fogtable.core.game import Json
from fogtable.evals.names import entrant_names
from fogtable.evals.referee.seating import seating
from fogtable.evals.results import Finished, Result, Scoresheet, Spent
from fogtable.evals.runs.exchanges import read_replies
from fogtable.evals.runs.jsonl import appending, read_lines, write
from fogtable.evals.runs.manifest import Manifest, check_resumable, read_manifest, write_manifest
from fogtable.evals.settings import Settings, suite_of

_ABSENT = -1
_LINE_OF_ONE: TypeAdapter[Any] = TypeAdapter(Result)
_LINE_OF_SEVERAL: TypeAdapter[Any] = TypeAdapter(Scoresheet)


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
        self.names = entrant_names([each.agent for each in self.entrants])
        self.has_payoffs = False
        self._line = _LINE_OF_SEVERAL if self.is_tournament else _LINE_OF_ONE
        self._log = path / "games.jsonl"
        self._file: IO[bytes] | None = None
        self._synced = 0.0
        self._offsets = array("q", [_ABSENT]) * self.games
        self.played = 0
        """Finished games, whether or not they count yet."""
        self.spent = [Spent()] * len(self.entrants)
        """By each entrant, in those games."""
        self._manifest = manifest
        for offset, line in read_lines(self._log, self._line):
            self._note(_as_sheet(line), offset)
        self._count()

    @property
    def unfinished(self) -> int:
        return self.games - self.finished

    @property
    def in_order(self) -> bool:
        return self._manifest.in_order

    @property
    def text_versions(self) -> list[int]:
        return self._manifest.text_versions

    def holds(self, index: int) -> bool:
        return index < self.games and self._offsets[index] != _ABSENT

    def has(self, index: int) -> bool:
        """Whether the game counts."""
        return index < self._counted and self.holds(index)

    def save(self, in_order: bool) -> None:
        """Writes run.json. Only within `writing`."""
        self._manifest.in_order = in_order
        write_manifest(self.path, self._manifest)
        self._count()

    def _count(self) -> None:
        is_cut_short = self.in_order and self.played < self.games
        self._counted = self._offsets.index(_ABSENT) if is_cut_short else self.games
        self.finished = min(self._counted, self.played)

    def sheets(self, indices: Iterable[int] | None = None) -> Iterator[Scoresheet]:
        """By default the games that count, in the order they were dealt."""
        if not self.played:
            return
        with self._log.open("rb") as file:
            for index in filter(self.holds, range(self._counted) if indices is None else indices):
                file.seek(self._offsets[index])
                yield _as_sheet(self._line.validate_python(json.loads(file.readline())))

    def record(self, index: int) -> Json:
        try:
            record: Json = json.loads(self.files(index).record.read_bytes())
        except (OSError, ValueError):
            return {}  # Records are bulky, so people delete them. The figures do not need them.
        return record

    def seats(self, sheet: Scoresheet) -> list[Json]:
        """Who sat where, as a record has it. Only the suite's opponents are the house's bots."""
        agents = {result.seat: self.names[entrant] for entrant, result in sheet.seated}
        bots = iter(self.suite.opponents)
        return [
            {"seat": n, "name": agents[n] if n in agents else next(bots), "bot": n not in agents}
            for n in range(1, self.suite.seats + 1)
        ]

    def unfinished_spending(self) -> Iterator[tuple[int, Spent]]:
        """What the games that do not count took, each part with its entrant's number."""
        for sheet in self.sheets(range(self._counted, self.games)):
            yield from ((entrant, result.spent) for entrant, result in sheet.seated)
        yield from self.stored_replies()

    def stored_replies(self) -> Iterator[tuple[int, Spent]]:
        for path in self.path.glob("replies/*.jsonl"):
            if path.stem.isdecimal() and (n := int(path.stem)) < self.games and not self.holds(n):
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
        """Only after `save`."""
        sheet, files = finished.sheet, self.files(finished.sheet.index)
        if not self._file:
            files.record.parent.mkdir(exist_ok=True)
            self._file = appending(self._log)
        # The record is long and encoded already, so the names are put in without reading it.
        seats = b',"seats":%b}\n' % orjson.dumps(self.seats(sheet))
        # A bot's games cost less than a sync each. They survive a crash without one.
        with files.record.open("wb") as file:
            write(file, finished.record.removesuffix(b"}\n") + seats, sync=sheet.is_paid)
        offset, sync = self._file.tell(), sheet.is_paid or time.monotonic() > self._synced + 1
        write(self._file, sheet.to_line(), sync)
        self._note(sheet, offset)
        if sync:
            self._synced = time.monotonic()
        files.replies.unlink(missing_ok=True)

    def _note(self, sheet: Scoresheet, offset: int) -> None:
        if self.holds(sheet.index):
            raise damaged(
                f"{self._log} is damaged: two of its lines have the index {sheet.index}. "
                "Delete the one that does not belong."
            )
        if len(sheet.entrants) != len(self.entrants):
            raise damaged(f"Game {sheet.index} of {self.path} has another number of agents.")
        if sheet.index < self.games:
            self._offsets[sheet.index] = offset
            self.played += 1
            for entrant, result in sheet.seated:
                self.spent[entrant] = self.spent[entrant].plus(result.spent)
            self.has_payoffs |= any(each.has_payoffs for _, each in sheet.seated)


def _as_sheet(line: Result | Scoresheet) -> Scoresheet:
    return line if isinstance(line, Scoresheet) else Scoresheet(index=line.index, entrants=[line])


@contextmanager
def writing(
    path: Path, entrants: Sequence[Settings], games: int, same_agent: bool = False
) -> Iterator[Run]:
    """Opens a folder to start, resume or extend its run, and keeps other processes out of it.

    No result or setting changes before `Run.save`.
    """
    with _holding(path):
        manifest = Manifest(games=games, entrants=list(entrants), text_versions=[])
        if (path / "run.json").exists():
            stored = read_manifest(path)
            if _has_progress(path):
                check_resumable(path, stored.entrants, entrants, same_agent)
                manifest.in_order, manifest.text_versions = stored.in_order, stored.text_versions
            elif stored.entrants != entrants:  # What is there is other agents' failed attempts.
                for leftover in [*path.glob("replies/*"), *path.glob("transcripts/*")]:
                    leftover.unlink()
        run = Run(path, manifest)
        if run.played < games:
            game = run.suite.game
            current = game.text_version(game.read_config(run.suite.config))
            manifest.text_versions = sorted({*manifest.text_versions, current})
        try:
            yield run
        finally:
            if run._file:
                run._file.close()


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
