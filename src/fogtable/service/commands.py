"""What a user or the house can ask of a hosted game, and the change that each would make.

Nothing here is stored: `tables` commits it.
"""

import logging
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from fogtable.core.bots import new_bot
from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import Integer, checked_number
from fogtable.runtime.workers import Workers
from fogtable.service import lifecycle
from fogtable.service.heartbeat import Heartbeat
from fogtable.service.snapshot import Snapshot
from fogtable.store.accounts import User
from fogtable.store.database import now

log = logging.getLogger(__name__)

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
    """What one request asks to play. A seal stores these fields, in this order."""

    user: User
    actions: Sequence[Json]
    kind: str | None = None
    """For a route or tool that serves only one kind of game."""
    is_batch: bool = False
    """In a batch, a refused action is one of the results. By itself, it is an error."""


class Join(NamedTuple):
    user: User


class End(NamedTuple):
    user: User


class Attend(NamedTuple):
    """The house does what is due: it enforces a limit, or moves for a bot."""

    heartbeat: Heartbeat


class Extend(NamedTuple):
    """The house gives back the time that outages took."""

    heartbeat: Heartbeat


UserCommand = Moves | Join | End
Command = UserCommand | Attend | Extend


class Change(NamedTuple):
    """The steps that one command takes in a game. They are stored together or not at all."""

    after: Snapshot
    """Its `entry` is None if nothing changed."""
    results: Sequence[Step] = ()
    versions: Sequence[Snapshot] = ()

    @classmethod
    def of(cls, before: Snapshot, results: Sequence[Step]) -> "Change":
        versions = [result for result in results if isinstance(result, Snapshot)]
        return cls(versions[-1] if versions else before._replace(entry=None), results, versions)


class _BotFailed(Exception):
    """Only a bot's own fault costs it the game. A player could bring about the server's."""


class _TooHeavy(Exception):
    pass


async def decide(workers: Workers, before: Snapshot, command: Command) -> Change:
    match command:
        case Moves():
            return await play_with(workers, before, command, now())
        case Join(user):
            step = lifecycle.join(before, user, now())
        case End(user):
            step = lifecycle.end(before, user, now())
        case Attend(heartbeat):
            step = await _attend(workers, before, heartbeat)
        case Extend(heartbeat):
            step = lifecycle.extend(before, heartbeat.outages(), now())
    return Change.of(before, [step])


def batch_of(user: User, request: BatchRequest, kind: str | None) -> Moves:
    first, *rest = request.actions
    if (quoted := request.last_action_id) is not None:
        own = first.get("last_action_id")
        if own is not None and checked_number(own, "last_action_id") != quoted:
            raise malformed("The batch and its first action differ in last_action_id.")
        first = {**first, "last_action_id": quoted}
    return Moves(user, [first, *rest], kind, is_batch=True)


async def play_with(workers: Workers, before: Snapshot, moves: Moves, time: int) -> Change:
    """As `play`, in a worker if any of the actions is heavy."""
    user = moves.user
    try:
        try:
            return play(before, moves, time, only_light=True)
        except _TooHeavy:
            if before.table.seat_of(user.slug) or user.role == "admin":
                return await workers.run(user.slug, play, before, moves, time)
            return play(before, moves, time)  # refused at once, not behind the stranger's jobs
    except Rejected as error:
        if error.code == "stale_action":
            error.details["game"] = before.to_json(user.slug)
        raise


def play(before: Snapshot, moves: Moves, time: int, *, only_light: bool = False) -> Change:
    """Plays until an action is refused, the turn passes or the game ends."""
    table, game = before.table, before.position.game
    if moves.kind not in (None, game.kind):
        raise malformed(
            f"This is a game of {game.title}. Send its moves to /actions, or with game_act."
        )
    if game.requires_last_action_id and game.quoted_action_id(moves.actions[0]) is None:
        raise malformed(f"The action must quote last_action_id, which is {table.last_action_id}.")
    snapshot = before
    results: list[Step] = []
    for action in moves.actions:
        if only_light and game.is_heavy(snapshot.position.state):
            raise _TooHeavy
        try:
            after = lifecycle.act(snapshot, moves.user, action, time)
        except Rejected as error:
            if not moves.is_batch or (not results and _refuses_any_action(error)):
                raise
            return Change.of(before, [*results, error])
        results.append(after)
        snapshot = after or snapshot
        if snapshot.table.to_move != table.to_move:
            break
    return Change.of(before, results)


def _refuses_any_action(error: Rejected) -> bool:
    cause = error.reason or error.code
    return cause in ("forbidden", "not_your_turn", "stale_action", "not_started", "game_over")


async def _attend(workers: Workers, snapshot: Snapshot, heartbeat: Heartbeat) -> Snapshot | None:
    table = snapshot.table
    if table.due_at is None or now() < table.due_at:
        return None
    if not table.bot_to_move and (
        extended := lifecycle.extend(snapshot, heartbeat.outages(), now())
    ):
        return extended
    if ended := lifecycle.enforce_limits(snapshot, now()):
        return ended
    try:
        # One queue for each host's bots, so that a host with many tables slows only their own.
        return await workers.run(f"bots of {table.host}", _bot_move, snapshot)
    except _BotFailed:
        log.exception("The bot %s failed in %s", table.bot_to_move, table.public_id)
        return lifecycle.forfeit(snapshot, "failed", now())


def _bot_move(snapshot: Snapshot) -> Snapshot:
    """A fresh bot is given its seat's view and nothing else."""
    game, _, seed, state, count, _ = snapshot.position
    seat = snapshot.table.to_move
    chance = Chance(Chance(seed, f"bot/{count}").seed())  # so the bot does not hold the seed
    try:
        bot = new_bot(game, str(snapshot.table.bot_to_move), chance)
        after = lifecycle.play(snapshot, bot(state), seat, now())
    except MemoryError:
        raise
    except Exception as error:
        raise _BotFailed from error
    if after is None:
        raise _BotFailed("the bot chose a move that does nothing")
    return after
