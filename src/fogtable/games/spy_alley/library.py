"""Spy Alley for a program that keeps the board itself: JSON data in, JSON data out."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from fogtable.core.chance import Chance, new_seed
from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import Event, Json
from fogtable.core.match import read_seed
from fogtable.core.validation import checked_number, quote
from fogtable.games.spy_alley.formats.parsing import read_board, read_seating
from fogtable.games.spy_alley.formats.wire import dump_board
from fogtable.games.spy_alley.rules import play
from fogtable.games.spy_alley.rules.actions import option_events
from fogtable.games.spy_alley.rules.board import STEPS
from fogtable.games.spy_alley.rules.game_board import GameBoard, GameOver, deal


class User(NamedTuple):
    """Who is acting. An admin needs no seat, and acts for the player to move."""

    id: int
    admin: bool = False


class Result(NamedTuple):
    game_board: Json
    """The whole board, with every secret."""
    events: list[Event]
    """What happened, the new board, and then who is next and what they may do."""
    last_action_id: int
    """What the next action must quote."""


def new_game(
    options: Mapping[str, Any], user: object = None, *, seed: str | int | None = None
) -> Result:
    """Deals a game for `{"seat_assignments": [{"id": 1, "seat": 1}, ...]}`. Anyone may ask."""
    chance = Chance(new_seed() if seed is None else read_seed(seed))
    return _result(deal(read_seating(options, chance), chance), [], 0)


def execute_action(
    game_board: Mapping[str, Any],
    action_hash: Mapping[str, Any],
    user: object,
    last_action_id: int,
    roll: Callable[[], int] | None = None,
) -> Result:
    """Plays one action, or raises `Rejected`. Neither the board nor the action is changed.

    `user` has `id` and `admin`, as attributes or methods. `last_action_id` is the value that the
    caller keeps beside the board, and `roll` stands in for the die.
    """
    user_id, admin = _read_user(user)
    board, current = read_board(game_board), checked_number(last_action_id, "last_action_id")
    if current < 0:
        raise malformed("last_action_id must be 0 or more.")
    _check_envelope(action_hash, current)
    if isinstance(board.phase, GameOver):
        raise illegal("game_over", "The game is over, so no move is possible. Start a new one.")
    if not admin and user_id != board.actor.id:
        if all(player.id != user_id for player in board.players):
            raise Rejected("forbidden", f"User {quote(user_id)} has no seat in this game.")
        raise Rejected("not_your_turn", f"Player {board.actor.id} is to move. Wait for your turn.")
    action = play.read_action(board, action_hash)
    return _result(*play.apply(board, action, partial(_die, roll)), current + 1)


def _read_user(user: object) -> tuple[object, bool]:
    user_id, admin = (getattr(user, name, None) for name in ("id", "admin"))
    user_id, admin = (value() if callable(value) else value for value in (user_id, admin))
    if user_id is None:
        raise Rejected("forbidden", "An action needs a user with an id, such as User(id=1).")
    # Anything else might be true by accident, like the string "false".
    if not isinstance(admin, bool):
        raise malformed(f"user.admin must be True or False, not {quote(admin)}.")
    return (user_id if admin else checked_number(user_id, "user.id")), admin


def quoted_action_id(action: Mapping[str, Any]) -> int | None:
    """The `last_action_id` that an action quotes, which this format also calls `action_id`."""
    keys = [key for key in ("last_action_id", "action_id") if action.get(key) is not None]
    quoted = {checked_number(action[key], key) for key in keys}
    if len(quoted) > 1:
        raise malformed("last_action_id and action_id differ. Send only last_action_id.")
    return next(iter(quoted), None)


def _check_envelope(action: object, current: int) -> None:
    if not isinstance(action, Mapping):
        raise malformed(f"action_hash must be a dict, not {quote(action)}.")
    if not isinstance(action.get("player_action"), str):
        raise malformed("An action needs the field player_action, a string that names it.")
    if (quoted := quoted_action_id(action)) is None:
        raise malformed("An action needs the field last_action_id, the game's current value.")
    if quoted != current:
        raise Rejected("stale_action", f"last_action_id is {current} now, not {quote(quoted)}.")


def _die(roll: Callable[[], int] | None) -> int:
    if roll is None:
        return Chance(new_seed()).choice(STEPS)
    if (number := checked_number(roll(), "roll()")) not in STEPS:
        raise malformed(f"roll() must give a number from 1 to 6, not {quote(number)}.")
    return number


def _result(board: GameBoard, events: list[Event], last_action_id: int) -> Result:
    events.append({"type": "result_game_board", "game_board": dump_board(board)})
    if not isinstance(board.phase, GameOver):
        events.append({"type": "next_player", "player_id": board.actor.id})
        events += option_events(board.phase, board.actor.move_cards, board.active_ids)
    return Result(dump_board(board), events, last_action_id)
