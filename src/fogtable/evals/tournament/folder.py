"""A tournament on disk. It is laid out as a run is, with every seat's result on a game's line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, TypeAdapter

from fogtable.core.english import count
from fogtable.core.errors import damaged, malformed
from fogtable.evals.runs.folder import Folder, clear_failures, has_progress, holding
from fogtable.evals.runs.manifest import Header, check_unchanged, read_manifest, write_manifest
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.settings import Settings, suite_of


class Manifest(Header):
    format: Literal["fogtable.tournament"] = "fogtable.tournament"
    version: int = 1
    entrants: list[Settings]


class TableResult(BaseModel):
    index: NonNegativeInt
    entrants: list[Result]
    """In the order of the manifest's, whatever their seats."""

    @property
    def is_paid(self) -> bool:
        return any(result.is_paid for result in self.entrants)

    def to_line(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"


class Tournament(Folder[TableResult]):
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.entrants = manifest.entrants
        self.seed, self.game = self.entrants[0].seed, suite_of(self.entrants[0]).game
        super().__init__(path, manifest.games, TypeAdapter(TableResult))
        for table in self.results():
            if len(table.entrants) != len(self.entrants):
                raise damaged(f"Game {table.index} of {path} has another number of agents.")


@contextmanager
def writing(
    path: Path, entrants: Sequence[Settings], games: int, same_agent: bool
) -> Iterator[Tournament]:
    """Starts, resumes or extends a tournament, and keeps other processes out of its folder."""
    manifest = Manifest(games=games, entrants=list(entrants))
    with holding(path):
        if (path / "run.json").exists():
            _check_resumable(path, read_manifest(path, Manifest), manifest, same_agent)
        tournament = Tournament(path, manifest)
        write_manifest(path, manifest)
        with tournament.adding():
            yield tournament


def _check_resumable(path: Path, stored: Manifest, asked: Manifest, same_agent: bool) -> None:
    if not has_progress(path):
        if stored.entrants != asked.entrants:
            clear_failures(path)
        return
    if len(stored.entrants) != len(asked.entrants):
        raise malformed(
            f"{path} holds a tournament of {count(len(stored.entrants), 'agent')}. "
            "Repeat its agents to resume it, or give --out a new folder."
        )
    for before, now in zip(stored.entrants, asked.entrants, strict=True):
        check_unchanged(path, before, now, same_agent)
