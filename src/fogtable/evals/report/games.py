"""The games that a report shows: the worst mistakes, and links to replays and transcripts."""

from bisect import insort
from collections.abc import Iterator
from itertools import chain, islice
from math import ceil
from typing import NamedTuple

from fogtable.core.errors import Rejected
from fogtable.core.evaluation import Drawing, Mistake, Scene
from fogtable.core.match import Match
from fogtable.core.position import Move, Position
from fogtable.core.record import replay
from fogtable.evals.report.pages import is_fresh, write_page
from fogtable.evals.results import Result, Scoresheet
from fogtable.evals.runs.exchanges import read_transcript
from fogtable.evals.runs.run import Run
from fogtable.site.replay import replay_html

_MISTAKES = 6
"""The entrants have equal shares of them, so that the worst player does not hide the others'."""
_LISTED = 200
_REPLAYS = 12
"""Of a tournament's first games. Each is a page of some hundred kilobytes."""
_TRANSCRIPTS = 1000


class Fault(NamedTuple):
    sheet: Scoresheet
    name: str
    result: Result
    is_prompted: bool
    """Only a model or a program has a part in its game's transcript."""


class Card(NamedTuple):
    fault: Fault
    mistake: Mistake
    faced: int
    """How many actions the agent had seen."""
    drawing: Drawing | None
    text: str
    comment: str | None


class Games:
    def __init__(self, run: Run) -> None:
        self._run, self._any_transcript = run, (run.path / "transcripts").is_dir()
        self._share = ceil(_MISTAKES / len(run.entrants))
        self._worst: list[list[tuple[Fault, Mistake]]] = [[] for _ in run.entrants]
        self._refusals: list[list[Fault]] = [[] for _ in run.entrants]
        self._replays: set[str] = set()
        self.listed: list[Scoresheet] = []
        """A tournament's first games."""
        self.transcripts: list[tuple[int, bool]] = []
        """The first games that have one, and whether the first entrant won each."""

    def add(self, sheet: Scoresheet) -> None:
        for entrant, result in sheet.seated:
            agent = self._run.entrants[entrant]
            is_prompted = agent.is_model or agent.is_program
            fault = Fault(sheet, self._run.names[entrant], result, is_prompted)
            worst, refusals = self._worst[entrant], self._refusals[entrant]
            if mistake := result.worst_mistake:
                # Of equals, the later in its game threw more away.
                insort(worst, (fault, mistake), key=lambda p: (-p[1].cost, -p[1].action))
                del worst[self._share :]
            if result.illegal_moves and len(refusals) < self._share:
                refusals.append(fault)
        if self._run.is_tournament and len(self.listed) < _LISTED:
            self.listed.append(sheet)
        if self._any_transcript and self.has_transcript(sheet.index):
            self._write_transcript(sheet)
            if len(self.transcripts) < _TRANSCRIPTS:
                self.transcripts.append((sheet.index, sheet.seated[0][1].won))

    def has_transcript(self, index: int) -> bool:
        return self._run.files(index).transcript.exists()

    def mistakes(self) -> list[Card]:
        """Each entrant's costliest, at most one from a game."""
        return [card for flawed in chain(*self._worst) if (card := self._card(*flawed))]

    def refusals(self) -> list[Fault]:
        return list(chain(*self._refusals))

    def replay(self, sheet: Scoresheet, place: int = 0) -> str | None:
        """Writes a game's replay, unless its `place` in a list is too far down. Gives the link."""
        run, link = self._run, f"replays/{sheet.index}.html"
        if place >= _REPLAYS or not (record := self._run.record(sheet.index)):
            return None
        # They are few, and one that an earlier release wrote may tell its game wrongly.
        if link not in self._replays:
            try:
                page = replay_html({**record, "seats": run.seats(sheet)})  # Old records name none.
            except Rejected:
                return None  # A suite may be of a game that is not installed, as a puzzle is.
            (run.path / "replays").mkdir(exist_ok=True)
            (run.path / link).write_text(page, "utf-8")
            self._replays.add(link)
        return link

    def _card(self, fault: Fault, mistake: Mistake) -> Card | None:
        game, evaluation = self._run.suite.game, self._run.suite.evaluation
        try:
            match = replay(self._run.record(fault.sheet.index), game)
        except Rejected:
            return None
        faced = mistake.action - 1 if mistake.chosen_after is None else mistake.chosen_after
        batch = list(islice(_actions(match), faced, mistake.action))
        if not batch:
            return None
        views = [game.view(each.state, fault.result.seat) for each, _ in (batch[0], batch[-1])]
        drawing = evaluation.draw(Scene(mistake, batch[-1][1].action, *views))
        comment = batch[-1][1].comment or batch[0][1].comment
        return Card(fault, mistake, faced, drawing, game.text(views[0]), comment)

    def _write_transcript(self, sheet: Scoresheet) -> None:
        run, source = self._run, self._run.files(sheet.index).transcript
        if not is_fresh(page := source.with_suffix(".html"), source):
            names = {result.seat: run.names[entrant] for entrant, result in sheet.seated}
            who = "A tournament" if run.is_tournament else run.settings.agent
            title = f"{who} on {run.suite.name}, game {sheet.index}"
            exchanges = read_transcript(source)
            write_page(page, "transcript.html", title=title, names=names, exchanges=exchanges)


def _actions(match: Match) -> Iterator[tuple[Position, Move]]:
    """Each action, with the position before it."""
    position = Position.first(match.game, match.position.config, match.position.seed)
    for move in match.moves:
        if move.type == "action":
            yield position, move
        position, _ = position.redo(move.to_json(match.game))
