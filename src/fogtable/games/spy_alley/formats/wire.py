"""The `game_board` JSON, written from the model and loaded back once it is known to be sound."""

from collections.abc import Mapping
from typing import Any

from fogtable.core.game import Json
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameBoard,
    GameOver,
    Operative,
    Phase,
    StartOfTurn,
)


def dump_board(board: GameBoard) -> Json:
    return {
        "players": [_dump_player(player) for player in board.players],
        "move_card_pile": list(board.move_pile),
        "free_gift_pile": list(board.gift_pile),
        "game_state": dump_phase(board.phase),
    }


def load_board(data: Mapping[str, Any]) -> GameBoard:
    players = sorted(map(_load_player, data["players"]), key=lambda player: player.seat)
    piles = tuple(data["move_card_pile"]), tuple(data["free_gift_pile"])
    return GameBoard(tuple(players), *piles, load_phase(data["game_state"]))


def dump_phase(phase: Phase) -> Json:
    match phase:
        case StartOfTurn(seat):
            return {"name": "start_of_turn", "seat": seat}
        case AtFork(seat, ends):
            return {"name": "move_option", "seat": seat, "options": list(ends)}
        case Buying(seat, items, limit):
            return {"name": "buy_equipment", "seat": seat, "options": list(items), "limit": limit}
        case Confiscating(seat, takings):
            targets = [{"seat": target, "equipment": list(items)} for target, items in takings]
            return {"name": "confiscate_materials", "seat": seat, "targets": targets}
        case Eliminating(seat, seats):
            return {
                "name": "spy_eliminator",
                "seat": seat,
                "targetable_seats": list(seats),
                "parent": dump_phase(StartOfTurn(seat)),
            }
        case ChoosingIdentity(seat, identities, parent):
            return {
                "name": "choose_new_spy_identity",
                "seat": seat,
                **({"options": list(identities)} if identities else {}),
                "parent": dump_phase(parent),
            }
        case GameOver(seat, reason):
            return {"name": "game_over", "seat": seat, "reason": {"name": reason}}


def load_phase(data: Mapping[str, Any]) -> Phase:
    seat = data["seat"]
    match data["name"]:
        case "move_option":
            return AtFork(seat, tuple(sorted(data["options"])))
        case "buy_equipment":
            return Buying(seat, tuple(sorted(data["options"])), data["limit"])
        case "confiscate_materials":
            targets = [(each["seat"], tuple(sorted(each["equipment"]))) for each in data["targets"]]
            return Confiscating(seat, tuple(sorted(targets)))
        case "choose_new_spy_identity":
            return ChoosingIdentity(seat, tuple(data["options"]), _load_accusing(data["parent"]))
        case "game_over":
            return GameOver(seat, data["reason"]["name"])
        case _:
            return _load_accusing(data)


def _load_accusing(data: Mapping[str, Any]) -> StartOfTurn | Eliminating:
    if data["name"] == "start_of_turn":
        return StartOfTurn(data["seat"])
    return Eliminating(data["seat"], tuple(sorted(data["targetable_seats"])))


def _dump_player(player: Operative) -> Json:
    return {
        "id": player.id,
        "seat": player.seat,
        "location": {"id": player.location},
        "spy_identity": player.identity,
        "money": player.money,
        "move_cards": list(player.move_cards),
        "equipment": sorted(player.equipment),
        "wild_cards": player.wild_cards,
        "active?": player.active,
    }


def _load_player(data: Mapping[str, Any]) -> Operative:
    return Operative(
        data["id"],
        data["seat"],
        data["spy_identity"],
        data["money"],
        data["location"]["id"],
        tuple(sorted(data["move_cards"])),
        frozenset(data["equipment"]),
        data["wild_cards"],
        data["active?"],
    )
