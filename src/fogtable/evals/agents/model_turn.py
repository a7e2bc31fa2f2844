"""A model in one seat of one game. `fogtable eval` and the Inspect tasks share it."""

import json
from collections import defaultdict, deque
from itertools import chain
from zlib import crc32

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
)

from fogtable.evals.agents.model_reply import Reader, exchange_of
from fogtable.evals.agents.prompts import Prompts
from fogtable.evals.agents.provider import Provider, Response
from fogtable.evals.play.turn import Reply, Turn
from fogtable.evals.runs.folder import GameFiles
from fogtable.evals.runs.jsonl import append
from fogtable.evals.runs.replies import StoredReply, read_replies
from fogtable.evals.runs.result import Spent
from fogtable.evals.runs.settings import Settings, suite_of

ATTEMPTS = 3
"""For one reply. Within each, Inspect waits out rate limits and server errors."""


class ModelPlayer:
    """With `files`, each attempt is stored as it comes, and a game that resumes reuses them."""

    def __init__(
        self, provider: Provider, settings: Settings, seat: int, files: GameFiles | None = None
    ) -> None:
        suite = suite_of(settings)
        self._provider, self._settings, self._seat, self._files = provider, settings, seat, files
        self._game = suite.game
        self._prompts = Prompts(suite.game, settings, suite.evaluation.is_puzzle)
        self._reader = Reader(suite.evaluation, settings, provider.secrets)
        self._history = deque[list[ChatMessage]](maxlen=settings.history)
        self._stored = defaultdict[str, list[StoredReply]](list)
        for name, attempt in read_replies(files.replies) if files else ():
            if attempt.seat in (None, seat):
                self._stored[name].append(attempt)
        self.latest: tuple[list[ChatMessage], Response] | None = None

    async def __call__(self, turn: Turn) -> Reply:
        """The model's reply. If the provider gives none, this raises `AgentFailed`."""
        prompt, name = ChatMessageUser(content=self._prompts.turn(turn)), self._name(turn)
        attempts = self._stored.pop(name, [])
        earlier = len(attempts)
        while not attempts or attempts[-1].failed:
            tried = len(attempts) - earlier
            if tried >= ATTEMPTS or (tried and _total(attempts).tokens >= turn.tokens_left):
                raise self._provider.failed(attempts[-1].problem)
            self._provider.check_replies()
            attempts.append(await self._attempt(turn, name, prompt))
        last = attempts[-1]
        if last.message:
            self._remember(prompt, ChatMessageAssistant.model_validate(last.message))
        actions = [last.actions] if isinstance(last.actions, dict) else last.actions or []
        return Reply(actions, last.problem, last.text, _total(attempts))

    async def _attempt(self, turn: Turn, name: str, prompt: ChatMessage) -> StoredReply:
        system = self._prompts.system()
        messages: list[ChatMessage] = [ChatMessageSystem(content=system)] if system else []
        messages += [*chain.from_iterable(self._history), prompt]
        response = await self._provider.ask(messages, self._reader.tools, self._settings.batch)
        self.latest = messages, response
        attempt = self._reader.read(response)._replace(seat=self._seat)
        if self._files:
            exchange = exchange_of(self._seat, turn, messages, response, self._provider.secrets)
            append(self._files.transcript, exchange, sync=False)
            append(self._files.replies, [name, attempt])
        return attempt

    def _remember(self, prompt: ChatMessage, reply: ChatMessageAssistant) -> None:
        # Providers refuse a conversation in which a tool call has no result.
        results = [
            ChatMessageTool(
                content="See the next position.", tool_call_id=c.id, function=c.function
            )
            for c in reply.tool_calls or []
        ]
        self._history.append([prompt, reply, *results])

    def _name(self, turn: Turn) -> str:
        """Names the position too, so that a reply is never replayed on a board it did not see."""
        view = json.dumps(self._game.dump_view(turn.view), sort_keys=True)
        return f"{turn.number}/{crc32(view.encode()):08x}"


def _total(attempts: list[StoredReply]) -> Spent:
    return Spent(*map(sum, zip(*(each.spent for each in attempts), strict=True)))
