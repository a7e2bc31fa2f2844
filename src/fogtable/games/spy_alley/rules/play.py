"""One action: whether it is allowed, and what it does.

After the actions come moving the pawn and landing on each space, then accusing, inheriting,
changing identity and resigning, and last the events that several rules raise.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Set
from typing import Any, Protocol

from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import Event
from fogtable.core.validation import quote
from fogtable.games.spy_alley.rules import actions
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
    legal_kinds,
)
from fogtable.games.spy_alley.rules.board import (
    ALLEY,
    BANK_PRICE,
    CONFISCATION_PRICE,
    ENTRANCE,
    MAX_PLAYERS,
    NATIONALITIES,
    SALARY,
    SPACES,
    TOLL,
    WILD_CARD,
    Item,
    Nationality,
    Space,
    missing,
    route,
    without,
)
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
    Victory,
)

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
        board = _advance(board, actor, steps, events)
    elif isinstance(action, UseMoveCard) and isinstance(phase, StartOfTurn) and actor.move_cards:
        board = _use_move_card(board, actor, action.card_to_use, events)
    elif isinstance(action, Buy) and isinstance(phase, Buying):
        board = _buy(board, phase, action.equipment_to_buy, events)
    elif isinstance(action, Accuse) and isinstance(phase, (StartOfTurn, Eliminating)):
        _require_among(action.nationality, NATIONALITIES, "nationality", "not_an_option")
        seats = phase.targets if isinstance(phase, Eliminating) else _OTHER_SEATS[actor.seat]
        target = _target(board, action.target_player_id, seats)
        board = _accuse(board, phase, actor, target, action.nationality, events)
    elif isinstance(action, ChooseIdentity) and isinstance(phase, ChoosingIdentity):
        _require_among(action.nationality, phase.options, "nationality", "not_an_option")
        board = _choose_identity(board, phase, actor, action.nationality, events)
    elif isinstance(action, Pass) and isinstance(phase, (Buying, Confiscating, Eliminating)):
        events.append({"type": "player_passed", "player_id": actor.id})
        board = board.end_turn(actor.seat)
    elif isinstance(action, Move) and isinstance(phase, AtFork):
        _require_among(action.space_id, phase.options, "space_id", "not_an_option")
        board = _land(board, actor, action.space_id, events)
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


def _use_move_card(board: GameBoard, actor: Operative, card: int, events: list[Event]) -> GameBoard:
    hand = actor.move_cards
    if card not in hand:
        raise _not_among(card, sorted(set(hand)), "card_to_use", "card_not_held")
    actor = actor.changed(move_cards=without(hand, card))
    events.append({"type": "move_card_used", "player_id": actor.id, "card": card})
    return _advance(board.with_move_pile((*board.move_pile, card)), actor, card, events)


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
    events.append(_gained(buyer, items, "by_purchase", amount_paid=price))
    return board.with_player(buyer, board.turn_after(buyer.seat))


def _confiscate(board: GameBoard, target: Operative, item: Item, events: list[Event]) -> GameBoard:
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
        _gained(taker, [item], "by_confiscation", target_player_id=target.id, amount_paid=price)
    )
    return board.end_turn(taker.seat)


def _target(board: GameBoard, target_id: int, seats: Container[int]) -> Operative:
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


def _advance(board: GameBoard, actor: Operative, steps: int, events: list[Event]) -> GameBoard:
    ends, passes_start = route(actor.location, steps, actor.money)
    if len(ends) > 1:
        return board.with_player(actor, AtFork(actor.seat, ends))
    if passes_start:
        actor = actor.changed(gain=SALARY)
        events.append(_money_gained(actor, SALARY, "by_passing_start"))
    return _land(board, actor, ends[0], events)


def _land(board: GameBoard, actor: Operative, location: int, events: list[Event]) -> GameBoard:
    space = SPACES[location]
    actor = actor.changed(location=location)
    events.append({"type": "player_movement", "player_id": actor.id, "space_id": location})
    phase: Phase | None = None
    match space.kind:
        case "buy_password" | "buy_equipment" | "black_market":
            options, limit = on_sale(space, actor.equipment, actor.money)
            phase = Buying(actor.seat, options, limit) if limit else None
        case "draw_move_card" if board.move_pile:
            card = board.move_pile[0]
            board = board.with_move_pile(board.move_pile[1:])
            actor = actor.changed(move_cards=tuple(sorted((*actor.move_cards, card))))
            events.append({"type": "move_card_drawn", "player_id": actor.id, "card": card})
        case "draw_free_gift" if board.gift_pile:
            board, actor = _draw_gift(board, actor, events)
        case "start":
            actor = actor.changed(gain=space.pays)
            events.append(_money_gained(actor, space.pays, "by_passing_start"))
        case "sold_top_secret_information":
            actor = actor.changed(gain=space.pays)
            events.append(_money_gained(actor, space.pays, "by_selling_top_secret_information"))
        case "take_another_turn":
            phase = StartOfTurn(actor.seat)
        case "border_crossing":
            actor = actor.changed(gain=-TOLL)
            events.append({"type": "money_lost", "player_id": actor.id, "money_lost": TOLL})
        case "move_back":
            actor = actor.changed(location=ENTRANCE)
            events.append({"type": "move_back", "player_id": actor.id, "space_id": ENTRANCE})
        case "spy_eliminator":
            seats = [other.seat for other in board.opponents(actor.seat) if other.location in ALLEY]
            phase = Eliminating(actor.seat, tuple(seats)) if seats else None
        case "confiscate_materials":
            targets = [
                (other.seat, items)
                for other in board.opponents(actor.seat)
                if (items := confiscable(actor, other))
            ]
            phase = Confiscating(actor.seat, tuple(targets)) if targets else None
        case "embassy" if space.nationality == actor.identity:
            if not missing(actor.identity, actor.equipment, actor.wild_cards):
                phase = GameOver(actor.seat, "by_embassy")
                events.append(_game_over(actor, "by_embassy"))
    return board.with_player(actor, phase or board.turn_after(actor.seat))


def on_sale(space: Space, equipment: Set[Item], money: int) -> tuple[tuple[Item, ...], int]:
    """What a space offers a player, and how many of those they may buy."""
    options = [item for item in space.sells if item not in equipment and BANK_PRICE[item] <= money]
    if not options:
        return (), 0
    if space.kind == "black_market":
        return tuple(options), 1
    return tuple(options), min(len(options), money // BANK_PRICE[options[0]])


class Holder(Protocol):
    """A player, or what others see of one."""

    @property
    def money(self) -> int: ...
    @property
    def equipment(self) -> frozenset[Item]: ...
    @property
    def wild_cards(self) -> int: ...


def confiscable(actor: Holder, target: Holder) -> tuple[Item, ...]:
    held = sorted(target.equipment - actor.equipment) + [WILD_CARD] * bool(target.wild_cards)
    return tuple(item for item in held if CONFISCATION_PRICE[item] <= actor.money)


def _draw_gift(
    board: GameBoard, actor: Operative, events: list[Event]
) -> tuple[GameBoard, Operative]:
    gift, rest = board.gift_pile[0], board.gift_pile[1:]
    events.append({"type": "free_gift_drawn", "player_id": actor.id, "card": gift})
    if gift not in actor.equipment:
        events.append(_gained(actor, [gift], "by_free_gift"))
    if gift == WILD_CARD:
        return board._replace(gift_pile=rest), actor._replace(wild_cards=actor.wild_cards + 1)
    actor = actor.changed(equipment=actor.equipment | {gift})
    return board._replace(gift_pile=(*rest, gift)), actor


_NO_ITEMS: frozenset[Item] = frozenset()


def _accuse(
    board: GameBoard,
    phase: StartOfTurn | Eliminating,
    accuser: Operative,
    target: Operative,
    nationality: Nationality,
    events: list[Event],
) -> GameBoard:
    correct = nationality == target.identity
    events.append(
        {
            "type": "accusation_made",
            "player_id": accuser.id,
            "target_player_id": target.id,
            "nationality": nationality,
            "correct": correct,
            "free": isinstance(phase, Eliminating),
        }
    )
    if isinstance(phase, Eliminating) and not correct:
        others = tuple(seat for seat in phase.targets if seat != target.seat)
        return _resume(board, Eliminating(phase.seat, others))
    survivor, loser = (accuser, target) if correct else (target, accuser)
    ending = _eliminate(board, loser, survivor, events)
    after = ending or ChoosingIdentity(survivor.seat, (survivor.identity, loser.identity), phase)
    return board.with_players((_heir(survivor, loser), _out(loser)), after)


def _choose_identity(
    board: GameBoard,
    phase: ChoosingIdentity,
    chooser: Operative,
    nationality: Nationality,
    events: list[Event],
) -> GameBoard:
    events.append(
        {"type": "new_spy_identity_chosen", "player_id": chooser.id, "nationality": nationality}
    )
    if nationality != chooser.identity:
        [holder] = [player for player in board.players if player.identity == nationality]
        swapped = chooser.posing_as(nationality), holder.posing_as(chooser.identity)
        board = board.with_players(swapped, phase)
    return _after_choice(board, phase)


def resign(board: GameBoard, seat: int, events: list[Event]) -> GameBoard:
    leaver = board.at(seat)
    board = board._replace(
        move_pile=board.move_pile + leaver.move_cards,
        gift_pile=board.gift_pile + (WILD_CARD,) * leaver.wild_cards,
    )
    board = board.with_player(_out(leaver), _eliminate(board, leaver, None, events))
    if isinstance(board.phase, ChoosingIdentity) and board.phase.seat == seat:
        return _after_choice(board, board.phase)
    return _resume(board, board.phase)


def _eliminate(
    board: GameBoard, loser: Operative, survivor: Operative | None, events: list[Event]
) -> GameOver | None:
    """Announces that a player goes out, and gives the ending if that leaves only one."""
    events.append(
        {
            "type": "eliminated_player",
            "eliminating_player_id": survivor.id if survivor else None,
            "eliminated_player_id": loser.id,
        }
    )
    left = board.opponents(loser.seat)
    if len(left) > 1:
        return None
    events.append(_game_over(left[0], "by_elimination"))
    return GameOver(left[0].seat, "by_elimination")


def _heir(survivor: Operative, loser: Operative) -> Operative:
    id, seat, identity, money, location, hand, held, wild_cards, active = survivor
    money += loser.money
    hand = tuple(sorted(hand + loser.move_cards))
    held |= loser.equipment
    wild_cards += loser.wild_cards
    return Operative(id, seat, identity, money, location, hand, held, wild_cards, active)


def _out(loser: Operative) -> Operative:
    id, seat, identity, _, location, _, _, _, _ = loser
    return Operative(id, seat, identity, 0, location, (), _NO_ITEMS, 0, False)


def _after_choice(board: GameBoard, choice: ChoosingIdentity) -> GameBoard:
    if isinstance(choice.parent, StartOfTurn):
        return board.end_turn(choice.parent.seat)
    return _resume(board, choice.parent)


def _resume(board: GameBoard, phase: Phase) -> GameBoard:
    """Goes on with a phase among those who are still in, if it has anything left to decide."""
    active = board.active_ids
    if isinstance(phase, Eliminating):
        phase = Eliminating(phase.seat, tuple(seat for seat in phase.targets if seat in active))
    elif isinstance(phase, Confiscating):
        phase = Confiscating(phase.seat, tuple(each for each in phase.targets if each[0] in active))
    no_targets = isinstance(phase, Eliminating | Confiscating) and not phase.targets
    if no_targets or phase.seat not in active:
        return board.end_turn(phase.seat)
    return board.with_phase(phase)


def _money_gained(player: Operative, amount: int, reason: str) -> Event:
    return {
        "type": "money_gained",
        "player_id": player.id,
        "money_gained": amount,
        "reason": {"name": reason},
    }


def _gained(player: Operative, items: Iterable[Item], reason: str, **details: Any) -> Event:
    """The player gained these items, or one wild card."""
    equipment = sorted(items)
    event: Event = {"type": "equipment_gained", "player_id": player.id, "equipment": equipment}
    if equipment == [WILD_CARD]:
        event = {"type": "wild_card_gained", "player_id": player.id, "number_gained": 1}
    event["reason"] = {"name": reason, **details}
    return event


def _game_over(winner: Operative, reason: Victory) -> Event:
    return {"type": "game_over", "winning_player_id": winner.id, "reason": {"name": reason}}
