"""What a caller may ask of a new table, and the table that comes of it."""

import secrets
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from fogtable.core.chance import commitment, new_seed
from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import MAX_SEED, read_seed
from fogtable.core.position import Position
from fogtable.core.registry import find_game, leaderboards
from fogtable.core.validation import AS_NAME, Boolean, quote
from fogtable.service.accounts.users import house_bot
from fogtable.service.ids import new_id
from fogtable.service.tables import lifecycle
from fogtable.service.tables.snapshot import Snapshot
from fogtable.store.accounts import User
from fogtable.store.table import Table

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
        seats=[lifecycle.take_seat(number, user) for number, user in enumerate(players, 1)],
        seed_commitment=commitment(seed),
        seeded=request.seed is not None,
        leaderboard=leaderboard,
        turn_seconds=request.turn_seconds or TURN_SECONDS,
        demo_slot=demo_slot,
        created_at=now,
        updated_at=now,
        leavers=[],
    )
    return lifecycle.create(table, Position.first(game, config, seed), now)


def _bot(game: AnyGame, name: str) -> User:
    if name not in game.bots:
        known = ", ".join(game.bots) or "none"
        raise malformed(f"{game.title} has no bot {quote(name)}. Its bots: {known}.")
    return house_bot(name)
