"""One action: whether it is allowed, and what it does."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any

from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import Event
from fogtable.core.validation import quote
from fogtable.games.spy_alley.rules import actions, elimination, moving
from fogtable.games.spy_alley.rules.actions import (
    Accuse,
    Action,
    Buy,
    ChooseIdentity,
    Confiscate,
    Move,
    Pass,
    RollDie,
    UseMoveCard,
)
from fogtable.games.spy_alley.rules.board import (
    BANK_PRICE,
    CONFISCATION_PRICE,
    MAX_PLAYERS,
    NATIONALITIES,
    WILD_CARD,
    Item,
    without,
)
from fogtable.games.spy_alley.rules.events import gained
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameBoard,
    Player,
    StartOfTurn,
)
from fogtable.games.spy_alley.rules.options import legal_kinds

_SEATS = frozenset(range(1, MAX_PLAYERS + 1))
_OTHER_SEATS = {seat: _SEATS - {seat} for seat in _SEATS}


def read_action(board: GameBoard, data: Mapping[str, Any]) -> Action:
    """An action of the wrong kind is refused as such, whatever its parameters."""
    kind = actions.read_kind(data)
    if kind not in legal_kinds(board.phase, board.actor.move_cards):
        raise _not_now(board, kind.name)
    return actions.read_parameters(kind, data)


def apply(
    board: GameBoard, action: Action, roll: Callable[[], int]
) -> tuple[GameBoard, list[Event]]:
    actor, phase = board.actor, board.phase
    events: list[Event] = []
    # Ordered by how often each comes up. `isinstance` is quicker than a `case`.
    if isinstance(action, RollDie) and isinstance(phase, StartOfTurn):
        steps = roll()
        events.append({"type": "die_rolled", "number_rolled": steps})
        board = moving.advance(board, actor, steps, events)
    elif isinstance(action, UseMoveCard) and isinstance(phase, StartOfTurn) and actor.move_cards:
        board = _use_move_card(board, actor, action.card_to_use, events)
    elif isinstance(action, Buy) and isinstance(phase, Buying):
        board = _buy(board, phase, action.equipment_to_buy, events)
    elif isinstance(action, Accuse) and isinstance(phase, (StartOfTurn, Eliminating)):
        _require_among(action.nationality, NATIONALITIES, "nationality", "not_an_option")
        seats = phase.targets if isinstance(phase, Eliminating) else _OTHER_SEATS[actor.seat]
        target = _target(board, action.target_player_id, seats)
        board = elimination.accuse(board, phase, actor, target, action.nationality, events)
    elif isinstance(action, ChooseIdentity) and isinstance(phase, ChoosingIdentity):
        _require_among(action.nationality, phase.options, "nationality", "not_an_option")
        board = elimination.choose_identity(board, phase, actor, action.nationality, events)
    elif isinstance(action, Pass) and isinstance(phase, (Buying, Confiscating, Eliminating)):
        events.append({"type": "player_passed", "player_id": actor.id})
        board = board.end_turn(actor.seat)
    elif isinstance(action, Move) and isinstance(phase, AtFork):
        _require_among(action.space_id, phase.options, "space_id", "not_an_option")
        board = moving.land(board, actor, action.space_id, events)
    elif isinstance(action, Confiscate) and isinstance(phase, Confiscating):
        takings, item = dict(phase.targets), action.equipment_to_confiscate
        target = _target(board, action.target_player_id, takings)
        _require_among(item, takings[target.seat], "equipment_to_confiscate", "not_an_option")
        board = _confiscate(board, target, item, events)
    elif isinstance(action, Action):
        raise _not_now(board, action.name)
    else:
        raise malformed(f"An action must be a dict, not {quote(action)}.")
    return board, events


def _use_move_card(board: GameBoard, actor: Player, card: int, events: list[Event]) -> GameBoard:
    hand = actor.move_cards
    if card not in hand:
        raise _not_among(card, sorted(set(hand)), "card_to_use", "card_not_held")
    actor = actor.changed(move_cards=without(hand, card))
    events.append({"type": "move_card_used", "player_id": actor.id, "card": card})
    return moving.advance(board.with_move_pile((*board.move_pile, card)), actor, card, events)


def _buy(
    board: GameBoard, phase: Buying, items: tuple[Item, ...], events: list[Event]
) -> GameBoard:
    if not items:
        raise malformed("equipment_to_buy is empty. To buy nothing, send pass.")
    if len(set(items)) < len(items):
        raise malformed("equipment_to_buy names an item twice. You can hold only one of each.")
    if len(items) > phase.limit:
        raise malformed(f"equipment_to_buy has {len(items)} items; the limit is {phase.limit}.")
    for item in items:
        _require_among(item, phase.options, "equipment_to_buy", "not_an_option")
    buyer, price = board.actor, sum([BANK_PRICE[item] for item in items])
    buyer = buyer.changed(gain=-price, equipment=buyer.equipment.union(items))
    events.append(gained(buyer, items, "by_purchase", amount_paid=price))
    return board.with_player(buyer, board.turn_after(buyer.seat))


def _confiscate(board: GameBoard, target: Player, item: Item, events: list[Event]) -> GameBoard:
    taker, price = board.actor, CONFISCATION_PRICE[item]
    if item == WILD_CARD:
        taker = taker._replace(wild_cards=taker.wild_cards + 1)
        target = target._replace(wild_cards=target.wild_cards - 1)
    else:
        taker = taker.changed(equipment=taker.equipment | {item})
        target = target.changed(equipment=target.equipment - {item})
    board = board.with_player(taker.changed(gain=-price))
    board = board.with_player(target.changed(gain=price))
    events.append(
        gained(taker, [item], "by_confiscation", target_player_id=target.id, amount_paid=price)
    )
    return board.end_turn(taker.seat)


def _target(board: GameBoard, target_id: int, seats: Container[int]) -> Player:
    for player in board.players:
        if player.id == target_id and player.active and player.seat in seats:
            return player
    ids = sorted(player.id for player in board.players if player.active and player.seat in seats)
    raise _not_among(target_id, ids, "target_player_id", "not_a_target")


def _require_among(value: object, allowed: Iterable[object], field: str, reason: str) -> None:
    if value not in allowed:
        raise _not_among(value, allowed, field, reason)


def _not_among(value: object, allowed: Iterable[object], field: str, reason: str) -> Rejected:
    choices = ", ".join(map(quote, allowed))
    return illegal(reason, f"{field} cannot be {quote(value)} now. Choose from {choices}.")


def _not_now(board: GameBoard, name: str) -> Rejected:
    kinds = [kind.name for kind in legal_kinds(board.phase, board.actor.move_cards)]
    advice = f"Send {' or '.join(kinds)}." if kinds else "The game is over."
    return illegal("wrong_action", f"{name} is not possible now. {advice}")
