"""A program as an agent: when it is started, and what each way of ending means."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from secrets import token_hex

from fogtable.evals.agents.base import Account, Agent, AgentFailed, Answer, one_line
from fogtable.evals.agents.programs.base import Program, inherited
from fogtable.evals.agents.programs.endpoint import Endpoint
from fogtable.evals.agents.programs.process import MAX_OUTPUT, Process, running
from fogtable.evals.agents.programs.seat import Seat
from fogtable.evals.agents.secrets import Secrets
from fogtable.evals.referee.dialogue import Reply, Turn
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Spent
from fogtable.evals.runs.exchanges import StoredReply, read_replies, turn_name
from fogtable.evals.runs.jsonl import append
from fogtable.evals.runs.run import GameFiles

DEFAULT_CONCURRENCY = 2
"""A personal login has rate limits, and each process of a host takes much memory."""
_KEPT_OUTPUT = 100_000
"""Characters from the end of each stream."""
_EXIT = "exit"
"""Among the stored replies, a process that has ended. One that is not `failed` had quit."""


class ProgramAgent(Agent):
    patience = 3

    def __init__(self, program: Program, concurrency: int | None) -> None:
        self.identity, self.lanes = {"agent": program.name}, concurrency or DEFAULT_CONCURRENCY
        self.reports_cost = program.reports_cost
        self._program, self._endpoint = program, Endpoint()

    async def start(self, account: Account) -> None:
        self.identity["fingerprint"] = await self._program.check()
        self._account = account
        self._endpoint.open()

    @asynccontextmanager
    async def player(self, trial: Trial, seat: int, files: GameFiles) -> AsyncIterator[Answer]:
        player = _Player(self._program, self._endpoint.url, self._account, trial, seat, files)
        with self._endpoint.admitting(player.token, player.seat):
            try:
                try:
                    yield player
                except AgentFailed:  # If it was another seat's, this one's cost is still to learn.
                    await player.let_leave()
                    raise
                await player.let_leave()
            finally:
                await player.end()

    async def stop(self) -> None:
        await self._endpoint.close()


class _Player:
    """Its moves are stored as they come, so failing never earns it a second try at a position."""

    def __init__(
        self,
        program: Program,
        url: str,
        account: Account,
        trial: Trial,
        seat: int,
        files: GameFiles,
    ) -> None:
        self._program, self._url, self._account = program, url, account
        self._trial, self._number, self._files = trial, seat, files
        self.token = token_hex(16)
        self._secrets = Secrets(keys=[self.token, *program.keys])
        self.seat = Seat(trial, seat, files.transcript, self._secrets)
        self._process: Process | None = None
        self._stack = AsyncExitStack()
        self._quits = 0
        self._stored: dict[str, StoredReply] = {}
        for name, stored in read_replies(files.replies):
            if stored.seat == seat and name == _EXIT:
                self._count(stored)
            elif stored.seat == seat:
                self._stored[name] = stored

    async def __call__(self, turn: Turn) -> Reply:
        name = turn_name(self._trial.match.game, turn)
        if (stored := self._stored.pop(name, None)) and isinstance(stored.actions, list):
            return Reply(stored.actions, stored.problem, is_batch=True)
        try:
            reply = await self._next(self.seat.ask(turn))
        except AgentFailed as failure:
            await self.end(str(failure))
            raise
        if not reply.quits:
            stored = StoredReply([*reply.actions], reply.problem, "", 0, 0, seat=self._number)
            append(self._files.replies, [name, stored], sync=False)
        return reply

    async def let_leave(self) -> None:
        self.seat.close()
        if self._process:
            await asyncio.wait([self._process.ended], timeout=self._program.seconds_to_leave)

    async def end(self, failure: str | None = None) -> None:
        self.seat.close()
        await self._collect(failure)

    async def _next(self, reply: asyncio.Future[Reply]) -> Reply:
        settings = self._trial.settings
        while self._quits <= settings.retries:
            process = self._process or await self._start()
            awaited: list[asyncio.Future[Reply] | asyncio.Future[None]] = [reply, process.ended]
            await asyncio.wait(
                awaited, timeout=settings.move_timeout, return_when=asyncio.FIRST_COMPLETED
            )
            if not (reply.done() or process.ended.done()):
                raise AgentFailed(
                    f"{self._program.name} made no move in {settings.move_timeout:,g} seconds, "
                    "which is the --move-timeout"
                )
            # Its last move may arrive while its output is being collected.
            if not reply.done() and (failure := await self._collect(is_early=True)):
                raise failure
            if reply.done():
                return reply.result()
        self.seat.close()
        return Reply([], quits=True)

    async def _start(self) -> Process:
        self._account.check()
        self.seat.start_again()
        launch = self._program.launch(self._url)
        environment = {
            **inherited(self._files.record.parents[1]),
            **launch.environment,
            "FOGTABLE_MCP_URL": self._url,
            "FOGTABLE_TOKEN": self.token,
            "FOGTABLE_PROMPT": self.seat.task,
        }
        try:
            starting = running(launch._replace(environment=environment), self.seat.task)
            self._process = await self._stack.enter_async_context(starting)
        except (OSError, ValueError) as error:
            raise AgentFailed(
                f"{self._program.name} cannot be started: {error}",
                remedy="Mend its command line or its prompt, and run the command again.",
            ) from None
        return self._process

    async def _collect(
        self, cause: str | None = None, is_early: bool = False
    ) -> AgentFailed | None:
        """Ends the process, and keeps what it said and cost. Gives its failure if `is_early`."""
        if not (process := self._process):
            return None
        self._process = None
        await self._stack.aclose()
        program, hide = self._program, self._secrets.hide_in_error
        said, spent, models, failure = program.report(process, self.seat.meta)
        said, errors = (hide(text).strip()[-_KEPT_OUTPUT:] for text in (said, process.errors))
        if is_early:
            cause = self._fault(process, failure and hide(failure), errors or said)
        output = "\n\n".join(filter(None, [said, errors]))
        self.seat.note(spent, reply=output, failure=cause, stop_reason=f"exit code {process.code}")
        played_by = ", ".join(filter(None, [program.version, *sorted(models)]))
        stored = StoredReply(
            actions=[],
            problem="",
            text=one_line(hide(played_by)),
            failed=bool(cause) or not is_early,
            seat=self._number,
            **spent._asdict(),
        )
        append(self._files.replies, [_EXIT, stored], sync=spent != Spent())
        self._account.charge(spent)
        self._count(stored)
        return AgentFailed(cause, output) if cause else None

    def _fault(self, process: Process, reported: str | None, output: str) -> str | None:
        """Why a process ended in mid-game, unless that was of its own accord."""
        name = self._program.name
        if process.is_flooding:
            return f"{name} wrote more than {MAX_OUTPUT >> 20} MiB"
        if reported or process.code:
            last_words = reported or output.rpartition("\n")[2] or "it said nothing"
            return f"{name} failed with exit code {process.code}: {one_line(last_words)}"
        if self._program.is_host and not self.seat.is_reached:
            return f"{name} did not connect to the game, so its model had no tools"
        return None

    def _count(self, ended: StoredReply) -> None:
        conduct = self._trial.agents[self._number]
        conduct.spent = conduct.spent.plus(ended.spent)
        conduct.played_by = ended.text or conduct.played_by
        self._quits += not ended.failed
