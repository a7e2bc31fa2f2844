"""Where the agent went wrong, each with the position that it faced."""

import json
from bisect import insort
from typing import NamedTuple

from fogtable.core.errors import Rejected
from fogtable.core.evaluation import Drawing, Mistake, Scene
from fogtable.core.position import Position
from fogtable.core.record import replay
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run

_SHOWN = 6


class Card(NamedTuple):
    result: Result
    mistake: Mistake
    faced: int
    """How many actions the agent had seen."""
    drawing: Drawing | None
    text: str
    comment: str | None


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
        game = self._run.suite.game
        try:
            record = json.loads(self._run.files(result.index).record.read_bytes())
            match = replay(record, game)
        except (OSError, ValueError, Rejected):
            return None  # Records are bulky, so people delete them. The figures do not need them.
        faced = mistake.action - 1 if mistake.chosen_after is None else mistake.chosen_after
        position = Position.first(game, match.position.config, match.position.seed)
        views, comment = [], None
        for move, stored in zip(match.moves, record["moves"], strict=True):
            if move.type == "action" and position.last_action_id >= faced:
                views.append(game.view(position.state, result.seat))
                comment = move.comment or comment
                if position.last_action_id + 1 == mistake.action:
                    scene = Scene(mistake, move.action, views[0], views[-1])
                    drawing = self._run.suite.evaluation.draw(scene)
                    return Card(result, mistake, faced, drawing, game.text(scene.faced), comment)
            position, _ = position.redo(stored)
        return None
