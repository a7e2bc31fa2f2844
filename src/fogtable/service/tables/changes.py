"""What a user can do at a table: create it, join, play and end."""

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.runtime.locks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.live.history import History
from fogtable.service.tables import lifecycle
from fogtable.service.tables.budgets import Budgets
from fogtable.service.tables.idempotency import Retry
from fogtable.service.tables.moves import BatchRequest, Change, Moves, batch_of, play_with
from fogtable.service.tables.request import TableRequest, lay_table
from fogtable.service.tables.snapshot import Snapshot, known_rules
from fogtable.service.tables.writer import Write, Writer
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, now
from fogtable.store.matches import Receipt

MAX_RUNNING_GAMES = 100


class Tables:
    """Each write gives the snapshot that it made, whose `entry` is None if it changed nothing."""

    def __init__(
        self,
        store: Store,
        writer: Writer,
        history: History,
        workers: Workers,
        budgets: Budgets,
        *,
        limited: bool,
    ) -> None:
        self._store = store
        self._writer = writer
        self._history = history
        self._workers = workers
        self._budgets = budgets
        self._limited = limited
        self._user_locks = Locks()

    async def create(
        self,
        user: User,
        request: TableRequest,
        retry: Retry | None = None,
        demo_slot: int | None = None,
    ) -> Snapshot:
        """For a demo, this raises `Conflict` if the slot is taken."""
        snapshot = lay_table(user, request, now(), demo_slot)
        async with self._user_locks[user.slug]:
            if not (receipt := await self._writer.receipt(retry)):
                await self._check_room(user)
                if await self._writer.add(snapshot, user, retry):
                    return snapshot
        if receipt := receipt or await self._writer.receipt(retry):
            return await self._answer(receipt, user)
        raise Conflict

    async def join(self, match_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async def decide(snapshot: Snapshot) -> Change:
            if joined := lifecycle.join(snapshot, user, now()):
                await self._check_room(user)
            return Change(snapshot, [joined])

        async with self._user_locks[user.slug]:
            result = await self._writer.change(match_id, Write(decide, user, retry))
        return await self._answer(result, user)

    async def act(
        self,
        match_id: str,
        user: User,
        action: Json,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Snapshot:
        """`kind` is for a route or tool that serves only one kind of game."""
        result = await self._move(match_id, Moves(user, [action], kind), retry)
        return await self._answer(result, user)

    async def batch(
        self,
        match_id: str,
        user: User,
        request: BatchRequest,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Change:
        moves = batch_of(user, request, kind)
        result = await self._move(match_id, moves, retry)
        if isinstance(result, Change):
            return result
        # The rules are pure, so playing the batch again gives its first results.
        after = await self._at(match_id, result.version, user)
        before = await self._at(match_id, result.version - result.changes, user)
        return await play_with(self._workers, before, moves, after.table.updated_at)

    async def end(self, match_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async def decide(snapshot: Snapshot) -> Change:
            return Change(snapshot, [lifecycle.end(snapshot, user, now())])

        result = await self._writer.change(match_id, Write(decide, user, retry))
        return await self._answer(result, user)

    async def _move(self, match_id: str, moves: Moves, retry: Retry | None) -> Change | Receipt:
        async def decide(snapshot: Snapshot) -> Change:
            if not snapshot.table.leaderboard:
                await self._budgets.check(moves.user.slug)
            return await play_with(self._workers, snapshot, moves, now())

        return await self._writer.change(match_id, Write(decide, moves.user, retry, moves))

    async def _answer(self, result: Change | Receipt, user: User) -> Snapshot:
        if isinstance(result, Change):
            return result.after
        snapshot = await self._at(result.match_id, result.version, user)
        return snapshot if result.changes else snapshot._replace(entry=None)

    async def _at(self, match_id: str, version: int, user: User) -> Snapshot:
        return await self._history.at(await self._history.latest(match_id), version, user.slug)

    async def _check_room(self, user: User) -> None:
        if not self._limited or user.role == "bot":
            return
        await self._budgets.check(user.slug)
        if await self._store.matches.count_running(user.slug, known_rules()) >= MAX_RUNNING_GAMES:
            raise Rejected(
                "rate_limited",
                f"You have {MAX_RUNNING_GAMES} games running, which is the limit. End one first.",
                retry_after=60,
            )
