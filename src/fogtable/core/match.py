"""A whole game in memory, with no server."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from types import EllipsisType
from typing import Any
from warnings import catch_warnings

from fogtable.core.chance import commitment, new_seed
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import AnyGame, Event, Json, Outcome, Viewer
from fogtable.core.position import Move, Position, visible_events
from fogtable.core.registry import find_game
from fogtable.core.validation import checked_number, checked_text, quote

RECORD_FORMAT = "fogtable.record"
RECORD_VERSION = 1
MAX_SEED = 200
MAX_CAUSE = 10_000

_ACTION_CLASSES: set[tuple[type, type]] = set()
"""Each game's class, with a class of typed action that it has been seen to know."""


def new_match(
    kind: str | AnyGame, config: Mapping[str, Any] | None = None, seed: str | int | None = None
) -> "Match":
    """Deals a game. The same seed and actions always give the same game."""
    game = find_game(kind) if isinstance(kind, str) else kind
    chosen = game.read_config({} if config is None else config)
    return Match(Position.first(game, chosen, new_seed() if seed is None else read_seed(seed)))


def read_seed(seed: object) -> str:
    return checked_text(str(seed) if type(seed) is int else seed, "seed", MAX_SEED)


class Match:
    """A position and the moves that led to it. Its holder can read every secret."""

    def __init__(self, position: Position) -> None:
        self.game = position.game
        self.position = position
        self.moves: list[Move] = []

    def __repr__(self) -> str:
        return f"<Match of {self.game.kind} after {self.last_action_id} actions>"

    @property
    def to_move(self) -> int | None:
        return self.position.to_move

    @property
    def outcome(self) -> Outcome | None:
        return self.position.outcome

    @property
    def last_action_id(self) -> int:
        return self.position.last_action_id

    def legal_actions(self) -> list[Json]:
        game, position = self.game, self.position
        if position.outcome:
            return []
        return list(map(game.dump_action, game.legal_actions(position.state)))

    def act(self, action: Any, seat: int | None = None) -> list[Event]:
        """Plays an action for the seat to move, and gives the events as that seat sees them.

        The action is a dict as in the HTTP API, or a typed one from a bot. If `seat` is given,
        it must be the seat to move.
        """
        if type(action) is not dict and (type(self.game), type(action)) not in _ACTION_CLASSES:
            action = as_action(self.game, action)
        self.position, move = self.position.act(action, seat)
        if move is None:
            return []
        self.moves.append(move)
        return visible_events(self.game, move.events, move.seat)

    def play(self, action: Json, comment: str | None) -> bool:
        """`act` for a referee, which has made the comment fit. False if nothing changed."""
        self.position, move = self.position.act(action, None, comment)
        if move:
            self.moves.append(move)
        return move is not None

    def resign(self, seat: int | None = None, cause: str = "resigned") -> None:
        """Takes a seat, by default the one to move, out of the game."""
        seat = (self.to_move or 1) if seat is None else checked_number(seat, "seat")
        self._take(self.position.forfeit(seat, checked_text(cause, "cause", MAX_CAUSE)))

    def halt(self, cause: str = "too_long") -> None:
        """Stops the game with no winner."""
        self._take(self.position.halt(checked_text(cause, "cause", MAX_CAUSE)))

    def redeal(self, secrets: Json) -> None:
        """Swaps the hidden facts for others that fit all that was seen. The record keeps them."""
        self._take(self.position.redeal(secrets))

    def view(self, seat: Viewer | EllipsisType = ...) -> Any:
        """What a seat knows, by default the one to move. None is a spectator."""
        return self.game.view(self.position.state, self.position.to_move if seat is ... else seat)

    def text(self, seat: Viewer | EllipsisType = ...) -> str:
        """`view(seat)` as text for a model."""
        return self.game.text(self.view(seat))

    def review(self) -> Any:
        """The game's own kind of `Review`: a verdict for each action, and a summary."""
        if not self.outcome:
            raise Rejected("not_finished", "A game is reviewed once it is over.")
        return self.game.review(self)

    def record(self) -> Json:
        """The whole game as JSON data, seed included."""
        moves = [deepcopy(move.to_json(self.game)) for move in self.moves]
        return write_record(self.position, moves)

    def _take(self, step: tuple[Position, Move | None]) -> None:
        self.position, move = step
        if move:
            self.moves.append(move)


def as_action(game: AnyGame, action: object) -> object:
    """A dict, or one of the game's typed actions, or `Rejected`."""
    if isinstance(action, Mapping):
        return dict(action)
    # Only the game knows its own actions, and it may warn or raise at what is not one.
    with suppress(Exception), catch_warnings(action="ignore"):
        if isinstance(game.dump_action(action)[game.action_key], str):
            _ACTION_CLASSES.add((type(game), type(action)))
            return action
    raise malformed(f"An action must be a dict, not {quote(action)}.")


def write_record(position: Position, moves: Sequence[Json]) -> Json:
    game = position.game
    return {
        "format": RECORD_FORMAT,
        "version": RECORD_VERSION,
        "kind": game.kind,
        "rules_version": game.rules_version,
        "config": game.dump_config(position.config),
        "seed": position.seed,
        "seed_commitment": commitment(position.seed),
        "moves": list(moves),
        "outcome": position.outcome.to_json() if position.outcome else None,
    }
