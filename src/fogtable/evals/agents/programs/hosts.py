"""`host:NAME[/MODEL]`: Claude Code, Codex or Gemini CLI, headless and with no tools but ours.

All that differs from the user's settings is given by argument, or in the game's own folder.
"""

import asyncio
import json
import os
import re
import shutil
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from fogtable.core.english import listed
from fogtable.core.errors import malformed, misconfigured
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.agents.programs.base import Program, Report, inherited
from fogtable.evals.agents.programs.process import Launch, Process, running
from fogtable.evals.results import Spent
from fogtable.evals.settings import HOST_PREFIX

_SECONDS_TO_CHECK = 60


class Host(Program):
    is_host = True
    seconds_to_leave = 120  # Its model has a last word, and only then does it report its tokens.
    program: ClassVar[str]
    package: ClassVar[str]
    login: ClassVar[str]
    """How to log in."""
    environment: ClassVar[Mapping[str, str]] = {}

    def __init__(self, model: str) -> None:
        self.name, self._model = f"{HOST_PREFIX}{self.program}/{model}".removesuffix("/"), model
        if not (found := shutil.which(self.program)):
            raise misconfigured(
                f"{self.name} needs {self.program} on the PATH: npm install -g {self.package}"
            )
        self._path = os.path.abspath(found)  # noqa: PTH100

    async def check(self) -> str:
        told = await self._run("--version")
        if told.code or not (version := re.search(r"\d+\.\d+[\w.+-]{0,40}", told.output)):
            raise misconfigured(f"{self.program} --version failed. Install {self.package} again.")
        if not await self._is_logged_in():
            raise misconfigured(f"{self.program} is not logged in. {self.login}")
        self.version = f"{self.program} {version[0]}"
        return self.version

    @abstractmethod
    async def _is_logged_in(self) -> bool: ...

    def _launch(self, words: Sequence[str], files: Mapping[str, str] | None = None) -> Launch:
        model = ["--model", self._model] if self._model else []
        return Launch([self._path, *words, *model], self.environment, files or {})

    async def _run(self, *words: str) -> Process:
        async with running(Launch([self._path, *words], {**inherited(), **self.environment})) as it:
            if not (await asyncio.wait([it.ended], timeout=_SECONDS_TO_CHECK))[0]:
                raise misconfigured(f"{' '.join([self.program, *words])} does not answer.")
        return it


class Claude(Host):
    program, package = "claude", "@anthropic-ai/claude-code"
    login = "Run claude auth login, or set ANTHROPIC_API_KEY."
    environment: ClassVar = {"DISABLE_AUTOUPDATER": "1"}
    reports_cost = True

    async def _is_logged_in(self) -> bool:
        return (await self._run("auth", "status")).code == 0

    def launch(self, url: str) -> Launch:
        headers = {"Authorization": "Bearer ${FOGTABLE_TOKEN}"}
        servers = {"mcpServers": {"fogtable": {"type": "http", "url": url, "headers": headers}}}
        return self._launch(
            [
                *("--print", "--output-format", "stream-json", "--verbose"),
                *("--restricted", "--tools", "", "--disable-slash-commands"),
                *("--strict-mcp-config", "--mcp-config", json.dumps(servers)),
                *("--allowedTools", "mcp__fogtable", "--permission-mode", "dontAsk"),
                "--no-session-persistence",
            ]
        )

    def report(self, process: Process, meta: Mapping[str, Any]) -> Report:
        said, models, spent, failure = list[str](), list[str](), Spent(), None
        for event in _events(process):
            match event:
                case {"type": "system", "subtype": "init", "model": str(model)}:
                    models.append(model)
                case {"type": "assistant", "message": {"content": [*blocks]}}:
                    said += filter(None, map(_text_of, blocks))
                case {"type": "result", "modelUsage": dict(used)}:
                    spent = Spent(reported_cost=_amount(event, "total_cost_usd"))
                    for each in used.values():
                        read = int(_amount(each, "cacheReadInputTokens"))
                        written = int(_amount(each, "cacheCreationInputTokens"))
                        sent = _amount(each, "inputTokens") + read + written
                        part = _tokens(sent, _amount(each, "outputTokens"), read, written)
                        spent = spent.plus(part)
                    models = list(used) or models
                    if event.get("is_error"):
                        failure = str(event.get("result") or event.get("subtype"))
        return Report("\n\n".join(said), spent, models, failure)


class Codex(Host):
    program, package = "codex", "@openai/codex"
    login = "Run codex login, or set CODEX_API_KEY."
    # With code_mode_host it could run JavaScript, even if code_mode were off.
    _OFF = (
        *("shell_tool", "code_mode_host", "view_image", "image_generation"),
        *("apps", "plugins", "goals", "sleep_tool"),
    )

    async def _is_logged_in(self) -> bool:
        # Only codex exec knows of that variable.
        return bool(os.getenv("CODEX_API_KEY")) or (await self._run("login", "status")).code == 0

    def launch(self, url: str) -> Launch:
        server = (
            f'url="{url}",bearer_token_env_var="FOGTABLE_TOKEN",required=true,'
            'default_tools_approval_mode="approve",omit_tools_from=["deferred","code_mode"]'
        )
        return self._launch(
            [
                *("exec", "--json", "--ephemeral", "--skip-git-repo-check"),
                *("--ignore-user-config", "--sandbox", "read-only"),
                *("-c", f"mcp_servers.fogtable={{{server}}}", "-c", 'web_search="disabled"'),
                *("-c", "agents.enabled=false", "-c", "skills.include_instructions=false"),
                *(f"--disable={feature}" for feature in self._OFF),
            ]
        )

    def report(self, process: Process, meta: Mapping[str, Any]) -> Report:
        said, models, spent, failure = list[str](), [self._model], Spent(), None
        match meta:  # Its output does not name the model.
            case {"x-codex-turn-metadata": {"model": str(model)}}:
                models = [model]
        for event in _events(process):
            match event:
                case {"type": "item.completed", "item": {"text": str(text)}}:
                    said.append(text)
                case {"type": "turn.completed", "usage": used}:
                    names = ("input", "output", "cached_input", "cache_write_input")
                    spent = spent.plus(_tokens(*(_amount(used, f"{n}_tokens") for n in names)))
                case {"type": "turn.failed", "error": {"message": message}}:
                    failure = str(message)
        return Report("\n\n".join(said), spent, models, failure)


class Gemini(Host):
    program, package = "gemini", "@google/gemini-cli"
    login = "Run gemini and sign in, or set GEMINI_API_KEY."
    environment: ClassVar = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
    _NOT_LOGGED_IN = 41

    async def _is_logged_in(self) -> bool:
        """It has no command for this, but checks its login before it finds it has no prompt."""
        words = "--extensions", "none", "--allowed-mcp-server-names", "fogtable"
        return (await self._run(*words)).code != self._NOT_LOGGED_IN

    def launch(self, url: str) -> Launch:
        headers = {"Authorization": "Bearer $FOGTABLE_TOKEN"}
        settings = {
            "mcpServers": {"fogtable": {"httpUrl": url, "headers": headers, "trust": True}},
            "tools": {"core": ["mcp_fogtable_*"]},
            "context": {"fileName": "NONE.md"},
            "model": {"disableLoopDetection": True},  # Waiting for a turn looks like a loop.
            "skills": {"enabled": False},
            "hooksConfig": {"enabled": False},
        }
        words = "--extensions", "none", "--allowed-mcp-server-names", "fogtable"
        files = {".gemini/settings.json": json.dumps(settings)}
        return self._launch([*words, "--output-format", "stream-json"], files)

    def report(self, process: Process, meta: Mapping[str, Any]) -> Report:
        said, models, spent, failure = "", [self._model], Spent(), None
        for event in _events(process):
            match event:
                case {"type": "message", "role": "assistant", "content": str(text)}:
                    said += text
                case {"type": "tool_use"} if said:
                    said = f"{said.rstrip()}\n\n"
                case {"type": "result", "stats": {"models": dict(used)} as stats}:
                    sent = _amount(stats, "input_tokens")
                    received = _amount(stats, "total_tokens") - sent  # with its thoughts
                    spent = _tokens(sent, max(received, 0), _amount(stats, "cached"), 0)
                    models = list(used) or models
            match event:
                case {"type": "result", "error": {"message": message}}:
                    failure = str(message)
                case {"type": "error", "severity": "error", "message": message}:
                    failure = str(message)  # such as an empty or a blocked reply
        return Report(said, spent, models, failure)


_HOSTS: dict[str, type[Claude | Codex | Gemini]] = {
    each.program: each for each in (Claude, Codex, Gemini)
}


def find_host(name: str) -> Host:
    program, slash, model = name.partition("/")
    if program not in _HOSTS or (slash and not re.fullmatch(r"\w\S*", model)):
        known = listed((f"{HOST_PREFIX}{each}" for each in _HOSTS), "or")
        raise malformed(
            f"A host is {known}, with /MODEL after it if you wish, not {quote(HOST_PREFIX + name)}."
        )
    return _HOSTS[program](model)


def _events(process: Process) -> Iterator[Json]:
    """Warnings stand among its lines of JSON, and the last may be cut short."""
    for line in process.output.split("\n"):
        with suppress(ValueError, RecursionError):
            if isinstance(event := json.loads(line), dict):
                yield event


def _amount(part: Any, name: str) -> float:
    found = part.get(name) if isinstance(part, dict) else None
    return found if isinstance(found, int | float) and 0 < found < 10**12 else 0


def _tokens(*counts: float) -> Spent:
    """In, out, read from the cache, and written to it."""
    sent, received, read, written = map(int, counts)
    return Spent(0, 0, sent, received, read, written)


def _text_of(block: Any) -> str | None:
    match block:
        case {"text": str(text)} | {"thinking": str(text)}:
            return text
    return None
