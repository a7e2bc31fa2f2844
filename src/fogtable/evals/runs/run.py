"""One agent's run: its folder, and what it may be resumed with."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from fogtable.evals.runs.folder import Folder, clear_failures, has_progress, holding
from fogtable.evals.runs.manifest import Manifest, check_unchanged, read_manifest, write_manifest
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.settings import Settings, suite_of

_RESULT = TypeAdapter(Result)


class Run(Folder[Result]):
    def __init__(self, path: Path, manifest: Manifest | None = None) -> None:
        manifest = manifest or read_manifest(path, Manifest)
        self.settings, self.suite = manifest.settings, suite_of(manifest.settings)
        super().__init__(path, manifest.games, _RESULT)


@contextmanager
def writing(path: Path, settings: Settings, games: int, same_agent: bool = False) -> Iterator[Run]:
    """Starts, resumes or extends the run in a folder, and keeps other processes out of it."""
    with holding(path):
        if (path / "run.json").exists():
            settings = _resumed(path, settings, same_agent)
        manifest = Manifest(games=games, settings=settings)
        run = Run(path, manifest)  # A damaged run is refused before anything is written.
        write_manifest(path, manifest)
        with run.adding():
            yield run


def _resumed(path: Path, asked: Settings, same_agent: bool) -> Settings:
    stored = read_manifest(path, Manifest).settings
    if has_progress(path):
        check_unchanged(path, stored, asked, same_agent)
        return asked.model_copy(update={"price": asked.price or stored.price})
    if asked != stored:
        clear_failures(path)
    return asked
