"""One request to a model through Inspect AI: what came back, what it cost, and whose fault."""

import re
from collections.abc import Awaitable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelOutput, ModelUsage
from inspect_ai.tool import ToolInfo
from inspect_ai.util import LimitExceededError

from fogtable.core.game import Json
from fogtable.evals.agents.base import AgentFailed
from fogtable.evals.agents.secrets import Secrets
from fogtable.evals.results import Spent

FEWEST_CUT_OFF = 16
"""So many replies are seen before the run is stopped for having nine in ten cut off."""
RAISE_THE_LIMIT = "Raise the limit, as with -G max_tokens=32000, and give --out a new folder."

_CHARACTERS_PER_TOKEN = 3
_NO_CONNECTION = ("ConnectError", "ConnectTimeout", "ClientConnector")
"""How the names of these errors begin, in the HTTP libraries that providers use."""
_FAILED = re.compile(r"(.*_)?error|insufficient_.*|abort(ed)?|cancell?ed|timeout|sensitive")
"""Finish reasons that Inspect calls "unknown", as it does a missing one."""
_bodies: ContextVar[list[Json]] = ContextVar("bodies")


class Response(NamedTuple):
    output: ModelOutput | None
    """None if Inspect could not read the answer."""
    choice: Json
    """As an OpenAI-compatible provider sent it. From any other, it is empty."""
    failure: str | None
    """Set if the provider is at fault, and not the model."""
    spent: Spent


class Provider:
    """A model, and how it has fared since the run began or resumed."""

    def __init__(self, model: Model) -> None:
        self.model, self.spent, self.replies = model, Spent(), 0
        self.failure: str | None = None
        """Why the latest request failed, if it did."""
        self.secrets = Secrets(
            model.model_args, model.config.model_dump(), {"api_key": model.api.api_key}
        )
        self._is_reached, self._reply_limit = False, model.config.max_tokens
        _overhear(model)

    async def ask(
        self, messages: list[ChatMessage], tools: Sequence[ToolInfo], batch: bool
    ) -> Response:
        config = GenerateConfig(
            parallel_tool_calls=batch if tools else None,
            # A wrong address should be told at once, not after minutes of waiting it out.
            max_retries=None if self._is_reached else 0,
        )
        output, error, bodies, events = await _observe(
            self.model.generate(messages, tools, config=config)
        )
        self._is_reached |= not _is_no_connection(error)
        if events:  # Inspect has a default for some providers.
            self._reply_limit = events[-1].config.max_tokens
        choice = _first_choice(bodies[-1]) if bodies else {}
        failure = _failure(output, error, choice)
        tokens = _tokens(output, bodies) or ((0, 0) if failure else _estimate(messages, output))
        calls = sum(1 + (event.retries or 0) for event in events) or 1
        is_cut = bool(output and not failure and self._is_cut_off(output, tokens[1]))
        spent = Spent(calls, int(is_cut), *tokens)
        self.spent, self.replies = self.spent.plus(spent), self.replies + (not failure)
        self.failure = failure and self.secrets.hide_in_error(failure)
        return Response(output, choice, self.failure, spent)

    def check_replies(self) -> None:
        if self.replies >= FEWEST_CUT_OFF and self.spent.cut_off >= 0.9 * self.replies:
            limit = f"of {self._reply_limit:,} tokens" if self._reply_limit else "on their length"
            raise AgentFailed(
                f"{self.spent.cut_off} of {self.replies} replies were cut off at the limit "
                f"{limit}, so a score would say nothing about the model",
                remedy=RAISE_THE_LIMIT,
            )

    def failed(self, failure: str) -> AgentFailed:
        if self._is_reached:
            return AgentFailed(f"The provider of {self.model} failed: {failure}")
        address = self.secrets.hide(self.model.api.base_url or "its provider").partition("?")[0]
        return AgentFailed(
            f"Cannot reach {self.model} at {address}: {failure}",
            remedy="Check the address and that the server is up, then run the command again.",
        )

    def _is_cut_off(self, output: ModelOutput, output_tokens: int) -> bool:
        # Inspect's local providers give no reason for stopping.
        is_at_limit = output.stop_reason == "unknown" and output_tokens == self._reply_limit
        return output.stop_reason == "max_tokens" or is_at_limit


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
    return {}


def _failure(output: ModelOutput | None, error: Exception | None, choice: Json) -> str | None:
    reason = str(choice.get("finish_reason"))
    if _FAILED.fullmatch(reason) or choice.get("error"):
        return f"It stopped with {reason}: {choice.get('error') or 'no cause was given'}"
    if error:
        # Inspect raises on some arguments, such as 2024-13-01, which are the model's mistake.
        has_calls = isinstance(message := choice.get("message"), dict) and message.get("tool_calls")
        return None if has_calls and isinstance(error, ValueError) else _explain(error)
    assert output
    if output.error or output.empty:
        return output.error or "The answer held no message"
    if output.stop_reason in ("model_length", "content_filter"):
        return f"It stopped with {output.stop_reason}: {output.completion}"
    return None


def _tokens(output: ModelOutput | None, bodies: list[Json]) -> tuple[int, int] | None:
    """In and out, as the provider billed them, for answers that were thrown away too."""
    usages = list(map(_usage_of, bodies))
    if output and output.usage:
        usages[-1:] = [output.usage]  # the last body, as Inspect read it
    sent = received = 0
    for usage in filter(None, usages):
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        sent += usage.input_tokens + cached
        # Some providers leave reasoning out of the output, but not out of the total.
        received += max(usage.output_tokens, usage.total_tokens - usage.input_tokens - cached)
    return (sent, received) if sent + received else None


def _usage_of(body: Json) -> ModelUsage | None:
    match body.get("usage"):
        case {"prompt_tokens": int(sent), "completion_tokens": int(received)}:
            total = body["usage"].get("total_tokens") or 0
            return ModelUsage(input_tokens=sent, output_tokens=received, total_tokens=total)
    return None


def _estimate(messages: list[ChatMessage], output: ModelOutput | None) -> tuple[int, int]:
    """For a provider that does not say, so that the cap still holds."""
    sent, received = sum(len(each.text) for each in messages), output.completion if output else ""
    return sent // _CHARACTERS_PER_TOKEN, len(received) // _CHARACTERS_PER_TOKEN


def _is_no_connection(error: BaseException | None) -> bool:
    return any(type(each).__name__.startswith(_NO_CONNECTION) for each in _causes(error))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
