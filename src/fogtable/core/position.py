"""Where a match stands, and the steps from it, shared by the library and the server."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import AnyGame, Event, Json, Outcome, Viewer
from fogtable.core.validation import checked_text, quote

MAX_COMMENT = 500
NO_SEAT = 0
"""The seat of a caller who is not at the table."""
ENVELOPE = frozenset({"comment", "last_action_id"})
"""The fields that may ride on any game's action. The game never sees them."""


class Move(NamedTuple):
    """One step of a match: an action, a forfeit, a halt by the host, or a new deal."""

    type: Literal["action", "forfeit", "halt", "redeal"]
    seat: int | None = None
    action: Any = None
    events: Sequence[Event] = ()
    comment: str | None = None
    cause: str | None = None
    secrets: Json | None = None

    def to_json(self, game: AnyGame) -> Json:
        """The move as a record holds it, secrets included."""
        data: Json = {"type": self.type}
        if self.seat is not None:
            data["seat"] = self.seat
        if self.action is not None:
            data["action"] = game.dump_action(self.action)
        data["events"] = list(self.events)
        if self.comment is not None:
            data["comment"] = self.comment
        if self.cause is not None:
            data["cause"] = self.cause
        if self.secrets is not None:
            data["secrets"] = self.secrets
        return data


class Position(NamedTuple):
    game: AnyGame
    config: Any
    seed: str
    state: Any
    last_action_id: int = 0
    outcome: Outcome | None = None

    @classmethod
    def first(cls, game: AnyGame, config: Any, seed: str) -> "Position":
        return cls(game, config, seed, game.setup(config, Chance(seed)))

    def __repr__(self) -> str:
        # The seed and the state must not reach a log or a traceback.
        return f"<Position of {self.game.kind} after {self.last_action_id} actions>"

    @property
    def to_move(self) -> int | None:
        return None if self.outcome else self.game.to_move(self.state)

    def act(
        self, action: Any, seat: int | None = None, comment: str | None = None
    ) -> tuple["Position", Move | None]:
        """Plays JSON or a typed action for `seat`, or for whoever is to move.

        The turn is checked before the action is read, or an error could betray the mover's hand.
        The move is None if the action did nothing. `comment` must be fit to store already.
        """
        game, config, seed, state, count, outcome = self
        is_json = isinstance(action, dict)
        if is_json:
            key = game.action_key
            if not isinstance(action.get(key), str):
                raise malformed(f"An action needs the field {key}, a string that names it.")
            if game.requires_last_action_id or not ENVELOPE.isdisjoint(action):
                action, own_comment = self._open_envelope(action)
                comment = own_comment or comment
        if outcome:
            raise illegal("game_over", "The game is over, so no move is possible. Start a new one.")
        mover = game.to_move(state)
        if seat is not None and seat != mover:
            if seat == NO_SEAT:
                raise Rejected("forbidden", "You have no seat in this game, so you can only watch.")
            raise Rejected("not_your_turn", f"Seat {mover} is to move. Wait for your turn.")
        if is_json:
            action = game.read_action(state, action)
        after, events = game.apply(state, action, Chance(seed, count + 1))
        if after is state:
            return self, None
        position = Position(game, config, seed, after, count + 1, game.outcome(after))
        return position, Move("action", mover, action, events, comment)

    def forfeit(self, seat: int, cause: str) -> tuple["Position", Move | None]:
        """The move is None if the game is over or the seat is already out."""
        if not 1 <= seat <= self.game.seats(self.config):
            raise malformed(f"This game has no seat {seat}.")
        if self.outcome:
            return self, None
        chance = Chance(self.seed, f"forfeit/{self.last_action_id}/{seat}")
        state, events = self.game.forfeit(self.state, seat, chance)
        if state is self.state:
            return self, None
        outcome = self.game.outcome(state)
        if outcome and outcome.winner is None:
            outcome = outcome._replace(reason=cause)
        events = [{"type": "seat_forfeited", "seat": seat, "cause": cause}, *events]
        move = Move("forfeit", seat, events=events, cause=cause)
        return self._replace(state=state, outcome=outcome), move

    def is_out(self, seat: int) -> bool:
        """Whether the game goes on without the seat. Only then has it nothing to forfeit."""
        _, move = self.forfeit(seat, "resigned")
        return move is None and not self.outcome

    def halt(self, cause: str) -> tuple["Position", Move | None]:
        """Stops the game with no winner."""
        if self.outcome:
            return self, None
        ranks = self.game.ranks(self.state, self.game.seats(self.config))
        move = Move("halt", events=[{"type": "game_halted", "cause": cause}], cause=cause)
        return self._replace(outcome=Outcome(None, cause, ranks)), move

    def redeal(self, secrets: Json) -> tuple["Position", Move | None]:
        """Replaces the hidden facts with others that no player can tell from them."""
        if self.outcome:
            return self, None
        state = self.game.set_secrets(self.state, secrets)
        return self._replace(state=state), Move("redeal", secrets=secrets)

    def redo(self, move: Mapping[str, Any]) -> tuple["Position", Move | None]:
        """Plays a move again from its stored form."""
        match move["type"]:
            case "action":
                return self.act({**move["action"], "comment": move.get("comment")}, move["seat"])
            case "forfeit":
                return self.forfeit(move["seat"], move["cause"])
            case "halt":
                return self.halt(move["cause"])
            case _:
                return self.redeal(move["secrets"])

    def _open_envelope(self, action: Json) -> tuple[Json, str | None]:
        """Checks the fields that every game's actions share. Gives the rest, and the comment."""
        comment = action.get("comment")
        if comment is not None:
            comment = checked_text(comment, "comment", MAX_COMMENT).strip() or None
        quoted = self.game.quoted_action_id(action)
        if quoted is not None and quoted != self.last_action_id:
            raise Rejected(
                "stale_action",
                f"last_action_id is {self.last_action_id} now, not {quote(quoted)}. "
                "Look at the game again before you choose a move.",
            )
        return {name: action[name] for name in action if name not in ENVELOPE}, comment


def visible_events(game: AnyGame, events: Sequence[Event], viewer: Viewer) -> list[Event]:
    """The events as one viewer may see them. Those that the host adds hold no secret."""
    visible = []
    for event in events:
        seen = event if event["type"] in _HOST_EVENTS else game.view_event(event, viewer)
        if seen is not None:
            visible.append(seen)
    return visible


_HOST_EVENTS = frozenset({"seat_forfeited", "game_halted"})
