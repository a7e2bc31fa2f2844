"""A finished match played again, with the whole state on each side of every move."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fogtable.core.position import Move, Position
from fogtable.games.spy_alley.rules.state import State


class Step(NamedTuple):
    number: int
    """How many actions have been played once this step is over."""
    before: State
    move: Move
    after: State


def steps_from(position: Position, moves: Iterable[Move]) -> Iterator[Step]:
    for move in moves:
        before = position.state
        position, _ = position.redo(move.to_json(position.game))
        yield Step(position.last_action_id, before, move, position.state)
