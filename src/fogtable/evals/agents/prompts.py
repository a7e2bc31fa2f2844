"""What a model is told, and how its answer is read. Each turn is a new, short conversation."""

import json
import re
from functools import cache

from pydantic import TypeAdapter

from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame, Json
from fogtable.evals.play.trial import Trial
from fogtable.games.spy_alley.rules.actions import KINDS

_PARAMETERS: dict[str, dict[str, tuple[str, ...]]] = {
    "minesweeper": dict.fromkeys(("open", "flag", "chord"), ("x", "y")),
    "spy_alley": {name: kind.__match_args__ for name, kind in KINDS.items()},
}
_MARK = re.compile(r"\bANSWER[\s*_`]*:[\s*_`]*(?:json\s*)?(?=\{)", re.IGNORECASE)
_BY_TOOL = "Make one move by calling one tool. You will see the new position afterwards."
_BY_TEXT = (
    "Make one move. Think first if you wish, then end with one line that holds the word ANSWER, "
    "a colon, and your move as a JSON object."
)


def system_prompt(game: AnyGame, tools: bool) -> str:
    task = f"You are playing this game to win. {_BY_TOOL if tools else _BY_TEXT}"
    if game.requires_last_action_id:
        task += " Leave out last_action_id, which is not needed here."
    return f"{game.rules}\n{task}"


def turn_prompt(trial: Trial) -> str:
    """The position, and what went wrong with any earlier replies to it."""
    parts = [trial.text()]
    for reply, error in trial.refused:
        tried = "Your reply" if reply.action is None else f"Your move {reply.shown()}"
        parts.append(f"{tried} was refused: {error}")
    if trial.refused:
        tries = trial.settings.retries + 1 - len(trial.refused)
        parts.append(f"Tries left before you lose the game: {tries}.")
    parts.append(_BY_TOOL if trial.settings.tools else _how_to_mark(trial.match.game))
    return "\n\n".join(parts)


def marked_action(game: AnyGame, text: str) -> Json:
    """The one move marked with ANSWER. A cell that the text merely mentions is never played."""
    actions: list[Json] = []
    for mark in _MARK.finditer(text):
        try:
            action, _ = json.JSONDecoder().raw_decode(text, mark.end())
        except (ValueError, RecursionError):
            raise malformed(f"What follows ANSWER is not JSON. {_how_to_mark(game)}") from None
        if actions and action != actions[0]:
            raise malformed("It marks different moves with ANSWER. Mark just one.")
        actions.append(action)
    if not actions:
        raise malformed("It holds no move.")
    return actions[0]


@cache
def action_schemas(game: AnyGame) -> dict[str, Json]:
    """Each kind of action, with the JSON schemas of the fields that it requires."""
    fields = TypeAdapter(game.action_type).json_schema()["properties"]
    kinds = _PARAMETERS[game.kind]
    return {kind: {name: fields[name] for name in names} for kind, names in kinds.items()}


def _how_to_mark(game: AnyGame) -> str:
    return f'End your reply with one line: ANSWER: {{"{game.action_key}": ...}}'
