"""Events that more than one rule raises, and the part of any event that a viewer may see."""

from collections.abc import Iterable
from typing import Any

from fogtable.core.game import Event, Viewer
from fogtable.games.spy_alley.rules.board import WILD_CARD, Item
from fogtable.games.spy_alley.rules.game_board import Player, Victory

SECRET_FIELD = {"move_card_drawn": "card", "new_spy_identity_chosen": "nationality"}
"""The events that hold a secret of their `player_id`."""


def money_gained(player: Player, amount: int, reason: str) -> Event:
    return {
        "type": "money_gained",
        "player_id": player.id,
        "money_gained": amount,
        "reason": {"name": reason},
    }


def gained(player: Player, items: Iterable[Item], reason: str, **details: Any) -> Event:
    """The player gained these items, or one wild card."""
    equipment = sorted(items)
    event: Event = {"type": "equipment_gained", "player_id": player.id, "equipment": equipment}
    if equipment == [WILD_CARD]:
        event = {"type": "wild_card_gained", "player_id": player.id, "number_gained": 1}
    event["reason"] = {"name": reason, **details}
    return event


def game_over(winner: Player, reason: Victory) -> Event:
    return {"type": "game_over", "winning_player_id": winner.id, "reason": {"name": reason}}


def seen_by(event: Event, viewer: Viewer) -> Event:
    """For hosted games, where a player's id is their seat."""
    if event["type"] in SECRET_FIELD and event["player_id"] != viewer:
        return {"type": event["type"], "player_id": event["player_id"]}
    return event


def copy_of(event: Event) -> Event:
    """An event that its receiver may change without touching the game's memory of it."""
    copy = event.copy()
    if "reason" in copy:
        copy["reason"] = copy["reason"].copy()
        if "equipment" in copy:
            copy["equipment"] = copy["equipment"].copy()
    return copy
