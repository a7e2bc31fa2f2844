"""What the server does by itself: it enforces deadlines and moves for the bots.

What is due is stored with each game, so any node may do it, after a restart too. The version
check in the commit lets only one succeed.
"""

import asyncio
import logging
import sys
from contextlib import suppress
from functools import partial

from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected
from fogtable.runtime.tasks import Tasks
from fogtable.runtime.workers import Workers
from fogtable.service.tables import lifecycle
from fogtable.service.tables.heartbeat import Heartbeat
from fogtable.service.tables.moves import Change
from fogtable.service.tables.sealing import SealedMoves
from fogtable.service.tables.snapshot import Snapshot, known_rules
from fogtable.service.tables.writer import Write, Writer
from fogtable.store import Store
from fogtable.store.database import SECOND, now

log = logging.getLogger(__name__)

_SOON = SECOND
_PER_SWEEP = 200


class _BotFailed(Exception):
    """Only a bot's own fault costs it the game. A player could bring about the server's."""


class House:
    def __init__(
        self, store: Store, writer: Writer, sealed: SealedMoves, workers: Workers, tasks: Tasks
    ) -> None:
        self._store = store
        self._writer = writer
        self._sealed = sealed
        self._workers = workers
        self._tasks = tasks
        self._heartbeat = Heartbeat(store)

    def notice(self, snapshot: Snapshot) -> None:
        """Attends to a game that this node has just changed, without waiting for a sweep."""
        table = snapshot.table
        if table.due_at and table.due_at < table.updated_at + _SOON:
            self._start(table.public_id, table.due_at)

    async def sweep(self) -> None:
        # Games that are already attended to are still due, and must not hide those behind them.
        limit = len(self._tasks) + _PER_SWEEP
        for match_id in await self._store.matches.due(known_rules(), limit, by=now()):
            self._start(match_id, 0)
        for match_id in await self._store.seals.older_than(now() - _SOON, known_rules()):
            self._tasks.start(f"settle {match_id}", partial(self._sealed.settle, match_id))

    async def beat(self) -> None:
        if await self._heartbeat.beat():
            self._tasks.start("extend", self._extend_all)

    async def _extend_all(self) -> None:
        """Shows every new deadline at once. One that this misses is extended when it comes up."""

        async def decide(snapshot: Snapshot) -> Change:
            return Change(snapshot, [lifecycle.extend(snapshot, self._heartbeat.outages(), now())])

        for match_id in await self._store.matches.due(known_rules(), sys.maxsize, by=sys.maxsize):
            with suppress(Rejected):
                await self._writer.change(match_id, Write(decide))

    def _start(self, match_id: str, due_at: int) -> None:
        self._tasks.start(f"attend {match_id}", partial(self._attend, match_id, due_at))

    async def _attend(self, match_id: str, due_at: int | None) -> None:
        while due_at is not None and due_at < now() + _SOON:
            await asyncio.sleep(max(due_at - now(), 0) / SECOND)
            try:
                change = await self._writer.change(match_id, Write(self._decide))
                assert isinstance(change, Change)
                snapshot = change.after
                due_at = snapshot.table.due_at
                if snapshot.entry is None:  # it was not due after all
                    await self._store.write(self._store.matches.reschedule(snapshot.table))
            except Rejected as error:
                if error.code != "rate_limited":
                    raise
                due_at = now() + _SOON // 2  # the host's other tables fill the queue

    async def _decide(self, snapshot: Snapshot) -> Change:
        return Change(snapshot, [await self._step(snapshot)])

    async def _step(self, snapshot: Snapshot) -> Snapshot | None:
        table = snapshot.table
        if table.due_at is None or now() < table.due_at:
            return None
        if not table.bot_to_move and (
            extended := lifecycle.extend(snapshot, self._heartbeat.outages(), now())
        ):
            return extended
        if ended := lifecycle.enforce_limits(snapshot, now()):
            return ended
        try:
            # One queue for each host's bots, so that a host with many tables slows only their own.
            return await self._workers.run(f"bots of {table.host}", _bot_move, snapshot)
        except _BotFailed:
            log.exception("The bot %s failed in %s", table.bot_to_move, table.public_id)
            return lifecycle.forfeit(snapshot, "failed", now())


def _bot_move(snapshot: Snapshot) -> Snapshot:
    """A fresh bot is given its seat's view and nothing else."""
    game, _, seed, state, count, _ = snapshot.position
    seat = snapshot.table.to_move
    chance = Chance(Chance(seed, f"bot/{count}").seed())  # so the bot does not hold the seed
    try:
        bot = game.bots[str(snapshot.table.bot_to_move)](chance)
        after = lifecycle.play(snapshot, bot(game.view(state, seat)), seat, now())
    except MemoryError:
        raise
    except Exception as error:
        raise _BotFailed from error
    if after is None:
        raise _BotFailed("the bot chose a move that does nothing")
    return after
