"""How a hosted game is changed: load, decide and commit, and again if another came first.

In a rated game a move is sealed before it is played, as in an adjourned game of chess.
Playing and storing a fatal move takes more time and more room than a safe one. If a race, a full
disk, a timeout or a cancelled request could then undo it, a player could test for mines at no
risk. So the request is stored first, by a write that no secret has touched, and from then on it
binds: whoever next comes to the game plays it before anything else.
"""

import hashlib
import json
from asyncio import Lock
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from pydantic import TypeAdapter

from fogtable.core.errors import Rejected, is_passing, malformed
from fogtable.core.game import Json
from fogtable.runtime.tasks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service import lifecycle
from fogtable.service.budgets import Budgets
from fogtable.service.commands import BatchRequest, Change, Moves, batch_of, play_with
from fogtable.service.history import History
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.service.ratings import Results
from fogtable.service.snapshot import Snapshot, known_rules
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import SECOND, Conflict, Statement, now
from fogtable.store.matches import Receipt, Seal
from fogtable.store.table import Table

MAX_KEY = 255
KEPT_FOR = 24 * 3600 * SECOND


class Retry(NamedTuple):
    """Identifies a write across repeats."""

    key_digest: str
    body_digest: str

    @classmethod
    def of(cls, key: str | None, slug: str, route: str, body: object) -> "Retry | None":
        if not key:
            return None
        if len(key) > MAX_KEY:
            raise malformed(f"Idempotency-Key has {len(key)} characters; the limit is {MAX_KEY}.")
        return cls(_digest([slug, route, key]), _digest(body))

    def receipt(self, table: Table, changes: int) -> Receipt:
        return Receipt(self.key_digest, self.body_digest, table.public_id, table.version, changes)


def _digest(data: object) -> str:
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=16).hexdigest()


class Commits:
    """Each method gives False if another writer came first."""

    def __init__(self, store: Store, results: Results, budgets: Budgets) -> None:
        self._store, self._matches, self._seals = store, store.matches, store.seals
        self._results = results
        self._budgets = budgets
        self.observers: list[Callable[[Snapshot], None]] = []
        """Called with each version once it is committed."""

    async def add(self, snapshot: Snapshot, user: User, retry: Retry | None) -> bool:
        assert snapshot.entry
        statements = self._matches.add(snapshot.saved(), snapshot.entry)
        if retry:
            statements.append(self._matches.add_receipt(retry.receipt(snapshot.table, 1)))
        return await self._write(None, [snapshot], statements, user)

    async def update(
        self, change: Change, user: User | None, retry: Retry | None, seal: Seal | None = None
    ) -> bool:
        """`user` is None for the house. `seal` is the one that held these moves, if any did."""
        before, versions = change.before.table, change.versions
        statements: list[Statement] = []
        if versions:
            entries = [version.entry for version in versions if version.entry]
            statements = self._matches.update(before, versions[-1].saved(), entries)
        if seal:
            statements.append(self._seals.remove(seal))
        elif versions and before.is_at_stake:
            statements.append(self._seals.require_none(before.public_id))
        if retry:
            receipt = self._matches.add_receipt(retry.receipt(change.after.table, len(versions)))
            # Nothing may refuse a sealed move, not even a twin that took its key.
            statements.append(receipt._replace(guard=False) if seal else receipt)
        return not statements or await self._write(before, versions, statements, user)

    async def _write(
        self,
        before: Table | None,
        versions: list[Snapshot],
        statements: list[Statement],
        user: User | None,
    ) -> bool:
        after = versions[-1].table if versions else before
        assert after
        try:
            if (before or after).leaderboard:
                await self._results.write(before, after, statements)
            else:
                await self._store.write(*statements)
        except Conflict:
            return False
        if after.demo_slot is None:
            payer = user.slug if user else after.host
            self._budgets.charge(payer, statements, ends_game=after.finished_at == after.updated_at)
        for version in versions:
            for observer in self.observers:
                observer(version)
        return True


_REQUEST = TypeAdapter(tuple[Moves, Retry | None])


def needs_seal(table: Table, user: User) -> bool:
    """Anyone but the mover is refused before the rules look at a secret."""
    return table.is_at_stake and (table.seat_of(user.slug) == table.to_move or user.role == "admin")


class SealedMoves:
    def __init__(self, store: Store, history: History, commits: Commits, workers: Workers) -> None:
        self._write, self._seals = store.write, store.seals
        self._history = history
        self._commits = commits
        self._workers = workers

    async def play(self, before: Snapshot, moves: Moves, retry: Retry | None) -> Change | None:
        """Seals the moves and plays them. None if another writer came before the seal."""
        seal = Seal(before.table.public_id, now(), json.dumps([moves, retry]))
        try:
            await self._write(*self._seals.add(before.table, seal))
        except Conflict:
            return None
        return await self._open(before, seal)

    async def settle(self, public_id: str) -> None:
        """Plays the moves that another request sealed, if there are any."""
        if seal := await self._seals.of_game(public_id):
            try:
                await self._open(await self._history.latest(public_id), seal)
            except Rejected as error:
                if is_passing(error):
                    raise

    async def _open(self, before: Snapshot, seal: Seal) -> Change:
        moves, retry = _REQUEST.validate_python(json.loads(seal.request))
        try:
            change = await play_with(self._workers, before, moves, seal.time)
        except Exception as error:
            # Only what the rules would say again on any node may lift the seal.
            if is_passing(error) or isinstance(error, OSError | MemoryError):
                message = "A move is stored, and will be played shortly. Look at the game again."
                raise Rejected("unavailable", message, retry_after=1) from error
            with suppress(Conflict):
                await self._write(self._seals.remove(seal))
            raise
        # The rules are pure, so a node that opened the seal first has stored this same change.
        while not await self._commits.update(change, moves.user, retry, seal):
            if await self._seals.of_game(seal.public_id) != seal:
                break
        return change


_ATTEMPTS = 20
_REMEMBERED_GAMES = 500


class Write(NamedTuple):
    """A request to change a game."""

    decide: Callable[[Snapshot], Awaitable[Change]]
    user: User | None = None
    """None for the house."""
    retry: Retry | None = None
    moves: Moves | None = None
    """What `decide` would play. In a rated game, these are sealed and played instead."""


class Writer:
    """Correctness rests on the version check in the commit.

    The locks only spare requests on one node from racing each other.
    """

    def __init__(
        self,
        store: Store,
        history: History,
        commits: Commits,
        sealed: SealedMoves,
        results: Results,
    ) -> None:
        self._matches = store.matches
        self._history = history
        self._commits = commits
        self._sealed = sealed
        self._results = results
        self._locks = Locks()
        self._last_written: OrderedDict[str, tuple[Snapshot, Lock]] = OrderedDict()
        """Each with its game's lock, which would otherwise be made anew for every move."""

    async def add(self, snapshot: Snapshot, user: User, retry: Retry | None) -> bool:
        """Stores a new game. False if another writer came first."""
        if added := await self._commits.add(snapshot, user, retry):
            self._remember(Change(snapshot))
        return added

    async def change(self, public_id: str, write: Write) -> Change | Receipt:
        """Gives the receipt if the request was answered before."""
        async with self._locks[public_id]:
            result = await self._change(public_id, write)
        # Grading may wait in the player's own queue, so the game's lock is free by now.
        if isinstance(result, Change) and result.before.table.is_at_stake:
            await self._results.grade(result.after.table)
        return result

    def forget(self, public_id: str) -> None:
        """Notes that another node has changed a game."""
        self._last_written.pop(public_id, None)

    async def receipt(self, retry: Retry | None) -> Receipt | None:
        if not retry or not (receipt := await self._matches.receipt(retry.key_digest)):
            return None
        if receipt.body_digest != retry.body_digest:
            raise malformed("This Idempotency-Key came before with another body. Use a new key.")
        return receipt

    async def _change(self, public_id: str, write: Write) -> Change | Receipt:
        # The version that this node last wrote is usually still current, which saves a read.
        # Only a commit proves that it was, so any other result is worked out afresh.
        before, _ = self._last_written.pop(public_id, (None, None))
        if before:
            try:
                change = await write.decide(before)
            except Rejected:
                change = Change(before)
            if change.versions and await self._commits.update(change, write.user, write.retry):
                return self._remember(change)
        for _ in range(_ATTEMPTS):
            before = await self._history.latest(public_id)
            # After the load, so that a twin request's move is never seen without its receipt.
            if receipt := await self.receipt(write.retry):
                return receipt
            if write.moves and needs_seal(before.table, write.moves.user):
                if played := await self._sealed.play(before, write.moves, write.retry):
                    return played
            else:
                change = await write.decide(before)
                if await self._commits.update(change, write.user, write.retry):
                    return self._remember(change)
            if before.table.is_at_stake:
                await self._sealed.settle(public_id)
        raise Rejected("unavailable", "This game is too busy. Try again.", retry_after=1)

    def _remember(self, change: Change) -> Change:
        table, position, _ = change.after
        # Not a rated game, whose moves are never played before they are sealed.
        if not (table.outcome or table.leaderboard or position.game.is_heavy(position.state)):
            public_id = table.public_id
            self._last_written[public_id] = Snapshot(table, position), self._locks[public_id]
            if len(self._last_written) > _REMEMBERED_GAMES:
                self._last_written.popitem(last=False)
        return change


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

    async def join(self, public_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async def decide(snapshot: Snapshot) -> Change:
            if joined := lifecycle.join(snapshot, user, now()):
                await self._check_room(user)
            return Change(snapshot, [joined])

        async with self._user_locks[user.slug]:
            result = await self._writer.change(public_id, Write(decide, user, retry))
        return await self._answer(result, user)

    async def act(
        self,
        public_id: str,
        user: User,
        action: Json,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Snapshot:
        """`kind` is for a route or tool that serves only one kind of game."""
        result = await self._move(public_id, Moves(user, [action], kind), retry)
        return await self._answer(result, user)

    async def batch(
        self,
        public_id: str,
        user: User,
        request: BatchRequest,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Change:
        moves = batch_of(user, request, kind)
        result = await self._move(public_id, moves, retry)
        if isinstance(result, Change):
            return result
        # The rules are pure, so playing the batch again gives its first results.
        after = await self._at(public_id, result.version, user)
        before = await self._at(public_id, result.version - result.changes, user)
        return await play_with(self._workers, before, moves, after.table.updated_at)

    async def end(self, public_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async def decide(snapshot: Snapshot) -> Change:
            return Change(snapshot, [lifecycle.end(snapshot, user, now())])

        result = await self._writer.change(public_id, Write(decide, user, retry))
        return await self._answer(result, user)

    async def _move(self, public_id: str, moves: Moves, retry: Retry | None) -> Change | Receipt:
        async def decide(snapshot: Snapshot) -> Change:
            if not snapshot.table.leaderboard:
                await self._budgets.check(moves.user.slug)
            return await play_with(self._workers, snapshot, moves, now())

        return await self._writer.change(public_id, Write(decide, moves.user, retry, moves))

    async def _answer(self, result: Change | Receipt, user: User) -> Snapshot:
        if isinstance(result, Change):
            return result.after
        snapshot = await self._at(result.public_id, result.version, user)
        return snapshot if result.changes else snapshot._replace(entry=None)

    async def _at(self, public_id: str, version: int, user: User) -> Snapshot:
        return await self._history.at(await self._history.latest(public_id), version, user.slug)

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
