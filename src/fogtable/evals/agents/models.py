"""A model as an agent. Each reply is stored as it comes, so that none is paid for twice."""

import asyncio
import json
import re
from hashlib import sha256
from zlib import crc32

from inspect_ai.model import GenerateConfig, Model, get_model
from pydantic import TypeAdapter

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote, read
from fogtable.evals.agents.failure import AgentFailed, one_line
from fogtable.evals.agents.model_turn import ask
from fogtable.evals.play.trial import Reply, Trial
from fogtable.evals.runs.jsonl import appending, read_lines, write
from fogtable.evals.runs.result import Finished, finish
from fogtable.evals.runs.run import Run

DEFAULT_CONCURRENCY = 8
ATTEMPTS = 3
"""For one reply. Within each, Inspect waits out rate limits and server errors."""
MAX_ACTION_BYTES = 10_000

_DEFAULTS = {"max_retries": 3}  # Inspect's own default is to retry for ever
_CONNECTION = re.compile(r"api_key|base_url|extra_headers|max_retries|max_connections|.*timeout")
"""Options that change how the model is reached, and so may change when a run resumes."""
_STORED_REPLY = TypeAdapter(tuple[str, Reply])


class ModelAgent:
    patience = 3

    def __init__(self, name: str, concurrency: int | None, arguments: Json, generate: Json) -> None:
        self.lanes = concurrency or DEFAULT_CONCURRENCY
        self._name, self._arguments = name.partition(":")[2], arguments
        if "/" not in self._name:
            raise malformed(f"A model is named model:PROVIDER/NAME, not {quote(name)}.")
        if unknown := generate.keys() - GenerateConfig.model_fields.keys():
            raise malformed(f"-G {min(unknown)} is not an option of Inspect's GenerateConfig.")
        options = {**_DEFAULTS, "max_connections": self.lanes, **generate}
        self._config = read(TypeAdapter(GenerateConfig), options, "-G")
        sampling, private = _of_play(generate), _of_play(arguments)
        private["extra_body"] = sampling.pop("extra_body", None)
        digest = sha256(json.dumps(private, sort_keys=True).encode()).hexdigest()
        self.identity: Json = {"agent": name, "fingerprint": digest, "generate": sampling}
        self._model: Model | None = None

    async def start(self) -> None:
        try:
            self._model = get_model(
                self._name, config=self._config, memoize=False, **self._arguments
            )
        except Exception as error:
            message = re.sub(r"\[/?(bold|blue)[a-z ]*\]|ERROR:", "", self._explain(error))
            raise malformed(f"Cannot use {self._name}: {one_line(message)}.") from None

    async def play(self, run: Run, index: int) -> Finished:
        trial, path = Trial(run.settings, index), run.replies_path(index)
        stored = dict(entry for _, entry in read_lines(path, _STORED_REPLY))
        path.parent.mkdir(exist_ok=True)
        with appending(path) as file:
            while not trial.is_over:
                turn = _name_turn(trial)
                if (reply := stored.get(turn)) is None:
                    reply = _storable(await self._ask(trial))
                    write(file, json.dumps([turn, reply]).encode() + b"\n")
                trial.submit(reply)
        return await asyncio.to_thread(finish, trial)

    async def stop(self) -> None:
        if self._model:
            await self._model.api.aclose()

    async def _ask(self, trial: Trial) -> Reply:
        assert self._model
        for _attempt in range(ATTEMPTS):
            try:
                # Inspect keeps a transcript of every call for as long as the calling task lives.
                reply, _ = await asyncio.create_task(ask(self._model, trial))
                return reply
            except Exception as error:  # A provider's library may raise anything.
                kind = "" if isinstance(error, AgentFailed) else f"{type(error).__name__}: "
                failure = kind + self._explain(error)
        raise AgentFailed(f"The provider of {self._name} failed: {failure}")

    def _explain(self, error: BaseException) -> str:
        """The provider's own complaint, without any key that it echoed."""
        while error.__cause__ and type(error).__module__.startswith(("tenacity", "inspect_ai")):
            error = error.__cause__
        text = str(error) or type(error).__name__
        headers = (self._config.extra_headers or {}).values()
        keys = [self._arguments.get("api_key"), self._model and self._model.api.api_key, *headers]
        for key in filter(None, keys):
            text = re.sub(rf"(?<!\w){re.escape(str(key))}(?!\w)", "[hidden]", text)
        return re.sub(r"(?<=://)[^/@\s]+@", "[hidden]@", text)


def _of_play(options: Json) -> Json:
    return {key: value for key, value in options.items() if not _CONNECTION.fullmatch(key)}


def _name_turn(trial: Trial) -> str:
    """Names the position too, so that a reply is never replayed on a board it did not see."""
    view = json.dumps(trial.match.game.dump_view(trial.view()), sort_keys=True)
    return f"{trial.moves + trial.illegal_moves}/{crc32(view.encode()):08x}"


def _storable(reply: Reply) -> Reply:
    if len(json.dumps(reply.action)) > MAX_ACTION_BYTES:
        return reply._replace(action=None, problem=f"A move has at most {MAX_ACTION_BYTES} bytes.")
    return reply
