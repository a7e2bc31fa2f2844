"""Each game's transcript as a page, beside its JSON Lines."""

from fogtable.evals.report.pages import is_fresh, write_page
from fogtable.evals.runs.folder import GameFiles
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.transcripts import read_transcript

_LISTED = 1000


class Transcripts:
    def __init__(self, run: Run) -> None:
        self._run, self._any = run, (run.path / "transcripts").is_dir()
        self.listed: list[tuple[int, bool]] = []
        """The first games that have one, and whether each was won."""

    def add(self, result: Result) -> None:
        settings = self._run.settings
        title = f"{settings.agent} on {settings.suite}, game {result.index}"
        is_kept = self._any and write_transcript(self._run.files(result.index), title)
        if is_kept and len(self.listed) < _LISTED:
            self.listed.append((result.index, result.won))

    def has(self, index: int) -> bool:
        return self._run.files(index).transcript.exists()


def write_transcript(files: GameFiles, title: str) -> bool:
    """False if the game has none."""
    source, page = files.transcript, files.transcript.with_suffix(".html")
    if not source.exists():
        return False
    if not is_fresh(page, source):
        write_page(page, "transcript.html", title=title, exchanges=read_transcript(source))
    return True
