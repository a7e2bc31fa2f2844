"""Accusing, inheriting, changing identity and resigning."""

from fogtable.core.game import Event
from fogtable.games.spy_alley.board import WILD_CARD, Nationality
from fogtable.games.spy_alley.events import game_over
from fogtable.games.spy_alley.model import (
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameBoard,
    GameOver,
    Phase,
    Player,
    StartOfTurn,
)


def accuse(
    board: GameBoard,
    phase: StartOfTurn | Eliminating,
    target: Player,
    nationality: Nationality,
    events: list[Event],
) -> GameBoard:
    accuser = board.actor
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
    heir = survivor._replace(
        money=survivor.money + loser.money,
        move_cards=tuple(sorted(survivor.move_cards + loser.move_cards)),
        equipment=survivor.equipment | loser.equipment,
        wild_cards=survivor.wild_cards + loser.wild_cards,
    )
    board = _eliminate(board.with_player(heir), loser, survivor, events)
    if isinstance(board.phase, GameOver):
        return board
    return board.with_phase(ChoosingIdentity(heir.seat, (heir.identity, loser.identity), phase))


def choose_identity(
    board: GameBoard, phase: ChoosingIdentity, nationality: Nationality, events: list[Event]
) -> GameBoard:
    chooser = board.actor
    events.append(
        {"type": "new_spy_identity_chosen", "player_id": chooser.id, "nationality": nationality}
    )
    holder = next(player for player in board.players if player.identity == nationality)
    board = board.with_player(holder._replace(identity=chooser.identity))
    return _after_choice(board.with_player(chooser._replace(identity=nationality)), phase)


def resign(board: GameBoard, seat: int, events: list[Event]) -> GameBoard:
    leaver = board.at(seat)
    board = board._replace(
        move_pile=board.move_pile + leaver.move_cards,
        gift_pile=board.gift_pile + (WILD_CARD,) * leaver.wild_cards,
    )
    board = _eliminate(board, leaver, None, events)
    if isinstance(board.phase, ChoosingIdentity) and board.phase.seat == seat:
        return _after_choice(board, board.phase)
    return _resume(board, board.phase)


def _eliminate(
    board: GameBoard, loser: Player, survivor: Player | None, events: list[Event]
) -> GameBoard:
    events.append(
        {
            "type": "eliminated_player",
            "eliminating_player_id": survivor.id if survivor else None,
            "eliminated_player_id": loser.id,
        }
    )
    out = Player(loser.id, loser.seat, loser.identity, 0, loser.location, active=False)
    board = board.with_player(out)
    winner, *others = board.opponents(loser.seat)
    if others:
        return board
    events.append(game_over(winner, "by_elimination"))
    return board.with_phase(GameOver(winner.seat, "by_elimination"))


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
