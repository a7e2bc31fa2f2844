"""What a game must get right to share a server with others, beyond its rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from fogtable.core.bots import bot_names
from fogtable.core.chance import Chance
from fogtable.core.english import listed
from fogtable.core.errors import Rejected
from fogtable.core.game import AnyGame, Game, Json, Lineup

TABLE_FIELDS = frozenset({
    "public_id", "kind", "status", "config", "rated", "seeded", "version", "last_action_id",
    "updated_at", "deadline", "turn_seconds", "seed_commitment", "seats", "free_seats", "to_move",
    "outcome", "your_seat",
})  # fmt: skip
"""The fields of the API's `game` object that are the table's. A view adds its own beside them."""


def hosting_faults(game: AnyGame, installed: Sequence[AnyGame]) -> Iterator[str]:
    for name in game.leaderboards:
        if fault := leaderboard_fault(game, name, installed):
            yield f"its leaderboard {name} {fault}"
    for lineup in game.demos:
        if fault := _unknown_bots(game, lineup):
            yield f"one of its demos {fault}"
    versions = [game.rules_version, *(earlier.rules_version for earlier in game.earlier_rules)]
    if len(set(versions)) < len(versions):
        yield "each of its earlier_rules needs a rules_version of its own"
    with suppress(Rejected):  # a game that needs a config is looked at by `check_game` alone
        first = game.setup(game.read_config({}), Chance("hosting"))
        if fault := view_fault(game.dump_view(game.view(first, None))):
            yield fault


def view_fault(view: Json) -> str | None:
    if taken := sorted(TABLE_FIELDS.intersection(view)):
        return f"its view must find another name for {listed(taken)}, which the table has too"
    return None


def leaderboard_fault(game: AnyGame, name: str, installed: Sequence[AnyGame]) -> str | None:
    """Why no game can be rated on this leaderboard, if none can."""
    rivals = [each for each in installed if each.kind != game.kind and name in each.leaderboards]
    # Of two plug-ins neither keeps the name, or installing one could take the other's standings.
    if rivals and not ships_with_fogtable(game):
        return f"needs another name, since {rivals[0].title} has that one"
    if type(game).rate is Game.rate:
        return "needs the method rate"
    lineup = game.leaderboards[name]
    try:
        _, rated_on = game.rate(*lineup)
    except Exception as error:
        return f"has a table that rate refuses ({error})"
    if rated_on != name:
        return f"has a table that rate counts on {rated_on}"
    return _unknown_bots(game, lineup)


def _unknown_bots(game: AnyGame, lineup: Lineup) -> str | None:
    _, bots = lineup
    unknown = sorted(set(bots) - set(bot_names(game)))
    return f"seats {listed(unknown)}, and bots has no such name" if unknown else None


def ships_with_fogtable(game: AnyGame) -> bool:
    return type(game).__module__.startswith("fogtable.games.")
