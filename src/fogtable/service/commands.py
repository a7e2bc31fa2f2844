"""A player's actions, one or a batch, played in order."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.position import quoted_action_id
from fogtable.core.validation import Integer
from fogtable.runtime.workers import Workers
from fogtable.service import lifecycle
from fogtable.service.snapshot import Snapshot
from fogtable.store.accounts import User

MAX_BATCH = 200

Step = Snapshot | Rejected | None
"""What came of one step: the next version, a refusal, or no effect."""


def _fits_a_batch(actions: object) -> object:
    if isinstance(actions, list) and not 1 <= len(actions) <= MAX_BATCH:
        raise ValueError(f"must hold from 1 to {MAX_BATCH} actions, not {len(actions)}")
    return actions


class BatchRequest(BaseModel):
    """Actions to play in order, each as a move of its own."""

    model_config = ConfigDict(extra="forbid")

    actions: Annotated[
        list[Json], Field(min_length=1, max_length=MAX_BATCH), BeforeValidator(_fits_a_batch)
    ]
    last_action_id: Integer | None = Field(
        default=None, description="The game's, before the first action. Spy Alley requires it."
    )


class Moves(NamedTuple):
    """What one request asks to play."""

    user: User
    actions: Sequence[Json]
    kind: str | None = None
    """For a route or tool that serves only one kind of game."""
    is_batch: bool = False
    """In a batch, a refused action is one of the results. By itself, it is an error."""


class Change:
    """The steps that one request takes in a game. They are stored together or not at all."""

    def __init__(self, before: Snapshot, results: Sequence[Step] = ()) -> None:
        self.before = before
        self.results = results
        self.versions = [result for result in results if isinstance(result, Snapshot)]
        self.after = self.versions[-1] if self.versions else before._replace(entry=None)
        """Its `entry` is None if nothing changed."""


class _TooHeavy(Exception):
    pass


def batch_of(user: User, request: BatchRequest, kind: str | None) -> Moves:
    first, *rest = request.actions
    if request.last_action_id is not None:
        if quoted_action_id(first) not in (None, request.last_action_id):
            raise malformed("The batch and its first action differ in last_action_id.")
        first = {**first, "last_action_id": request.last_action_id}
    return Moves(user, [first, *rest], kind, is_batch=True)


async def play_with(workers: Workers, before: Snapshot, moves: Moves, now: int) -> Change:
    """As `play`, in a worker if any of the actions is heavy."""
    user = moves.user
    try:
        try:
            return play(before, moves, now, only_light=True)
        except _TooHeavy:
            if before.table.seat_of(user.slug) or user.role == "admin":
                return await workers.run(user.slug, play, before, moves, now)
            return play(before, moves, now)  # refused at once, not behind the stranger's jobs
    except Rejected as error:
        if error.code == "stale_action":
            error.details["game"] = before.to_json(user.slug)
        raise


def play(before: Snapshot, moves: Moves, now: int, *, only_light: bool = False) -> Change:
    """Plays until an action is refused, the turn passes or the game ends."""
    table, game = before.table, before.position.game
    if moves.kind not in (None, game.kind):
        raise malformed(
            f"This is a game of {game.title}. Send its moves to /actions, or with game_act."
        )
    if game.requires_last_action_id and quoted_action_id(moves.actions[0]) is None:
        raise malformed(f"The action must quote last_action_id, which is {table.last_action_id}.")
    snapshot = before
    results: list[Step] = []
    for action in moves.actions:
        if only_light and game.is_heavy(snapshot.position.state):
            raise _TooHeavy
        try:
            after = lifecycle.act(snapshot, moves.user, action, now)
        except Rejected as error:
            if not moves.is_batch or (not results and _refuses_any_action(error)):
                raise
            return Change(before, [*results, error])
        results.append(after)
        snapshot = after or snapshot
        if snapshot.table.to_move != table.to_move:
            break
    return Change(before, results)


def _refuses_any_action(error: Rejected) -> bool:
    cause = error.reason or error.code
    return cause in ("forbidden", "not_your_turn", "stale_action", "not_started", "game_over")
