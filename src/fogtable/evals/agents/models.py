"""A model as an agent."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import Context
from hashlib import sha256
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

from dotenv import find_dotenv, load_dotenv
from genai_prices import Usage, calc_price
from inspect_ai.model import GenerateConfig, get_model
from pydantic import TypeAdapter

from fogtable.core.english import count
from fogtable.core.errors import malformed, misconfigured
from fogtable.core.game import Json
from fogtable.core.validation import quote, read
from fogtable.evals.agents.base import Account, Agent, Answer, one_line
from fogtable.evals.agents.model_player import ModelPlayer
from fogtable.evals.agents.provider import Provider
from fogtable.evals.agents.secrets import Secrets
from fogtable.evals.referee.trial import Trial
from fogtable.evals.runs.run import GameFiles
from fogtable.evals.settings import Price
from fogtable.runtime.text import decode

DEFAULT_CONCURRENCY = 8
DEFAULT_TIMEOUT = 600
"""Seconds for one request."""

_CONNECTION = re.compile(r"api_key|base_url|extra_headers|max_retries|max_connections|.*timeout")
"""Options that change how the model is reached, and so may change when a run resumes."""
_PRICED_AS = {"azureai": "azure", "bedrock": "aws", "grok": "x-ai", "vertex": "google"}
"""Inspect's names for providers, where the table of prices has others."""


class ModelAgent(Agent):
    patience = 3
    _provider: Provider | None = None

    def __init__(self, name: str, concurrency: int | None, arguments: Json, generate: Json) -> None:
        self.lanes = concurrency or DEFAULT_CONCURRENCY
        self._name, self._arguments = name.partition(":")[2], arguments
        if "/" not in self._name:
            raise malformed(f"A model is named model:PROVIDER/NAME, not {quote(name)}.")
        if unknown := generate.keys() - GenerateConfig.model_fields.keys():
            raise malformed(f"-G {min(unknown)} is not an option of Inspect's GenerateConfig.")
        options = {**_limits(generate), "max_connections": self.lanes, **generate}
        self._config = read(TypeAdapter(GenerateConfig), options, "-G")
        sampling, private = _of_play(generate), _of_play(arguments)
        private["extra_body"] = sampling.pop("extra_body", None)
        digest = sha256(json.dumps(private, sort_keys=True, default=repr).encode()).hexdigest()
        self.identity = {"agent": name, "fingerprint": digest, "generate": sampling}
        tier = (arguments | (self._config.extra_body or {})).get("service_tier")
        if not (generate.get("batch") or tier):  # These have other prices.
            self.known_price = _known_price(self._name)

    @property
    def status(self) -> str:
        if not (provider := self._provider):
            return ""
        spent = f"{count(provider.spent.calls, 'call')}, {count(provider.spent.tokens, 'token')}"
        return (
            f"{spent}; the last failed: {one_line(provider.failure)}" if provider.failure else spent
        )

    async def start(self, account: Account) -> None:
        _load_dotenv()
        try:
            model = get_model(self._name, config=self._config, memoize=False, **self._arguments)
        except Exception as error:
            said = Secrets(self._arguments, self._config.model_dump()).hide_in_error(str(error))
            message = re.sub(r"\[/?(bold|blue)[a-z ]*\]|ERROR:", "", said)
            if not find_spec("pip"):  # as in a checkout's .venv
                message = message.replace("pip install", "uv pip install")
            raise misconfigured(f"Cannot use {self._name}: {one_line(message)}.") from None
        self._provider = Provider(model, account)

    @asynccontextmanager
    async def player(self, trial: Trial, seat: int, files: GameFiles) -> AsyncIterator[Answer]:
        assert self._provider
        player = ModelPlayer(self._provider, trial, seat, files)
        # Inspect keeps every call for as long as its context lives, so each turn has a new one.
        yield lambda turn: asyncio.create_task(player(turn), context=Context())

    async def stop(self) -> None:
        if self._provider:
            await self._provider.model.api.aclose()


def _known_price(name: str) -> Price | None:
    """From the table that comes with genai-prices, at the rate for prompts of ordinary length."""
    provider, _, model = name.removeprefix("openai-api/").partition("/")
    if (host := model.partition("/")[0]) in ("azure", "bedrock", "vertex"):
        provider, model = host, model.partition("/")[2]
    provider = _PRICED_AS.get(provider, provider)
    try:
        found = calc_price(Usage(), model, provider_id=provider)
    except LookupError:
        return None
    rates = (getattr(found.model_price, f"{part}_mtok", None) for part in Price._fields)
    sent, received, *cached = (r if r is None else float(getattr(r, "base", r)) for r in rates)
    # The table also takes a provider whose name only holds another's, and lists some with no price.
    if found.provider.id != provider or sent is None or received is None:
        return None
    return Price(sent, received, *cached)


def _limits(generate: Json) -> Json:
    """Left to itself, Inspect waits and retries for ever. Its `timeout` only ends the retrying."""
    usual = None if generate.get("batch") else DEFAULT_TIMEOUT  # A batch API may take a day.
    seconds = generate.get("attempt_timeout") or generate.get("timeout") or usual
    patience = {} if "max_retries" in generate else {"max_retries": 3, "timeout": seconds}
    return {"attempt_timeout": seconds, **patience}


def _of_play(options: Json) -> Json:
    return {key: value for key, value in options.items() if not _CONNECTION.fullmatch(key)}


def _load_dotenv() -> None:
    """The nearest .env, as `inspect eval` finds it. What the environment has already, it keeps."""
    if path := find_dotenv(usecwd=True):
        try:
            load_dotenv(stream=StringIO(decode(Path(path).read_bytes())))
        except (OSError, UnicodeDecodeError):
            raise misconfigured(f"Cannot read {path} as text. Save it as UTF-8.") from None
