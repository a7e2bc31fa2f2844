"""What a model is told, and how a move is read from its text."""

from typing import Any

from fogtable.core.answers import final_answer
from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame, Json
from fogtable.evals.play.turn import MAX_BATCH, Turn
from fogtable.evals.runs.settings import Settings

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


class Prompts:
    def __init__(self, game: AnyGame, settings: Settings, is_puzzle: bool) -> None:
        self._game, self._settings, self._is_puzzle = game, settings, is_puzzle
        self._by_tool = _BATCH_BY_TOOL if settings.batch else _BY_TOOL

    def system(self) -> str | None:
        game, settings = self._game, self._settings
        if settings.prompt or self._is_puzzle:
            return settings.prompt
        by_text = _BATCH_BY_TEXT if settings.batch else _BY_TEXT
        task = f"You are playing this game to win. {self._by_tool if settings.tools else by_text}"
        if game.requires_last_action_id:
            task += " Leave out last_action_id, which is not needed here."
        return f"{game.rules}\n{task}"

    def turn(self, turn: Turn) -> str:
        """The position, and what went wrong with any earlier replies to it."""
        parts = [self._game.text(turn.view)]
        for refusal in turn.refused:
            tried = "Your reply" if refusal.action is None else f"Your move {refusal.shown()}"
            parts.append(f"{tried} was refused: {refusal.error}")
        if turn.refused:
            tries = self._settings.retries + 1 - len(turn.refused)
            parts.append(f"Tries left before you lose the game: {tries}.")
        if not self._is_puzzle:
            parts.append(self._by_tool if self._settings.tools else self._how_to_mark())
        return "\n\n".join(parts)

    def _how_to_mark(self) -> str:
        move = f'{{"{self._game.action_key}": ...}}'
        answer = f"[{move}, ...]" if self._settings.batch else move
        return f"End your reply with one line: ANSWER: {answer}"


def marked_actions(text: str) -> list[Json]:
    """The moves marked with ANSWER. A cell that the text merely mentions is never played."""
    answer = final_answer(text)
    actions: list[Any] = answer if isinstance(answer, list) else [answer]
    if not all(isinstance(action, dict) for action in actions):
        raise malformed("A move after ANSWER must be a JSON object.")
    return actions
