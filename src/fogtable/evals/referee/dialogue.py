"""What passes between the referee and a player: turns and replies, as data and in words."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from fogtable.core.answers import read_moves
from fogtable.core.answers.notation import Notation
from fogtable.core.errors import Rejected, malformed
from fogtable.core.evaluation import Evaluation, evaluation_of
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import as_action
from fogtable.core.position import MAX_COMMENT
from fogtable.evals.results import Spent
from fogtable.evals.settings import Settings

MAX_BATCH = 200
MAX_REPLY_BYTES = 100_000
"""For the moves of one reply, as JSON."""
_SHORT_REPLY = 2000
"""Characters. The moves in so few are within the limit, however they are written."""

_BY_TOOL = "Make one move by calling one tool. You will see the new position afterwards."
_BY_TEXT = (
    "Make one move. Think first if you wish, then end with one line that holds the word ANSWER, "
    "a colon, and your move as a JSON object."
)
_BATCH = (
    f"Make every move that you are sure of, up to {MAX_BATCH}, or else one. They are played in "
    "order, and you will see the new position afterwards."
)
_BATCH_BY_TOOL = f"{_BATCH} Call one tool for each move, all in this reply."
_BATCH_BY_TEXT = (
    f"{_BATCH} Think first if you wish, then end with one line that holds the word ANSWER, a "
    "colon, and your moves as a JSON list of objects."
)
_FOR_THE_FORM = (
    "You replied, and this is how your reply ended:\n\n{said}\n\nIt could not be read. {error}\n"
    "Do not work it out again. Send only that answer, as one line in the form above."
)


class Refusal(NamedTuple):
    action: Json | None
    """None if the reply held no move."""
    text: str
    error: str
    is_of_form: bool = False
    """No move could be made out, although the reply was whole."""

    def shown(self) -> str:
        """The move, or failing that the words, in short."""
        return excerpt(self.text if self.action is None else json.dumps(self.action, default=repr))


class Turn(NamedTuple):
    """All that a player is given. It can go to another process."""

    number: int
    """How many replies it has given in this game."""
    after: int
    """How many actions have been played, by anyone."""
    view: Any
    refused: Sequence[Refusal]
    """Since its last legal move."""
    tokens_left: int


class Reply(NamedTuple):
    actions: Sequence[Json]
    """Empty if the reply held no move, and then `problem` says so."""
    problem: str = ""
    text: str = ""
    spent: Spent = Spent(calls=1)
    is_cut_off: bool = False
    is_batch: bool = False
    """It may hold several moves, whatever the run's setting."""
    quits: bool = False
    """Its player will not go on, and loses."""


Player = Callable[[Turn], Reply]
Call = tuple[str, Json | None]
"""A tool's name and its arguments, which are None if they could not be read."""


class Dialogue:
    """Turns as a model is told them, and its replies as moves."""

    def __init__(self, evaluation: Evaluation, settings: Settings) -> None:
        self._evaluation, self._game, self._settings = evaluation, evaluation.game, settings
        self._by_tool = _BATCH_BY_TOOL if settings.batch else _BY_TOOL
        self._reminder = self._by_tool if settings.tools else self._how_to_mark()

    @property
    def schemas(self) -> dict[str, Json]:
        """Each kind of move, with the JSON schema of its other fields."""
        return _schemas(self._game)

    @property
    def system(self) -> str | None:
        game, settings = self._game, self._settings
        if settings.prompt or self._evaluation.is_puzzle:
            return settings.prompt
        by_text = _BATCH_BY_TEXT if settings.batch else _BY_TEXT
        task = f"You are playing this game to win. {self._by_tool if settings.tools else by_text}"
        if game.requires_last_action_id:
            task += " Leave out last_action_id, which is not needed here."
        return f"{game.rules}\n{task}"

    def prompt(self, turn: Turn) -> str:
        if self._evaluation.is_puzzle:
            return self.situation(turn)
        return f"{self.situation(turn)}\n\n{self._reminder}"

    def situation(self, turn: Turn) -> str:
        """The position, and what went wrong with any earlier replies to it."""
        parts = [self._game.text(turn.view)]
        if turn.refused and owes_form(self._evaluation, self._settings, turn.refused):
            said, error = excerpt(turn.refused[-1].text), turn.refused[-1].error
            return f"{parts[0]}\n\n{_FOR_THE_FORM.format(said=said, error=error)}"
        for refusal in turn.refused:
            tried = "Your reply" if refusal.action is None else f"Your move {refusal.shown()}"
            parts.append(f"{tried} was refused: {refusal.error}")
        if turn.refused:
            tries = self._settings.retries + 1 - len(turn.refused)
            parts.append(f"Tries left before you lose the game: {tries}.")
        return "\n\n".join(parts)

    def read(self, text: str, calls: Sequence[Call] = (), is_cut_off: bool = False) -> Reply:
        """The moves in a reply's tool calls, or else in its text."""
        if is_cut_off:  # A call may lack its last digit, and any ANSWER may be a draft.
            problem = "It was cut off at the length limit, before its final answer."
            return Reply([], problem, text, is_cut_off=True)
        try:
            actions = self._called(calls) if calls else self._marked(text)
            is_short = not calls and len(text) <= _SHORT_REPLY
            if not is_short and _size(actions) > MAX_REPLY_BYTES:
                raise malformed(f"The moves of one reply have at most {MAX_REPLY_BYTES:,} bytes.")
        except Rejected as error:
            return Reply([], error.message, text)
        except RecursionError:
            return Reply([], "Its move is nested too deeply.", text)
        except ValueError:
            return Reply([], "Its move holds a number that is too long.", text)
        return Reply(actions, text=text)

    def _how_to_mark(self) -> str:
        move = f'{{"{self._game.action_key}": ...}}'
        answer = f"[{move}, ...]" if self._settings.batch else move
        return f"End your reply with one line: ANSWER: {answer}"

    def _called(self, calls: Sequence[Call]) -> list[Json]:
        if calls[0][1] is None:
            raise malformed("The arguments of the tool call are not a JSON object.")
        key, actions = self._game.action_key, []
        # Outside a batch, further calls were chosen without seeing what the first one does.
        for name, arguments in calls if self._settings.batch else calls[:1]:
            takes_key = key in self.schemas.get(name, {}).get("properties", ())
            actions.append(
                _notation(self._game).renamed(arguments or {}) | ({} if takes_key else {key: name})
            )
        return actions

    def _marked(self, text: str) -> list[Json]:
        """The moves marked with ANSWER. A cell that the text merely mentions is never played."""
        try:
            return read_moves(text, _notation(self._game))
        except Rejected as error:
            cause = f"{'It calls no tool. ' * self._settings.tools}{error.message}"
            raise malformed(f"It holds no move. {cause}") from None


def read_returned(game: AnyGame, returned: Any, batch: bool) -> Reply:
    """An action or a list of them, as a program gives it."""
    is_list = type(returned) is list or (batch and type(returned) is tuple)
    try:
        if is_list and not batch:
            raise malformed("An action must be a dict, not a list. A list of moves needs --batch.")
        return Reply([_action(game, each) for each in (returned if is_list else [returned])])
    except Rejected as error:
        with suppress(ValueError, RecursionError):  # from a huge number, or a very deep list
            return Reply([], error.message, repr(returned))
        return Reply([], error.message)
    except (ValueError, RecursionError):
        return Reply([], "An action must hold plain data, as JSON does.")


def _action(game: AnyGame, answer: Any) -> Json:
    """A dict, or the typed action that a function gets by asking one of the game's bots."""
    action = as_action(game, answer)
    data = action if isinstance(action, dict) else game.dump_action(action)
    plain: Json = json.loads(json.dumps(data, default=_plain, skipkeys=True))
    return plain


def _plain(value: Any) -> object:
    """NumPy's numbers and arrays as JSON would hold them."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


# Making a schema takes longer than playing a game.
@lru_cache(maxsize=64)
def _schemas(game: AnyGame) -> dict[str, Json]:
    return evaluation_of(game).action_schemas()


@lru_cache(maxsize=64)
def _notation(game: AnyGame) -> Notation:
    return evaluation_of(game).notation()


def _size(actions: list[Json]) -> int:
    return len(json.dumps(actions, default=repr, skipkeys=True))


def owes_form(evaluation: Evaluation, settings: Settings, refused: Sequence[Refusal]) -> bool:
    """A puzzle has no retries, but an answer that cannot be read is asked for once more."""
    is_last = len(refused) == settings.retries + 1
    return evaluation.is_puzzle and is_last and refused[-1].is_of_form


def excerpt(text: str) -> str:
    """The end of a reply, where its conclusion is, fit to store as a comment."""
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    return text if len(text) <= MAX_COMMENT else "…" + text[1 - MAX_COMMENT :]
