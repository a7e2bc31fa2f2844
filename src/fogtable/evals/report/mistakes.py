"""Where the agent went wrong, each with the position that it faced."""

import json
from bisect import insort
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fogtable.core.errors import Rejected
from fogtable.core.evaluation import Drawing, Mistake, Scene
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.position import Move, Position
from fogtable.core.record import replay
from fogtable.evals.report.pages import is_fresh
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run
from fogtable.site.replay import replay_html

_SHOWN = 6


class Card(NamedTuple):
    result: Result
    mistake: Mistake
    faced: int
    """How many actions the agent had seen."""
    drawing: Drawing | None
    text: str
    comment: str | None
    replay: str | None


class Mistakes:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._worst: list[tuple[Result, Mistake]] = []
        self.refusals: list[Result] = []

    def add(self, result: Result) -> None:
        if mistake := result.worst_mistake:
            # Of equals, those that threw most away come first.
            insort(self._worst, (result, mistake), key=lambda p: (-p[1].cost, -(p[0].cleared or 0)))
            del self._worst[_SHOWN:]
        if result.illegal_moves and len(self.refusals) < _SHOWN:
            self.refusals.append(result)

    def worst(self) -> list[Card]:
        """The costliest mistakes, one a game."""
        return [card for flawed in self._worst if (card := self._card(*flawed))]

    def _card(self, result: Result, mistake: Mistake) -> Card | None:
        game, evaluation = self._run.suite.game, self._run.suite.evaluation
        try:
            record = json.loads(self._run.files(result.index).record.read_bytes())
            match = replay(record, game)
        except (OSError, ValueError, Rejected):
            return None  # Records are bulky, so people delete them. The figures do not need them.
        faced = mistake.action - 1 if mistake.chosen_after is None else mistake.chosen_after
        batch = list(islice(_actions(match), faced, mistake.action))
        if not batch:
            return None
        views = [game.view(position.state, result.seat) for position, _ in (batch[0], batch[-1])]
        drawing = evaluation.draw(Scene(mistake, batch[-1][1].action, *views))
        comment = batch[-1][1].comment or batch[0][1].comment
        link = None if evaluation.is_puzzle else self._write_replay(result, record)
        return Card(result, mistake, faced, drawing, game.text(views[0]), comment, link)

    def _write_replay(self, result: Result, record: Json) -> str | None:
        run, link = self._run, f"replays/{result.index}.html"
        if not is_fresh(run.path / link, run.files(result.index).record):
            names = list(run.suite.opponents)
            names.insert(result.seat - 1, run.settings.agent)
            seats = [
                {"seat": seat, "name": name, "bot": seat != result.seat}
                for seat, name in enumerate(names, 1)
            ]
            try:
                page = replay_html({**record, "seats": seats})
            except Rejected:
                return None  # A suite may be of a game that is not installed.
            (run.path / "replays").mkdir(exist_ok=True)
            (run.path / link).write_text(page, "utf-8")
        return link


def _actions(match: Match) -> Iterator[tuple[Position, Move]]:
    """Each action, with the position before it."""
    position = Position.first(match.game, match.position.config, match.position.seed)
    for move in match.moves:
        if move.type == "action":
            yield position, move
        position, _ = position.redo(move.to_json(match.game))
