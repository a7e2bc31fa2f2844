"""One action: whether it is allowed, and what it does."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import Event
from fogtable.core.reading import quote
from fogtable.games.spy_alley import actions, elimination, moving
from fogtable.games.spy_alley.actions import (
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
from fogtable.games.spy_alley.board import (
    BANK_PRICE,
    CONFISCATION_PRICE,
    NATIONALITIES,
    WILD_CARD,
    Item,
)
from fogtable.games.spy_alley.events import gained
from fogtable.games.spy_alley.model import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameBoard,
    Player,
    StartOfTurn,
)
from fogtable.games.spy_alley.options import legal_kinds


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
    match action:
        case RollDie() if isinstance(phase, StartOfTurn):
            steps = roll()
            events.append({"type": "die_rolled", "number_rolled": steps})
            board = moving.advance(board, actor, steps, events)
        case UseMoveCard(card) if isinstance(phase, StartOfTurn) and actor.move_cards:
            board = _use_move_card(board, actor, card, events)
        case Move(space) if isinstance(phase, AtFork):
            _require_among(space, phase.options, "space_id", "not_an_option")
            board = moving.land(board, actor, space, events)
        case Buy(items) if isinstance(phase, Buying):
            board = _buy(board, phase, items, events)
        case Pass() if isinstance(phase, Buying | Confiscating | Eliminating):
            events.append({"type": "player_passed", "player_id": actor.id})
            board = board.end_turn(actor.seat)
        case Confiscate(target_id, item) if isinstance(phase, Confiscating):
            takings = dict(phase.targets)
            target = _target(board, target_id, takings)
            _require_among(item, takings[target.seat], "equipment_to_confiscate", "not_an_option")
            board = _confiscate(board, target, item, events)
        case Accuse(target_id, nationality) if isinstance(phase, StartOfTurn | Eliminating):
            _require_among(nationality, NATIONALITIES, "nationality", "not_an_option")
            opponents = [other.seat for other in board.opponents(actor.seat)]
            seats = phase.targets if isinstance(phase, Eliminating) else opponents
            target = _target(board, target_id, seats)
            board = elimination.accuse(board, phase, target, nationality, events)
        case ChooseIdentity(nationality) if isinstance(phase, ChoosingIdentity):
            _require_among(nationality, phase.options, "nationality", "not_an_option")
            board = elimination.choose_identity(board, phase, nationality, events)
        case _ if isinstance(action, Action):
            raise _not_now(board, action.name)
        case _:
            raise malformed(f"An action must be a dict, not {quote(action)}.")
    return board, events


def _use_move_card(board: GameBoard, actor: Player, card: int, events: list[Event]) -> GameBoard:
    hand = actor.move_cards
    _require_among(card, sorted(set(hand)), "card_to_use", "card_not_held")
    place = hand.index(card)
    actor = actor.changed(move_cards=hand[:place] + hand[place + 1 :])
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
    buyer, price = board.actor, sum(BANK_PRICE[item] for item in items)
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


def _target(board: GameBoard, target_id: int, seats: Iterable[int]) -> Player:
    targets = {player.id: player for player in map(board.at, seats)}
    _require_among(target_id, sorted(targets), "target_player_id", "not_a_target")
    return targets[target_id]


def _require_among(value: object, allowed: Iterable[object], field: str, reason: str) -> None:
    if value not in allowed:
        choices = ", ".join(map(quote, allowed))
        raise illegal(reason, f"{field} cannot be {quote(value)} now. Choose from {choices}.")


def _not_now(board: GameBoard, name: str) -> Rejected:
    kinds = [kind.name for kind in legal_kinds(board.phase, board.actor.move_cards)]
    advice = f"Send {' or '.join(kinds)}." if kinds else "The game is over."
    return illegal("wrong_action", f"{name} is not possible now. {advice}")
