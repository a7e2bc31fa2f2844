"""Accusing, inheriting, changing identity and resigning."""

from fogtable.core.game import Event
from fogtable.games.spy_alley.rules.board import WILD_CARD, Item, Nationality
from fogtable.games.spy_alley.rules.events import game_over
from fogtable.games.spy_alley.rules.game_board import (
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameBoard,
    GameOver,
    Phase,
    Player,
    StartOfTurn,
)

_NO_ITEMS: frozenset[Item] = frozenset()


def accuse(
    board: GameBoard,
    phase: StartOfTurn | Eliminating,
    accuser: Player,
    target: Player,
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


def choose_identity(
    board: GameBoard,
    phase: ChoosingIdentity,
    chooser: Player,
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
    board: GameBoard, loser: Player, survivor: Player | None, events: list[Event]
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
    events.append(game_over(left[0], "by_elimination"))
    return GameOver(left[0].seat, "by_elimination")


def _heir(survivor: Player, loser: Player) -> Player:
    id, seat, identity, money, location, hand, held, wild_cards, active = survivor
    money += loser.money
    hand = tuple(sorted(hand + loser.move_cards))
    held |= loser.equipment
    wild_cards += loser.wild_cards
    return Player(id, seat, identity, money, location, hand, held, wild_cards, active)


def _out(loser: Player) -> Player:
    id, seat, identity, _, location, _, _, _, _ = loser
    return Player(id, seat, identity, 0, location, (), _NO_ITEMS, 0, False)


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
