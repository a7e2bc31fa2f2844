"""Moving the pawn, and what each space does to a player who lands on it."""

from collections.abc import Set
from typing import Protocol

from fogtable.core.game import Event
from fogtable.games.spy_alley.rules.board import (
    ALLEY,
    BANK_PRICE,
    CONFISCATION_PRICE,
    ENTRANCE,
    SALARY,
    SPACES,
    TOLL,
    WILD_CARD,
    Item,
    Space,
    missing,
    route,
)
from fogtable.games.spy_alley.rules.events import gained, game_over, money_gained
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    Confiscating,
    Eliminating,
    GameBoard,
    GameOver,
    Phase,
    Player,
    StartOfTurn,
)


def advance(board: GameBoard, actor: Player, steps: int, events: list[Event]) -> GameBoard:
    ends, passes_start = route(actor.location, steps, actor.money)
    if len(ends) > 1:
        return board.with_player(actor, AtFork(actor.seat, ends))
    if passes_start:
        actor = actor.changed(gain=SALARY)
        events.append(money_gained(actor, SALARY, "by_passing_start"))
    return land(board, actor, ends[0], events)


def land(board: GameBoard, actor: Player, location: int, events: list[Event]) -> GameBoard:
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
            events.append(money_gained(actor, space.pays, "by_passing_start"))
        case "sold_top_secret_information":
            actor = actor.changed(gain=space.pays)
            events.append(money_gained(actor, space.pays, "by_selling_top_secret_information"))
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
                events.append(game_over(actor, "by_embassy"))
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


def _draw_gift(board: GameBoard, actor: Player, events: list[Event]) -> tuple[GameBoard, Player]:
    gift, rest = board.gift_pile[0], board.gift_pile[1:]
    events.append({"type": "free_gift_drawn", "player_id": actor.id, "card": gift})
    if gift not in actor.equipment:
        events.append(gained(actor, [gift], "by_free_gift"))
    if gift == WILD_CARD:
        return board._replace(gift_pile=rest), actor._replace(wild_cards=actor.wild_cards + 1)
    actor = actor.changed(equipment=actor.equipment | {gift})
    return board._replace(gift_pile=(*rest, gift)), actor
