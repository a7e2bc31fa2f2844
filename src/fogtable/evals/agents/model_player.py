"""A model in one seat of one game. `fogtable eval` and the Inspect tasks share it."""

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from copy import copy
from functools import reduce
from itertools import chain

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ContentReasoning,
)
from inspect_ai.tool import ToolInfo, ToolParams

from fogtable.core.game import Json
from fogtable.evals.agents.base import AgentFailed, one_line
from fogtable.evals.agents.provider import Provider, Response
from fogtable.evals.agents.room import Room
from fogtable.evals.referee.dialogue import Reply, Turn, excerpt
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Spent
from fogtable.evals.runs.exchanges import (
    Exchange,
    Message,
    StoredReply,
    ToolCall,
    read_replies,
    turn_name,
)
from fogtable.evals.runs.jsonl import append
from fogtable.evals.runs.run import GameFiles

ATTEMPTS = 3
"""For one reply. Within each, Inspect waits out rate limits and server errors."""


class ModelPlayer:
    """With `files`, each attempt is stored as it comes, and a game that resumes reuses them."""

    def __init__(
        self, provider: Provider, trial: Trial, seat: int, files: GameFiles | None = None
    ) -> None:
        self._provider, self._seat, self._files = provider, seat, files
        self._game, self._settings, self._dialogue = (
            trial.match.game,
            trial.settings,
            trial.dialogue,
        )
        self._tools = [
            ToolInfo(
                name=name,
                description=f"Make the move {name}, as the rules describe it.",
                parameters=ToolParams(**schema),
            )
            for name, schema in trial.dialogue.schemas.items()
            if trial.settings.tools
        ]
        self._history = deque[list[ChatMessage]](maxlen=trial.settings.history)
        self._stored = defaultdict[str, list[StoredReply]](list)
        for name, attempt in read_replies(files.replies) if files else ():
            if attempt.seat in (None, seat):
                self._stored[name].append(attempt)
        self.latest: tuple[list[ChatMessage], Response] | None = None

    async def __call__(self, turn: Turn) -> Reply:
        """The model's reply. If the provider gives none, this raises `AgentFailed`."""
        prompt = ChatMessageUser(content=self._dialogue.prompt(turn))
        name = turn_name(self._game, turn)
        attempts = self._stored.pop(name, [])
        failures, room = 0, copy(self._provider.room)
        while not attempts or self._is_void(attempts[-1]):
            if failures >= ATTEMPTS:
                raise self._given_up(attempts[-1])
            if _total(attempts).tokens >= turn.tokens_left:
                raise AgentFailed(
                    f"A game met --max-tokens, which allows {self._settings.max_tokens:,} for all "
                    "of its prompts and replies together",
                    remedy="Raise it to resume. The limit for one reply is -G max_tokens.",
                )
            attempts.append(await self._attempt(turn, name, prompt, room))
            failures += not (self.latest and self.latest[1].is_mended)
        last = attempts[-1]
        if last.message:
            self._remember(prompt, ChatMessageAssistant.model_validate(last.message))
        actions = [last.actions] if isinstance(last.actions, dict) else last.actions or []
        return Reply(actions, last.problem, last.text, _total(attempts), bool(last.cut_off))

    def _is_void(self, attempt: StoredReply) -> bool:
        # An earlier release stored a reply that its own limit cut off as the model's fault.
        is_ours = attempt.cut_off and not attempt.actions and not self._provider.room.is_users
        return attempt.failed or bool(is_ours)

    def _given_up(self, last: StoredReply) -> AgentFailed:
        if last.cut_off:
            return AgentFailed(f"{last.problem}, and the provider allows no more")
        return self._provider.failed(last.problem)

    async def _attempt(self, turn: Turn, name: str, prompt: ChatMessage, room: Room) -> StoredReply:
        system = self._dialogue.system
        messages: list[ChatMessage] = [ChatMessageSystem(content=system)] if system else []
        messages += [*chain.from_iterable(self._history), prompt]
        response = await self._provider.ask(messages, self._tools, self._settings.batch, room)
        self.latest = messages, response
        attempt = self._read(response)
        if self._files:
            append(self._files.transcript, self._exchange(turn, messages, response), sync=False)
            append(self._files.replies, [name, attempt])
        return attempt

    def _read(self, response: Response) -> StoredReply:
        output, _, failure, spent, _ = response
        empty = StoredReply([], "", "", **spent._asdict(), seat=self._seat)
        if failure:
            return empty._replace(problem=one_line(failure), failed=True)
        if output is None:  # Inspect could not read a tool call's arguments.
            return empty._replace(problem=self._dialogue.read("", [("", None)]).problem)
        message, hide = output.message, self._provider.secrets.hide
        calls = [
            (call.function, None if call.parse_error else call.arguments)
            for call in message.tool_calls or []
        ]
        reply = self._dialogue.read(message.text, calls, is_cut_off=bool(spent.cut_off))
        return empty._replace(
            actions=hide(reply.actions),
            problem=reply.problem,
            text=excerpt(hide(output.completion)),
            message=hide(message.model_dump()) if self._settings.history else None,
        )

    def _exchange(self, turn: Turn, messages: list[ChatMessage], response: Response) -> Exchange:
        (output, choice, failure, spent, _), hide = response, self._provider.secrets.hide
        message = (
            output.message if output and not output.empty else ChatMessageAssistant(content="")
        )
        stop_reason = output.stop_reason if output and not output.empty else None
        return {
            "seat": self._seat,
            "turn": turn.number,
            "after": turn.after,
            "messages": [Message(role=each.role, content=_with_calls(each)) for each in messages],
            "reasoning": hide("\n\n".join(_reasoning(message))),
            "reply": hide(message.text),
            "tool_calls": hide(list(_tool_calls(message, choice))),
            "stop_reason": hide(choice.get("finish_reason") or stop_reason),
            "failure": failure,
            "input_tokens": spent.input_tokens,
            "output_tokens": spent.output_tokens,
        }

    def _remember(self, prompt: ChatMessage, reply: ChatMessageAssistant) -> None:
        # Providers refuse a conversation in which a tool call has no result.
        results = [
            ChatMessageTool(
                content="See the next position.", tool_call_id=c.id, function=c.function
            )
            for c in reply.tool_calls or []
        ]
        self._history.append([prompt, reply, *results])


def _total(attempts: list[StoredReply]) -> Spent:
    return reduce(Spent.plus, (each.spent for each in attempts), Spent())


def _with_calls(message: ChatMessage) -> str:
    calls = message.tool_calls or [] if isinstance(message, ChatMessageAssistant) else []
    lines = [message.text, *(f"{call.function}({json.dumps(call.arguments)})" for call in calls)]
    return "\n".join(filter(None, lines))


def _reasoning(message: ChatMessageAssistant) -> Iterator[str]:
    for part in message.content:
        if isinstance(part, ContentReasoning):
            yield part.summary or "" if part.redacted else part.reasoning or part.summary or ""


def _tool_calls(message: ChatMessageAssistant, choice: Json) -> Iterator[ToolCall]:
    """As Inspect read them, or as they were sent if it could not."""
    calls = message.tool_calls or []
    match choice:
        case {"message": {"tool_calls": [*sent]}} if not calls or any(c.parse_error for c in calls):
            for each in sent:
                function = each.get("function") or {}
                yield ToolCall(name=str(function.get("name")), arguments=function.get("arguments"))
        case _:
            yield from (ToolCall(name=call.function, arguments=call.arguments) for call in calls)
