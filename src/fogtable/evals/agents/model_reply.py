"""From a provider's response to moves, and to a line of the transcript."""

import json
from collections.abc import Iterator

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ContentReasoning
from inspect_ai.tool import ToolInfo, ToolParams

from fogtable.core.errors import Rejected, malformed
from fogtable.core.evaluation import Evaluation
from fogtable.core.game import Json
from fogtable.evals.agents.failure import one_line
from fogtable.evals.agents.prompts import marked_actions
from fogtable.evals.agents.provider import Response
from fogtable.evals.agents.secrets import Secrets
from fogtable.evals.play.turn import Turn, excerpt
from fogtable.evals.runs.replies import StoredReply
from fogtable.evals.runs.settings import Settings
from fogtable.evals.runs.transcripts import Exchange, Message, ToolCall

MAX_REPLY_BYTES = 100_000
"""For the moves of one reply, as JSON."""

_UNREADABLE = "The arguments of the tool call are not a JSON object."


class Reader:
    def __init__(self, evaluation: Evaluation, settings: Settings, secrets: Secrets) -> None:
        self._settings, self._secrets = settings, secrets
        self._key, self._schemas = evaluation.game.action_key, evaluation.action_schemas()
        self.tools = [
            ToolInfo(
                name=name,
                description=f"Make the move {name}, as the rules describe it.",
                parameters=ToolParams(**schema),
            )
            for name, schema in self._schemas.items()
            if settings.tools
        ]

    def read(self, response: Response) -> StoredReply:
        output, _, failure, spent = response
        empty = StoredReply([], "", "", **spent._asdict())
        if failure:
            return empty._replace(problem=one_line(failure), failed=True)
        if output is None:
            return empty._replace(problem=_UNREADABLE)
        hide = self._secrets.hide
        said = empty._replace(
            text=excerpt(hide(output.completion)),
            message=hide(output.message.model_dump()) if self._settings.history else None,
        )
        try:
            actions = hide(self._actions(output.message, output.stop_reason == "max_tokens"))
            if len(json.dumps(actions)) > MAX_REPLY_BYTES:
                raise malformed(f"The moves of one reply have at most {MAX_REPLY_BYTES:,} bytes.")
        except Rejected as error:
            cut = "It was cut off at the length limit, before its final answer."
            return said._replace(problem=cut if spent.cut_off else error.message)
        except RecursionError:
            return said._replace(problem="Its move is nested too deeply.")
        return said._replace(actions=actions)

    def _actions(self, message: ChatMessageAssistant, is_cut_off: bool) -> list[Json]:
        if calls := message.tool_calls:
            if calls[0].parse_error:
                raise malformed(_UNREADABLE)
            # Outside a batch, further calls were chosen without seeing what the first one does.
            chosen = calls if self._settings.batch else calls[:1]
            return [self._of_call(call.function, call.arguments) for call in chosen]
        if is_cut_off:
            # The chat template may have opened its reasoning, so any ANSWER may be a draft.
            raise malformed("It was cut off.")
        try:
            return marked_actions(message.text)
        except Rejected as error:
            cause = "It calls no tool." if self.tools else error.message
            raise malformed(f"It holds no move. {cause}") from None

    def _of_call(self, name: str, arguments: Json) -> Json:
        takes_key = self._key in self._schemas.get(name, {}).get("properties", ())
        return arguments if takes_key else arguments | {self._key: name}


def exchange_of(
    seat: int, turn: Turn, messages: list[ChatMessage], response: Response, secrets: Secrets
) -> Exchange:
    output, choice, failure, spent = response
    message = output.message if output and not output.empty else ChatMessageAssistant(content="")
    stop_reason = output.stop_reason if output and not output.empty else None
    return {
        "seat": seat,
        "turn": turn.number,
        "after": turn.after,
        "messages": [Message(role=each.role, content=_with_calls(each)) for each in messages],
        "reasoning": secrets.hide("\n\n".join(_reasoning(message))),
        "reply": secrets.hide(message.text),
        "tool_calls": secrets.hide(list(_tool_calls(message, choice))),
        "stop_reason": secrets.hide(choice.get("finish_reason") or stop_reason),
        "failure": failure,
        "input_tokens": spent.input_tokens,
        "output_tokens": spent.output_tokens,
    }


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
