"""Whether the fields of a caller's board agree with each other, so that the rules can play it."""

from collections.abc import Sequence

from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.games.spy_alley.rules.board import (
    BANK_PRICE,
    ENTRANCE,
    MOVE_CARDS,
    STEPS,
    route,
)
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameBoard,
    GameOver,
)
from fogtable.games.spy_alley.rules.play import confiscable

_STATE = "game_board.game_state"


def check_distinct(values: Sequence[object], field: str, what: str) -> None:
    for place, value in enumerate(values):
        if value in values[:place]:
            raise malformed(f"{field} has the {what} {quote(value)} twice.")


def check_board(board: GameBoard) -> None:
    players, active = board.players, board.active_ids
    check_distinct([player.id for player in players], "game_board.players", "id")
    check_distinct([player.seat for player in players], "game_board.players", "seat")
    check_distinct([player.identity for player in players], "game_board.players", "spy_identity")
    _require(
        len(board.move_pile) + sum(len(player.move_cards) for player in players) <= len(MOVE_CARDS),
        f"game_board.move_card_pile and all move_cards must come to {len(MOVE_CARDS)} at most",
    )
    _require(board.phase.seat in active, f"{_STATE}.seat must be the seat of an active player")
    _require(
        len(active) > 1 or isinstance(board.phase, GameOver),
        'game_board.players needs two with "active?": true, unless the game is over',
    )
    _check_phase(board)


def _check_phase(board: GameBoard) -> None:
    actor = board.actor
    match board.phase:
        case AtFork(_, ends):
            forks = [route(ENTRANCE - 1, steps, actor.money).ends for steps in STEPS]
            _require(
                len(ends) == 2 and ends in forks,
                f"{_STATE}.options must be a space of the ring that the player can pay for, and "
                "the space as far into the alley, such as [16, 25]",
            )
        case Buying(_, items, limit):
            check_distinct(items, f"{_STATE}.options", "item")
            _require(
                items and actor.equipment.isdisjoint(items),
                f"{_STATE}.options must list items that the player lacks",
            )
            _require(
                sum(sorted(BANK_PRICE[item] for item in items)[-limit:]) <= actor.money,
                f"{_STATE}.options and limit must not offer more than the player's money buys",
            )
        case Confiscating(_, targets):
            _check_targets(board, [seat for seat, _ in targets], f"{_STATE}.targets")
            for seat, items in targets:
                check_distinct(items, f"{_STATE}.targets", "item")
                _require(
                    items and set(items) <= set(confiscable(actor, board.at(seat))),
                    f"{_STATE}.targets must list equipment that seat {seat} holds, and that the "
                    "player lacks and can pay for",
                )
        case Eliminating(_, seats):
            _check_targets(board, seats, f"{_STATE}.targetable_seats")
        case ChoosingIdentity(_, identities, parent):
            out = [player.identity for player in board.players if not player.active]
            _require(
                any(set(identities) == {actor.identity, other} for other in out),
                f"{_STATE}.options must be the player's identity and an eliminated player's",
            )
            taken = {player.seat for player in board.players}
            _require(parent.seat in taken, f"{_STATE}.parent.seat must be the seat of a player")
            if isinstance(parent, Eliminating):
                field = f"{_STATE}.parent.targetable_seats"
                check_distinct(parent.targets, field, "seat")
                _require(
                    set(parent.targets) <= taken - {parent.seat},
                    f"{field} must be the seats of other players",
                )


def _check_targets(board: GameBoard, seats: Sequence[int], field: str) -> None:
    check_distinct(seats, field, "seat")
    opponents = {player.seat for player in board.opponents(board.phase.seat)}
    _require(seats and set(seats) <= opponents, f"{field} must name seats of active opponents")


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise malformed(f"{rule}.")
