"""How a table goes from its request to its end, as pure steps from one snapshot to the next.

A step that changes nothing gives None.
"""

import secrets
from collections.abc import Sequence
from typing import Annotated, Any, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from fogtable.core.bots import bot_names
from fogtable.core.chance import commitment, new_seed
from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import AnyGame, Event, Json
from fogtable.core.match import MAX_SEED, read_seed
from fogtable.core.position import NO_SEAT, Move, Position
from fogtable.core.registry import find_game, leaderboards
from fogtable.core.validation import AS_NAME, Boolean, quote
from fogtable.service.accounts import house_bot
from fogtable.service.snapshot import Snapshot
from fogtable.store.accounts import User
from fogtable.store.database import SECOND, new_id
from fogtable.store.outages import Outage
from fogtable.store.table import LogEntry, LoggedMove, Seat, Table

TURN_SECONDS = 1800
MAX_TURN_SECONDS = 7 * 24 * 3600
MAX_BOTS = 16


def _readable_seed(value: Any) -> str | None:
    return None if value is None else read_seed(value)


def _not_a_truth(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {quote(value)}")
    return value


_NOT_A_TRUTH = BeforeValidator(_not_a_truth)


class TableRequest(BaseModel):
    """A new table. The caller takes one seat and each bot another."""

    model_config = ConfigDict(extra="forbid")

    kind: str = Field(description="Which game to play.")
    config: Json | None = Field(default=None, description="The game's own options.")
    seed: Annotated[str | int | None, BeforeValidator(_readable_seed)] = Field(
        default=None,
        description=f"Fixes the deal: up to {MAX_SEED} characters. Leave it out for a fair game.",
    )
    rated: Boolean = Field(default=False, description="Whether the result counts on a leaderboard.")
    bots: list[Annotated[str, AS_NAME]] = Field(
        default=[], max_length=MAX_BOTS, description="The house bots to seat, by name."
    )
    turn_seconds: Annotated[float, Field(ge=0.1, le=MAX_TURN_SECONDS), _NOT_A_TRUTH] | None = Field(
        default=None,
        description=f"A seat that takes longer over a move forfeits. Default {TURN_SECONDS}.",
    )


def lay_table(
    host: User, request: TableRequest, now: int, demo_slot: int | None = None
) -> Snapshot:
    game = find_game(request.kind)
    players = [host, *(_bot(game, name) for name in request.bots)]
    asked = (
        game.config_for(request.config or {}, len(players))
        if request.bots
        else request.config or {}
    )
    leaderboard = None
    if request.rated:
        if request.seed is not None or request.turn_seconds not in (None, TURN_SECONDS):
            raise malformed("A rated game takes no seed and no turn_seconds.")
        config, leaderboard = game.rate(asked, request.bots)
        if leaderboards().get(leaderboard) is not game:
            raise malformed(f"{game.title} has no leaderboard {quote(leaderboard)} on this server.")
        if len(players) < game.seats(config):  # or a spare account could sit down and lose
            raise malformed("In a rated game, house bots take all the other seats.")
        secrets.SystemRandom().shuffle(players)
    else:
        config = game.read_config(asked)
    size = game.seats(config)
    if len(players) > size:
        raise malformed(f"You and the bots need {len(players)} seats, and this table has {size}.")
    seed = new_seed() if request.seed is None else str(request.seed)
    table = Table(
        public_id=new_id("g"),
        kind=game.kind,
        rules_version=game.rules_version,
        config=game.dump_config(config),
        size=size,
        seats=[take_seat(number, user) for number, user in enumerate(players, 1)],
        seed_commitment=commitment(seed),
        seeded=request.seed is not None,
        leaderboard=leaderboard,
        turn_seconds=request.turn_seconds or TURN_SECONDS,
        demo_slot=demo_slot,
        created_at=now,
        updated_at=now,
        leavers=[],
    )
    return create(table, Position.first(game, config, seed), now)


def _bot(game: AnyGame, name: str) -> User:
    if name not in bot_names(game):
        known = ", ".join(bot_names(game))
        raise malformed(f"{game.title} has no bot {quote(name)}. Its bots: {known}.")
    return house_bot(name)


WAITING_SECONDS = 3600
RECONNECT_SECONDS = 5
DEMO_PACE = SECOND * 7 // 10


def create(table: Table, position: Position, now: int) -> Snapshot:
    events: list[Event] = [{"type": "table_created"}]
    if len(table.seats) == table.size:
        events.append({"type": "game_started"})
    waiting = table._replace(deadline=now + WAITING_SECONDS * SECOND)
    table = waiting._replace(**_consequences(waiting, position, now))
    return Snapshot(table, position, LogEntry(table._asdict(), events=events))


def join(snapshot: Snapshot, user: User, now: int) -> Snapshot | None:
    table = snapshot.table
    if table.seat_of(user.slug):
        return None
    if table.status != "waiting":
        raise Rejected("table_full", "This table has no free seat. Join or create another.")
    taken = {seat["seat"] for seat in table.seats}
    number = min(set(range(1, table.size + 1)) - taken)
    seats = sorted([*table.seats, take_seat(number, user)], key=lambda seat: seat["seat"])
    events: list[Event] = [{"type": "seat_taken", "seat": number}]
    if len(seats) == table.size:
        events.append({"type": "game_started"})
    leavers = [slug for slug in table.leavers if slug != user.slug]
    return _step(snapshot, now, events=events, seats=seats, leavers=leavers)


def act(snapshot: Snapshot, user: User, action: Json, now: int) -> Snapshot | None:
    table = snapshot.table
    seat = table.seat_of(user.slug) or NO_SEAT
    if table.status == "waiting":
        if not seat and user.role != "admin":
            raise Rejected("forbidden", "You have no seat in this game. Join it first.")
        raise illegal("not_started", "Play begins when the last seat is taken. Wait for your turn.")
    if _is_too_long(snapshot.position) and not table.outcome:  # the house is about to end it
        raise illegal("game_over", "The game has reached its limit of actions. Start a new one.")
    if user.role == "admin" and table.to_move not in (seat, None):
        return _act_as_admin(snapshot, action, now)
    return play(snapshot, action, seat, now)


def play(
    snapshot: Snapshot, action: Any, seat: int | None, now: int, **facts: Any
) -> Snapshot | None:
    position, move = snapshot.position.act(action, seat)
    return _step(snapshot, now, position, move, **facts) if move else None


def end(snapshot: Snapshot, user: User, now: int) -> Snapshot | None:
    """Leaves a waiting table, resigns from a running game, or closes a finished one."""
    table = snapshot.table
    seat = table.seat_of(user.slug)
    if user.slug in table.leavers:
        return None
    if seat is None:
        raise Rejected("forbidden", "You have no seat in this game, so you cannot end it.")
    leavers = [*table.leavers, user.slug]
    closed: list[Event] = [{"type": "game_ended"}]
    if table.status == "waiting":
        return _leave(snapshot, seat, leavers, now)
    if table.status in ("won", "lost"):
        return _step(snapshot, now, events=closed, status="ended")
    position, move = snapshot.position.forfeit(seat, "resigned")
    if move is None:
        return None
    if table.size == 1:
        return _step(snapshot, now, position, move, closed, status="ended")
    return _step(snapshot, now, position, move, leavers=leavers)


def forfeit(snapshot: Snapshot, cause: str, now: int) -> Snapshot | None:
    """Takes the seat to move out of the game."""
    if snapshot.table.to_move is None:
        return None
    return _step(snapshot, now, *snapshot.position.forfeit(snapshot.table.to_move, cause))


def enforce_limits(snapshot: Snapshot, now: int) -> Snapshot | None:
    """Ends a table that never filled, a game that is too long, or a turn that is out of time."""
    table, position = snapshot.table, snapshot.position
    if table.outcome:
        return None
    if _is_too_long(position):
        return _step(snapshot, now, *position.halt("too_long"))
    if table.deadline is None or now < table.deadline or table.bot_to_move:
        return None
    if table.status == "waiting":
        return _step(snapshot, now, *position.halt("expired"), status="ended")
    return forfeit(snapshot, "timed_out", now)


def extend(snapshot: Snapshot, outages: Sequence[Outage], now: int) -> Snapshot | None:
    """Gives back the time that outages took from the clock, and a little to reconnect in."""
    table = snapshot.table
    if table.deadline is None or table.due_at != table.deadline:  # the house is to act
        return None
    deadline, extended_for = table.deadline, table.extended_for
    whole = round((WAITING_SECONDS if table.status == "waiting" else table.turn_seconds) * SECOND)
    for began, ended in outages:
        if ended > extended_for and began < deadline < ended + whole:
            deadline = ended + min(deadline - began, whole) + RECONNECT_SECONDS * SECOND
            extended_for = ended
    if deadline == table.deadline:
        return None
    event = {"type": "clock_extended", "seconds": round((deadline - table.deadline) / SECOND)}
    return _step(
        snapshot, now, events=[event], deadline=deadline, due_at=deadline, extended_for=extended_for
    )


def take_seat(number: int, user: User) -> Seat:
    return Seat(seat=number, slug=user.slug, name=user.name, bot=user.role == "bot")


def _act_as_admin(snapshot: Snapshot, action: Json, now: int) -> Snapshot | None:
    try:
        return play(snapshot, action, None, now, leaderboard=None)
    except Rejected as error:
        if error.code != "invalid_move" or snapshot.table.size == 1:
            raise
        # The rules' own message is meant for the seat, and may list what it holds.
        raise illegal(str(error.reason), "The seat to move may not do that now.") from None


def _leave(snapshot: Snapshot, seat: int, leavers: list[str], now: int) -> Snapshot:
    seats = [each for each in snapshot.table.seats if each["seat"] != seat]
    events: list[Event] = [{"type": "seat_left", "seat": seat}]
    if any(not each["bot"] for each in seats):
        return _step(snapshot, now, events=events, seats=seats, leavers=leavers)
    position, move = snapshot.position.halt("abandoned")
    return _step(
        snapshot, now, position, move, events, seats=seats, leavers=leavers, status="ended"
    )


def _step(
    snapshot: Snapshot,
    now: int,
    position: Position | None = None,
    move: Move | None = None,
    events: Sequence[Event] = (),
    **facts: Any,
) -> Snapshot:
    table, position = snapshot.table, position or snapshot.position
    facts |= _consequences(table._replace(**facts) if facts else table, position, now)
    logged = cast(LoggedMove, move.to_json(position.game)) if move else None
    return Snapshot(table._replace(**facts), position, LogEntry(facts, logged, events))


def _consequences(table: Table, position: Position, now: int) -> Json:
    """The facts of the table's next version that follow from the position: status and clock."""
    facts: Json = {
        "version": table.version + 1,
        "updated_at": now,
        "last_action_id": position.last_action_id,
    }
    if table.outcome:
        return facts
    if outcome := position.outcome:
        return facts | {
            "status": "ended" if table.status == "ended" else "won" if outcome.winner else "lost",
            "to_move": None,
            "deadline": None,
            "due_at": None,
            "outcome": outcome.to_json(),
            "finished_at": now,
        }
    if len(table.seats) < table.size:
        return facts | {"due_at": table.deadline}
    to_move = position.to_move
    if (to_move, position.last_action_id) == (table.to_move, table.last_action_id):
        return facts  # another seat's resignation buys the mover no time
    due_at = deadline = now + round(table.turn_seconds * SECOND)
    if _is_too_long(position):
        due_at = now
    elif to_move and table.seats[to_move - 1]["bot"]:
        due_at = now if table.demo_slot is None else now + DEMO_PACE
    return facts | {"status": "playing", "to_move": to_move, "deadline": deadline, "due_at": due_at}


def _is_too_long(position: Position) -> bool:
    return position.last_action_id >= position.game.max_actions(position.config)
