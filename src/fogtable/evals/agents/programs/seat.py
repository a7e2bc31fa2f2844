"""A seat as a program meets it: its task, its two tools, and the transcript of their use.

The referee asks for replies and the program asks for positions, so each waits here for the other.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.agents.base import AgentFailed
from fogtable.evals.agents.secrets import Secrets
from fogtable.evals.referee.dialogue import MAX_BATCH, Reply, Turn
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Spent
from fogtable.evals.runs.exchanges import Exchange, ToolCall
from fogtable.evals.runs.jsonl import append

MAX_IDLE_CALLS = 100
"""In a row that play nothing, apart from those that wait for other players."""
LONGEST_WAIT = 50
"""Seconds. Hosts give up on a call after a minute."""

_PLAY = (
    f"Plays up to {MAX_BATCH} moves in order, as far as the first that is refused or ends your "
    "turn. Gives the position at your next turn."
)
_TASK = (
    "Play one game to win, with the tools look and play of the MCP server fogtable. Call look to "
    "see the position. Then call play with every move that you are sure of, or else with one. "
    'Nobody will answer you, so go on until a result says "Game over". If you stop sooner, you '
    "may lose."
)
_PUZZLE = (
    "Answer one puzzle, with the tools look and play of the MCP server fogtable. Call look to see "
    "it, and then call play with your answer. Only an answer that is sent with play counts."
)
_HOW_TO_ANSWER = 'Here, that line does not count. Call play with its object: {"moves": [{...}]}'
_WAITING = "It is not your turn yet. Call look to wait for it."


class Seat:
    def __init__(self, trial: Trial, number: int, transcript: Path, secrets: Secrets) -> None:
        self._trial, self._number = trial, number
        self._transcript, self._secrets = transcript, secrets
        is_puzzle = trial.evaluation.is_puzzle
        rules = trial.settings.prompt or ("" if is_puzzle else trial.match.game.rules)
        self.task = f"{rules.strip()}\n\n{_PUZZLE if is_puzzle else _TASK}".lstrip()
        self.is_reached = False
        """Whether the program has asked for its tools, or used one."""
        self.meta: Mapping[str, Any] = {}
        """What it said of itself in its last call."""
        self._told, self._idle_calls = self.task, 0
        self._asked: tuple[Turn, asyncio.Future[Reply]] | None = None
        self._is_closed = False
        self._has_news = asyncio.Event()

    def ask(self, turn: Turn) -> asyncio.Future[Reply]:
        """The program's next `play`."""
        self._asked = turn, asyncio.get_running_loop().create_future()
        self._has_news.set()
        return self._asked[1]

    def close(self) -> None:
        self._asked, self._is_closed = None, True
        self._has_news.set()

    def tools(self) -> list[Json]:
        self.is_reached = True
        key, schemas = self._trial.match.game.action_key, self._trial.dialogue.schemas
        kinds = [
            {
                "type": "object",
                "properties": {key: {"type": "string", "enum": [name]}, **each["properties"]},
                "required": sorted({*each["required"], *[key] * (len(schemas) > 1)}),
            }
            for name, each in schemas.items()
        ]
        moves = {"type": "array", "items": {"anyOf": kinds}}
        takes = {"type": "object", "properties": {"moves": moves}, "required": ["moves"]}
        nothing = {"type": "object", "properties": {}}
        return [
            {"name": "look", "description": "Gives the position.", "input_schema": nothing},
            {"name": "play", "description": _PLAY, "input_schema": takes},
        ]

    async def call(self, name: str, arguments: Json, meta: Mapping[str, Any]) -> str:
        """Raises `Rejected` for a call that the referee is not told of."""
        self.is_reached, self.meta = True, meta
        name, arguments = self._secrets.hide([name, arguments])
        if self._idle_calls >= MAX_IDLE_CALLS:
            failure = AgentFailed(f"The agent made {MAX_IDLE_CALLS} calls in a row with no move")
            if self._asked:
                self._answer().set_exception(failure)
            raise malformed(f"{failure}.")
        self._idle_calls += 1
        self.note(tool_calls=[ToolCall(name=name, arguments=arguments)])
        try:
            self._take(name, arguments)
        except Rejected as error:
            self._told = error.message
            raise
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_news.wait(), LONGEST_WAIT)
        self._told = self._position()
        if self._told == _WAITING:
            self._idle_calls -= 1
        return self._told

    def note(self, spent: Spent = Spent(), **said: Any) -> None:  # noqa: B008
        """Adds to the transcript what the program did after the last that it was told."""
        exchange: Exchange = {
            "seat": self._number,
            "turn": self._trial.agents[self._number].replies,
            "after": self._trial.match.last_action_id,
            "messages": [{"role": "user", "content": self._secrets.hide(self._told)}],
            "reasoning": "",
            "reply": "",
            "tool_calls": [],
            "stop_reason": None,
            "failure": None,
            "input_tokens": spent.input_tokens,
            "output_tokens": spent.output_tokens,
        }
        append(self._transcript, {**exchange, **said}, sync=False)

    def start_again(self) -> None:
        """For a new process, which has been told nothing but its task."""
        self._told, self.is_reached = self.task, False

    def _take(self, name: str, arguments: Json) -> None:
        if name not in ("look", "play"):
            raise malformed(f"There is no tool {quote(name)}. The tools are look and play.")
        if name == "play" and self._asked:
            self._idle_calls = 0
            self._answer().set_result(self._read(arguments.get("moves")))
        elif name == "play" and not self._is_out():
            raise malformed(f"Nothing was played. {_WAITING}")

    def _answer(self) -> asyncio.Future[Reply]:
        assert self._asked
        (_, reply), self._asked = self._asked, None
        self._has_news.clear()
        return reply

    def _read(self, moves: Any) -> Reply:
        if isinstance(moves, list) and all(isinstance(each, dict) for each in moves):
            return Reply(moves, is_batch=True)
        return Reply([], "play takes moves, which is a list of JSON objects.", is_batch=True)

    def _is_out(self) -> bool:
        """Only a seat that is still in the game can give it up."""
        return self._is_closed or not self._trial.match.position.forfeit(self._number, "")[1]

    def _position(self) -> str:
        trial, match = self._trial, self._trial.match
        if self._asked:
            situation = trial.dialogue.situation(self._asked[0])
            return f"{situation}\n\n{_HOW_TO_ANSWER}" if trial.evaluation.is_puzzle else situation
        if not self._is_out():
            return _WAITING
        last = "" if trial.evaluation.is_puzzle else match.game.text(match.view(self._number))
        return f"{last}\n\nGame over. There is nothing more to do.".lstrip()
