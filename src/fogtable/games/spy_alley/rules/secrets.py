"""The part of an event that a viewer may see, and dealing again all that they cannot."""

from itertools import islice

from fogtable.core.chance import Chance
from fogtable.core.game import Event, Viewer
from fogtable.games.spy_alley.rules.board import NATIONALITIES, STEPS, Nationality
from fogtable.games.spy_alley.rules.game_board import ChoosingIdentity, GameBoard, GameOver
from fogtable.games.spy_alley.rules.state import State

LOT_BITS = 32
_SECRET_FIELD = {"move_card_drawn": "card", "new_spy_identity_chosen": "nationality"}
"""The events that hold a secret of their `player_id`."""


def seen_by(event: Event, viewer: Viewer) -> Event:
    """For hosted games, where a player's id is their seat."""
    if event["type"] in _SECRET_FIELD and event["player_id"] != viewer:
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


def shuffle_secrets(state: State, viewer: Viewer, chance: Chance) -> State:
    board, memory, lots = state
    if isinstance(board.phase, GameOver):
        return state
    seat = viewer if viewer in board.active_ids else None
    identities = _identities(state, seat, chance)
    hands = (card for other in board.players if other.seat != seat for card in other.move_cards)
    cards = chance.deal([*board.move_pile, *hands])
    players = tuple(
        player
        if player.seat == seat
        else player._replace(
            identity=identities[player.identity],
            move_cards=tuple(sorted(islice(cards, len(player.move_cards)))),
        )
        for player in board.players
    )
    phase = board.phase
    if isinstance(phase, ChoosingIdentity):
        options = tuple(identities[identity] for identity in phase.options)
        phase = ChoosingIdentity(phase.seat, options, phase.parent)
    return State(
        GameBoard(players, tuple(cards), tuple(chance.shuffled(board.gift_pile)), phase),
        memory._replace(recent=tuple(_retold(event, seat, chance) for event in memory.recent)),
        tuple(lot if owner == seat else chance.bits(LOT_BITS) for owner, lot in enumerate(lots, 1)),
    )


def _identities(state: State, seat: Viewer, chance: Chance) -> dict[Nationality, Nationality]:
    """A renaming of the identities that the viewer has not seen, which fits the dossiers."""
    board, dossiers = state.board, state.memory.dossiers
    seen_at = [seat, *(each.seat for each in dossiers[seat - 1].takeovers)] if seat else []
    seen = {board.at(each).identity: board.at(each).identity for each in seen_at}
    unseen = [each for each in NATIONALITIES if each not in seen]
    while True:
        renamed = seen | dict(zip(unseen, chance.shuffled(unseen), strict=True))
        if not any(
            player.active and renamed[player.identity] in dossier.ruled_out
            for player, dossier in zip(board.players, dossiers, strict=True)
        ):
            return renamed


def _retold(event: Event, seat: Viewer, chance: Chance) -> Event:
    field = _SECRET_FIELD.get(event["type"])
    if field is None or event["player_id"] == seat:
        return event
    return {**event, field: chance.choice(STEPS if field == "card" else NATIONALITIES)}
