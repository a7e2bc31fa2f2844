"""One turn of a model, through Inspect AI. `fogtable eval` and the Inspect tasks share it."""

from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
)
from inspect_ai.tool import ToolInfo, ToolParams

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import AnyGame, Json
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.agents.prompts import action_schemas, marked_action, system_prompt, turn_prompt
from fogtable.evals.play.trial import Reply, Trial, excerpt

_CHARACTERS_PER_TOKEN = 3


def conversation(trial: Trial) -> list[ChatMessage]:
    return [
        ChatMessageSystem(content=system_prompt(trial.match.game, trial.settings.tools)),
        ChatMessageUser(content=turn_prompt(trial)),
    ]


async def ask(model: Model, trial: Trial) -> tuple[Reply, ModelOutput]:
    """The model's reply to the position. If the provider gives none, this raises."""
    game, messages = trial.match.game, conversation(trial)
    if trial.settings.tools:
        config = GenerateConfig(parallel_tool_calls=False)
        output = await model.generate(messages, _tools(game), config=config)
    else:
        output = await model.generate(messages)
    if output.error or output.empty:
        raise AgentFailed(output.error or "The answer held no message")
    if output.stop_reason in ("model_length", "content_filter"):
        raise AgentFailed(f"The provider stopped with {output.stop_reason}: {output.completion}")
    spent = _tokens(messages, output)
    try:
        return Reply(_action(game, output), "", excerpt(output.completion), *spent), output
    except Rejected as error:
        cut = " It was cut off at the length limit." if output.stop_reason == "max_tokens" else ""
        return Reply(None, excerpt(error.message + cut), excerpt(output.completion), *spent), output


def _tools(game: AnyGame) -> list[ToolInfo]:
    return [
        ToolInfo(
            name=name,
            description=f"Make the move {name}, as the rules describe it.",
            parameters=ToolParams(properties=fields, required=list(fields)),
        )
        for name, fields in action_schemas(game).items()
    ]


def _action(game: AnyGame, output: ModelOutput) -> Json:
    if not output.message.tool_calls:
        return marked_action(game, output.completion)
    # Any further calls were chosen without seeing what the first one does.
    call = output.message.tool_calls[0]
    if call.parse_error:
        raise malformed("The arguments of the tool call are not a JSON object.")
    return {**call.arguments, game.action_key: call.function}


def _tokens(messages: list[ChatMessage], output: ModelOutput) -> tuple[int, int]:
    """Tokens in and out. They are estimated if the provider does not say, so the cap holds."""
    usage = output.usage
    if usage is None or not usage.input_tokens + usage.output_tokens:
        sent = sum(len(message.text) for message in messages)
        return sent // _CHARACTERS_PER_TOKEN, len(output.completion) // _CHARACTERS_PER_TOKEN
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    sent = usage.input_tokens + cached
    # Some providers leave reasoning out of the output, but not out of the total.
    return sent, max(usage.output_tokens, usage.total_tokens - sent)
