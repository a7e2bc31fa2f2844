"""One request to a model through Inspect AI: what came back, what it cost, and whose fault."""

import re
from collections.abc import Awaitable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ContentReasoning,
    ContentText,
    GenerateConfig,
    Model,
    ModelName,
    ModelOutput,
    ModelUsage,
)
from inspect_ai.tool import ToolInfo
from inspect_ai.util import LimitExceededError

from fogtable.core.game import Json
from fogtable.evals.agents.base import Account, AgentFailed, Budget
from fogtable.evals.agents.room import Room
from fogtable.evals.agents.secrets import Secrets
from fogtable.evals.results import Spent

FEWEST_CUT_OFF = 16
"""So many replies are seen before the run is stopped for having nine in ten cut off."""
RAISE_THE_LIMIT = "Leave the limit out, or try -G max_tokens=32000, and give --out a new folder."

_CHARACTERS_PER_TOKEN = 3
_NO_CONNECTION = ("ConnectError", "ConnectTimeout", "ClientConnector")
"""How the names of these errors begin, in the HTTP libraries that providers use."""
_ENDED = re.compile(
    r"stop(_sequence)?|eos(_token)?|end(_turn)?|complete|finished|tool_(calls?|use)|function_call"
    r"|length|max_tokens|none|",
    re.IGNORECASE,
)
"""The finish reasons, of servers that speak OpenAI's protocol, that are no failure."""
_GIVE_A_REASON = ("anthropic", "google")
"""Local providers and some servers never give one, so there a missing reason is no failure."""
_MARK_THEIR_CACHE = ("anthropic", "openai")
_bodies: ContextVar[list[Json]] = ContextVar("bodies")


class Response(NamedTuple):
    output: ModelOutput | None
    """None if Inspect could not read the answer."""
    choice: Json
    """As an OpenAI-compatible provider sent it. From any other, at most its finish reason."""
    failure: str | None
    """Set if the provider or a limit of ours is at fault, and not the model."""
    spent: Spent
    is_mended: bool = False
    """The failure was in the room for the reply, which the next request changes."""


class Provider:
    """A model, and how it has fared since the run began or resumed."""

    def __init__(self, model: Model, account: Account | None = None) -> None:
        self.model, self.spent, self.replies = model, Spent(), 0
        self.failure: str | None = None
        """Why the latest request failed, if it did."""
        self.secrets = Secrets(
            model.model_args, model.config.model_dump(), {"api_key": model.api.api_key}
        )
        self.room, self._account = Room.of(model), account or Account(Budget())
        self._api, self._is_reached = ModelName(model).api, False
        self._gives_reasons = self._api in _GIVE_A_REASON
        _overhear(model)

    async def ask(
        self, messages: list[ChatMessage], tools: Sequence[ToolInfo], batch: bool, room: Room
    ) -> Response:
        """`room` is this turn's own copy, since a long prompt may be allowed less than others."""
        self._account.check()
        self._check_replies()
        limit, (marked, is_cached) = room.limit, self._with_cache_mark(messages)
        config = GenerateConfig(
            max_tokens=limit,
            cache_prompt=is_cached,
            parallel_tool_calls=batch if tools else None,
            # A wrong address should be told at once, not after minutes of waiting it out.
            max_retries=None if self._is_reached else 0,
        )
        output, error, bodies, events = await _observe(
            self.model.generate(marked, tools, config=config)
        )
        self._is_reached |= not _is_no_connection(error)
        choice = _first_choice(bodies[-1]) if bodies else {}
        self._gives_reasons |= bool(choice.get("finish_reason"))
        failure = _failure(output, error, choice, self._gives_reasons)
        spent = _tokens(output, bodies) or (Spent() if failure else _estimate(messages, output))
        is_cut = bool(output and not failure and _is_cut_off(output, choice, spent, limit))
        calls = sum(1 + (event.retries or 0) for event in events) or 1
        spent = spent._replace(calls=calls, cut_off=int(is_cut))
        self._account.charge(spent)
        if failure:
            is_mended = room.shrink(failure)
        elif is_cut and not room.is_users:
            failure = f"The reply was cut off after {spent.output_tokens:,} tokens"
            is_mended = room.grow(spent.output_tokens)
        else:
            is_mended, self.room.limit = False, limit  # Later turns begin with what served.
        self.spent, self.replies = self.spent.plus(spent), self.replies + (not failure)
        self.failure = failure and self.secrets.hide_in_error(failure)
        return Response(output, choice, self.failure, spent, is_mended)

    def failed(self, failure: str) -> AgentFailed:
        if self._is_reached:
            return AgentFailed(f"The provider of {self.model} failed: {failure}")
        address = self.secrets.hide(self.model.api.base_url or "its provider").partition("?")[0]
        return AgentFailed(
            f"Cannot reach {self.model} at {address}: {failure}",
            remedy="Check the address and that the server is up, then run the command again.",
        )

    def _check_replies(self) -> None:
        is_futile = self.replies >= FEWEST_CUT_OFF and self.spent.cut_off >= 0.9 * self.replies
        if is_futile and self.room.is_users:
            limit = f"of {self.room.limit:,} tokens" if self.room.limit else "on their length"
            raise AgentFailed(
                f"{self.spent.cut_off} of {self.replies} replies were cut off at the limit "
                f"{limit}, so a score would say nothing about the model",
                remedy=RAISE_THE_LIMIT,
            )

    def _with_cache_mark(
        self, messages: list[ChatMessage]
    ) -> tuple[list[ChatMessage], bool | None]:
        """Only the system text is ever read again. Inspect would pay to cache each position too."""
        first, *others = messages
        if self.model.config.cache_prompt is not None:
            return messages, None
        if first.role != "system" or self._api not in _MARK_THEIR_CACHE:
            return messages, False
        marked = [ContentText(text=first.text, cache_breakpoint=True)]
        return [first.model_copy(update={"content": marked}), *others], True


async def _observe(
    generating: Awaitable[ModelOutput],
) -> tuple[ModelOutput | None, Exception | None, list[Json], list[ModelEvent]]:
    """What Inspect gave or raised, the bodies that it received, and its event for each try."""
    bodies: list[Json] = []
    _bodies.set(bodies)
    output, error, start = None, None, len(transcript().events)
    try:
        output = await generating
    except LimitExceededError:
        raise
    except Exception as raised:  # A provider's library may raise anything.
        error = raised
    events = [each for each in transcript().events[start:] if isinstance(each, ModelEvent)]
    logged = events[-1].call if events else None
    if output and not bodies and logged and isinstance(logged.response, dict):
        bodies.append(logged.response)
    return output, error, bodies, events


def _explain(error: BaseException) -> str:
    """The provider's own complaint, from under Inspect's wrappers."""
    wrappers = ("tenacity", "inspect_ai")
    own = (each for each in _causes(error) if not type(each).__module__.startswith(wrappers))
    cause = next(own, None) or [*_causes(error)][-1]
    return f"{type(cause).__name__}: {cause}"


def _overhear(model: Model) -> None:
    """Inspect drops the body of an answer that it cannot read, and with it the bill."""
    api: Any = model.api
    hook = getattr(api, "on_response", None)
    if hook and "on_response" not in vars(api):

        def on_response(body: Json) -> None:
            _bodies.get([]).append(body)
            hook(body)

        api.on_response = on_response


def _first_choice(body: Json) -> Json:
    match body:
        case {"choices": [dict(choice), *_]}:
            return choice
        case {"candidates": [{"finishReason": reason} | {"finish_reason": reason}, *_]}:
            return {"finish_reason": getattr(reason, "name", reason)}
    return {}


def _is_cut_off(output: ModelOutput, choice: Json, spent: Spent, limit: int | None) -> bool:
    # Inspect's local providers give no reason for stopping, and vLLM may say tool_calls.
    is_at_limit = output.stop_reason != "stop" and spent.output_tokens == limit
    reasons = output.stop_reason, str(choice.get("finish_reason")).lower()
    return is_at_limit or not {"max_tokens", "length"}.isdisjoint(reasons)


def _failure(
    output: ModelOutput | None, error: Exception | None, choice: Json, gives_reasons: bool
) -> str | None:
    reason = str(choice.get("finish_reason"))
    is_known = bool(output and not output.empty and output.stop_reason != "unknown")
    is_odd = not _ENDED.fullmatch(reason) or (gives_reasons and reason == "None" and not error)
    if choice.get("error") or (is_odd and not is_known):
        named = "an unknown reason" if reason == "None" else reason
        return f"It stopped with {named}: {choice.get('error') or 'no cause was given'}"
    if error:
        # Inspect raises on some arguments, such as 2024-13-01, which are the model's mistake.
        has_calls = isinstance(message := choice.get("message"), dict) and message.get("tool_calls")
        return None if has_calls and isinstance(error, ValueError) else _explain(error)
    assert output
    if output.error or output.empty:
        return output.error or "The answer held no message"
    if output.stop_reason in ("model_length", "content_filter"):
        return f"It stopped with {output.stop_reason}: {output.completion}"
    if not (_all_of(output) or (output.usage and output.usage.output_tokens)):
        return "The answer was empty, and no token was made"
    return None


def _tokens(output: ModelOutput | None, bodies: list[Json]) -> Spent | None:
    """As the provider billed them, for answers that were thrown away too."""
    usages = list(map(_usage_of, bodies))
    own = usages[-1] if usages else None
    if output and output.usage and not (own and own.input_tokens_cache_read):
        usages[-1:] = [output.usage]  # the last body, as Inspect read it
    spent = Spent()
    for usage in filter(None, usages):
        cached = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
        sent = usage.input_tokens + sum(cached)
        # Some providers leave reasoning out of the output, but not out of the total.
        received = max(usage.output_tokens, usage.total_tokens - sent)
        spent = spent.plus(Spent(0, 0, sent, received, *cached))
    return spent if spent.tokens else None


def _usage_of(body: Json) -> ModelUsage | None:
    match body.get("usage"):
        case {"prompt_tokens": int(sent), "completion_tokens": int(received)}:
            others = body["usage"]
            counts = others | (others.get("prompt_tokens_details") or {})
            cached = counts.get("cached_tokens") or counts.get("prompt_cache_hit_tokens") or 0
            written = counts.get("cache_write_tokens") or 0
            return ModelUsage(
                input_tokens=sent - cached - written,
                input_tokens_cache_read=cached,
                input_tokens_cache_write=written,
                output_tokens=received,
                total_tokens=others.get("total_tokens") or 0,
            )
    return None


def _estimate(messages: list[ChatMessage], output: ModelOutput | None) -> Spent:
    """For a provider that does not say, so that the limits still hold."""
    sent, received = sum(len(each.text) for each in messages), _all_of(output) if output else ""
    return Spent(0, 0, sent // _CHARACTERS_PER_TOKEN, len(received) // _CHARACTERS_PER_TOKEN)


def _all_of(output: ModelOutput) -> str:
    """Its reasoning, text and calls."""
    message = output.message
    thoughts = (part.reasoning for part in message.content if isinstance(part, ContentReasoning))
    calls = (f"{call.function}{call.arguments}" for call in message.tool_calls or [])
    return "".join([*thoughts, message.text, *calls])


def _is_no_connection(error: BaseException | None) -> bool:
    return any(type(each).__name__.startswith(_NO_CONNECTION) for each in _causes(error))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
