"""Every change to a hosted game: load, decide, commit, and only then tell anyone."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.position import Position
from fogtable.runtime.locks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.live.history import History
from fogtable.service.ratings.leaderboards import Ratings
from fogtable.service.tables import lifecycle
from fogtable.service.tables.idempotency import Retry
from fogtable.service.tables.request import TableRequest, lay_table
from fogtable.service.tables.snapshot import Snapshot
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement, now
from fogtable.store.matches import Receipt
from fogtable.store.table import Table

MAX_RUNNING_GAMES = 100
_ATTEMPTS = 20
_REMEMBERED_GAMES = 500

Decide = Callable[[Snapshot], Awaitable[Snapshot | None]]
"""Gives the next snapshot, or None if nothing is to change."""


class Tables:
    """Each write gives the snapshot that it made, whose `entry` is None if it changed nothing.

    Correctness rests on the version check in the commit. The locks only spare requests on one
    node from racing each other.
    """

    def __init__(
        self, store: Store, history: History, ratings: Ratings, workers: Workers, *, limited: bool
    ) -> None:
        self._store = store
        self._history = history
        self._ratings = ratings
        self._workers = workers
        self._limited = limited
        self._match_locks, self._user_locks = Locks(), Locks()
        self._last_written: OrderedDict[str, Snapshot] = OrderedDict()
        self.observers: list[Callable[[Snapshot], None]] = []
        """Called with each version once it is committed."""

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
            if not (receipt := await self._receipt(retry)):
                await self._check_room(user)
                if await self._commit(None, snapshot, retry):
                    return snapshot
        if receipt := receipt or await self._receipt(retry):
            return await self._first_answer(receipt, user.slug)
        raise Conflict

    async def join(self, match_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async def decide(snapshot: Snapshot) -> Snapshot | None:
            if joined := lifecycle.join(snapshot, user, now()):
                await self._check_room(user)
            return joined

        async with self._user_locks[user.slug]:
            return await self.change(match_id, decide, retry, user.slug)

    async def act(
        self,
        match_id: str,
        user: User,
        action: Json,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Snapshot:
        """`kind` is for a route or tool that serves only one kind of game."""

        async def decide(snapshot: Snapshot) -> Snapshot | None:
            game = snapshot.position.game
            if kind not in (None, game.kind):
                raise malformed(
                    f"This is a game of {game.title}. Send its moves to /actions, or with game_act."
                )
            try:
                # A stranger is refused here, or the game would wait behind their other jobs.
                if game.is_heavy(snapshot.position.state) and (
                    snapshot.table.seat_of(user.slug) or user.role == "admin"
                ):
                    arguments = (snapshot, user, action, now())
                    return await self._workers.run(user.slug, lifecycle.act, *arguments)
                return lifecycle.act(snapshot, user, action, now())
            except Rejected as error:
                if error.code == "stale_action":
                    error.details["game"] = snapshot.to_json(user.slug)
                raise

        return await self.change(match_id, decide, retry, user.slug)

    async def end(self, match_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async def decide(snapshot: Snapshot) -> Snapshot | None:
            return lifecycle.end(snapshot, user, now())

        return await self.change(match_id, decide, retry, user.slug)

    async def change(
        self, match_id: str, decide: Decide, retry: Retry | None = None, caller: str = "house"
    ) -> Snapshot:
        async with self._match_locks[match_id]:
            result = await self._change(match_id, decide, retry)
        # What follows may wait in the caller's own queue, so the game's lock is free by now.
        if isinstance(result, Receipt):
            return await self._first_answer(result, caller)
        if _finishes_rated_game(result):
            await self._ratings.grade(result.table)
        return result

    def forget(self, match_id: str) -> None:
        """Notes that another node has changed a game."""
        self._last_written.pop(match_id, None)

    async def _change(
        self, match_id: str, decide: Decide, retry: Retry | None
    ) -> Snapshot | Receipt:
        # The version that this node last wrote is usually still current, which saves a read.
        # Only a commit proves that it was, so any other result is worked out afresh.
        if before := self._last_written.pop(match_id, None):
            try:
                after = await decide(before)
            except Rejected:
                after = None
            if after and await self._commit(before, after, retry):
                return after
        for _ in range(_ATTEMPTS):
            before = await self._history.latest(match_id)
            # After the load, so that a twin request's move is never seen without its receipt.
            if retry and (receipt := await self._receipt(retry)):
                return receipt
            after = await decide(before) or before
            if await self._commit(before, after, retry):
                return after
        raise Rejected("unavailable", "This game is too busy. Try again.", retry_after=1)

    async def _commit(self, before: Snapshot | None, after: Snapshot, retry: Retry | None) -> bool:
        """Stores a version, and tells the observers. False if another writer came first."""
        matches, (table, position, entry) = self._store.matches, after
        statements: list[Statement] = []
        if entry:
            saved = after.saved()
            statements = (
                matches.update(before.table, saved, entry) if before else matches.add(saved, entry)
            )
        if position.outcome and _finishes_rated_game(after):
            statements += await self._ratings.count(table, position.outcome)
        if retry:
            statements.append(matches.add_receipt(retry.receipt(table, changed=bool(entry))))
        try:
            if statements:
                await self._store.write(*statements)
        except Conflict:
            return False
        if entry:
            self._remember(table, position)
            for observer in self.observers:
                observer(after)
        return True

    def _remember(self, table: Table, position: Position) -> None:
        # Not a rated game: the time that a move takes must tell nothing unless the move is made.
        if not (table.outcome or table.leaderboard or position.game.is_heavy(position.state)):
            self._last_written[table.public_id] = Snapshot(table, position)
            if len(self._last_written) > _REMEMBERED_GAMES:
                self._last_written.popitem(last=False)

    async def _receipt(self, retry: Retry | None) -> Receipt | None:
        if not retry or not (receipt := await self._store.matches.receipt(retry.key_digest)):
            return None
        if receipt.body_digest != retry.body_digest:
            raise malformed("This Idempotency-Key came before with another body. Use a new key.")
        return receipt

    async def _first_answer(self, receipt: Receipt, caller: str) -> Snapshot:
        latest = await self._history.latest(receipt.match_id)
        snapshot = await self._history.at(latest, receipt.version, caller)
        return snapshot if receipt.changed else snapshot._replace(entry=None)

    async def _check_room(self, user: User) -> None:
        if not self._limited or user.role == "bot":
            return
        if await self._store.matches.count_running(user.slug) >= MAX_RUNNING_GAMES:
            raise Rejected(
                "rate_limited",
                f"You have {MAX_RUNNING_GAMES} games running, which is the limit. End one first.",
                retry_after=60,
            )


def _finishes_rated_game(snapshot: Snapshot) -> bool:
    return bool(
        snapshot.table.leaderboard and snapshot.entry and "outcome" in snapshot.entry["facts"]
    )
