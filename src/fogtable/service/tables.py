"""How a hosted game is changed: load, decide and commit, and again if another came first.

In a rated game a move is sealed before it is played, as in an adjourned game of chess.
Playing and storing a fatal move takes more time and more room than a safe one. If a race, a full
disk, a timeout or a cancelled request could then undo it, a player could test for mines at no
risk. So the request is stored first, by a write that no secret has touched, and from then on it
binds: whoever next comes to the game plays it before anything else.
"""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from pydantic import TypeAdapter

from fogtable.core.errors import Rejected, is_passing, malformed
from fogtable.core.game import Json
from fogtable.runtime.tasks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.budgets import Budgets
from fogtable.service.commands import (
    BatchRequest,
    Change,
    Command,
    End,
    Join,
    Moves,
    UserCommand,
    batch_of,
    decide,
    play_with,
)
from fogtable.service.history import History
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.service.ratings import Results
from fogtable.service.reviews import Reviews
from fogtable.service.snapshot import Snapshot, known_rules
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import SECOND, Conflict, Statement, now
from fogtable.store.matches import Receipt, Seal
from fogtable.store.table import Table

MAX_KEY = 255
KEPT_FOR = 24 * 3600 * SECOND
MAX_RUNNING_GAMES = 100

_ATTEMPTS = 20
_REMEMBERED_GAMES = 500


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


_SEALED = TypeAdapter(tuple[Moves, Retry | None])


class Tables:
    """Each write gives the snapshot that it made, whose `entry` is None if it changed nothing.

    Correctness rests on the version check in the commit. The locks only spare requests on one
    node from racing each other.
    """

    def __init__(
        self,
        store: Store,
        history: History,
        results: Results,
        reviews: Reviews,
        budgets: Budgets,
        workers: Workers,
        *,
        limited: bool,
    ) -> None:
        self._store, self._matches, self._seals = store, store.matches, store.seals
        self._history = history
        self._results = results
        self._reviews = reviews
        self._budgets = budgets
        self._workers = workers
        self._limited = limited
        self._user_locks = Locks()
        self._game_locks = Locks()
        self._last_written: OrderedDict[str, tuple[Snapshot, asyncio.Lock]] = OrderedDict()
        """Each with its game's lock, which would otherwise be made anew for every move."""
        self.observers: list[Callable[[Sequence[Snapshot]], None]] = []
        """Called with each commit's new versions, once they are stored."""

    # What a user can do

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
                if await self._add(snapshot, user, retry):
                    self._remember(snapshot)
                    return snapshot
        if receipt := receipt or await self._receipt(retry):
            return await self._at(receipt.public_id, receipt.version, user)
        raise Conflict

    async def join(self, public_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        async with self._user_locks[user.slug]:
            return (await self.change(public_id, Join(user), retry)).after

    async def act(
        self,
        public_id: str,
        user: User,
        action: Json,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Snapshot:
        """`kind` is for a route or tool that serves only one kind of game."""
        return (await self.change(public_id, Moves(user, [action], kind), retry)).after

    async def batch(
        self,
        public_id: str,
        user: User,
        request: BatchRequest,
        retry: Retry | None = None,
        kind: str | None = None,
    ) -> Change:
        return await self.change(public_id, batch_of(user, request, kind), retry)

    async def end(self, public_id: str, user: User, retry: Retry | None = None) -> Snapshot:
        return (await self.change(public_id, End(user), retry)).after

    # Load, decide and commit

    async def change(self, public_id: str, command: Command, retry: Retry | None = None) -> Change:
        """Carries out the command. With a `retry` that came before, it gives the first answer."""
        # Requests that came together are all read before any is played. Each stage's code then
        # stays in the CPU's caches, which makes a move about a twentieth cheaper.
        await asyncio.sleep(0)
        async with self._game_locks[public_id]:
            if change := await self._try_from_memory(public_id, command, retry):
                return change
            for _ in range(_ATTEMPTS):
                before = await self._history.latest(public_id)
                # After the load, so that a twin request's move is never seen without its receipt.
                if receipt := await self._receipt(retry):
                    break
                if change := await self._try(before, command, retry):
                    break
                if before.table.is_at_stake:
                    await self.settle(public_id)
        # A replay or a grading may wait in the player's own queue, so the game's lock is free now.
        if receipt:
            assert isinstance(command, UserCommand)
            return await self._repeat(receipt, command)
        if not change:
            raise Rejected("unavailable", "This game is too busy. Try again.", retry_after=1)
        table = change.after.table
        if before.table.is_at_stake and table.outcome and table.size == 1:
            await self._reviews.hurry(public_id, table.host)  # its standing shows the blunders
        return change

    def forget(self, public_id: str) -> None:
        """Notes that another node has changed a game."""
        self._last_written.pop(public_id, None)

    async def _try_from_memory(
        self, public_id: str, command: Command, retry: Retry | None
    ) -> Change | None:
        """The version that this node last wrote is usually still current, which saves a read.

        Only a commit proves that it was, so any other result must be worked out afresh.
        """
        before, _ = self._last_written.pop(public_id, (None, None))
        if before is None:
            return None
        try:
            change = await self._decide(before, command)
        except Rejected:
            return None
        if change.versions and await self._commit(before.table, change, command, retry):
            self._remember(change.after)
            return change
        return None

    async def _try(self, before: Snapshot, command: Command, retry: Retry | None) -> Change | None:
        """None if another writer came first."""
        if isinstance(command, Moves) and _needs_seal(before.table, command.user):
            return await self._seal(before, command, retry)
        change = await self._decide(before, command)
        if await self._commit(before.table, change, command, retry):
            self._remember(change.after)
            return change
        return None

    async def _decide(self, before: Snapshot, command: Command) -> Change:
        """What the command would change, if that is within its user's limits."""
        if isinstance(command, Moves) and not before.table.leaderboard:
            await self._budgets.check(command.user.slug)
        change = await decide(self._workers, before, command)
        if isinstance(command, Join) and change.versions:
            await self._check_room(command.user)
        return change

    async def _check_room(self, user: User) -> None:
        if not self._limited or user.role == "bot":
            return
        await self._budgets.check(user.slug)
        if await self._matches.count_running(user.slug, known_rules()) >= MAX_RUNNING_GAMES:
            raise Rejected(
                "rate_limited",
                f"You have {MAX_RUNNING_GAMES} games running, which is the limit. End one first.",
                retry_after=60,
            )

    def _remember(self, snapshot: Snapshot) -> None:
        table, position, _ = snapshot
        # Not a rated game, whose moves are never played before they are sealed.
        if not (table.outcome or table.leaderboard or position.game.is_heavy(position.state)):
            public_id = table.public_id
            self._last_written[public_id] = Snapshot(table, position), self._game_locks[public_id]
            if len(self._last_written) > _REMEMBERED_GAMES:
                self._last_written.popitem(last=False)

    # Sealed moves

    async def settle(self, public_id: str) -> None:
        """Plays the moves that another request sealed, if there are any."""
        if seal := await self._seals.of_game(public_id):
            try:
                await self._open(await self._history.latest(public_id), seal)
            except Rejected as error:
                if is_passing(error):
                    raise

    async def _seal(self, before: Snapshot, moves: Moves, retry: Retry | None) -> Change | None:
        """Seals the moves and plays them. None if another writer came before the seal."""
        seal = Seal(before.table.public_id, now(), json.dumps([moves, retry]))
        try:
            await self._store.write(*self._seals.add(before.table, seal))
        except Conflict:
            return None
        return await self._open(before, seal)

    async def _open(self, before: Snapshot, seal: Seal) -> Change:
        moves, retry = _SEALED.validate_python(json.loads(seal.request))
        try:
            change = await play_with(self._workers, before, moves, seal.time)
        except Exception as error:
            # Only what the rules would say again on any node may lift the seal.
            if is_passing(error) or isinstance(error, OSError | MemoryError):
                message = "A move is stored, and will be played shortly. Look at the game again."
                raise Rejected("unavailable", message, retry_after=1) from error
            with suppress(Conflict):
                await self._store.write(self._seals.remove(seal))
            raise
        # The rules are pure, so a node that opened the seal first has stored this same change.
        while not await self._commit(before.table, change, moves, retry, seal):
            if await self._seals.of_game(seal.public_id) != seal:
                break
        return change

    # One transaction. Each of these gives False if another writer came first

    async def _add(self, snapshot: Snapshot, user: User, retry: Retry | None) -> bool:
        assert snapshot.entry
        statements = self._matches.add(snapshot.saved(), snapshot.entry)
        if retry:
            statements.append(self._matches.add_receipt(retry.receipt(snapshot.table, 1)))
        return await self._write(None, Change.of(snapshot, [snapshot]), statements, user.slug)

    async def _commit(
        self,
        before: Table,
        change: Change,
        command: Command,
        retry: Retry | None,
        seal: Seal | None = None,
    ) -> bool:
        """`seal` is the one that held these moves, if any did."""
        after, _, versions = change
        statements: list[Statement] = []
        if versions:
            entries = [version.entry for version in versions if version.entry]
            statements = self._matches.update(before, after.saved(), entries)
        if seal:
            statements.append(self._seals.remove(seal))
        elif versions and before.is_at_stake:
            statements.append(self._seals.require_none(before.public_id))
        if retry:
            receipt = self._matches.add_receipt(retry.receipt(after.table, len(versions)))
            # Nothing may refuse a sealed move, not even a twin that took its key.
            statements.append(receipt._replace(guard=False) if seal else receipt)
        payer = command.user.slug if isinstance(command, UserCommand) else after.table.host
        return not statements or await self._write(before, change, statements, payer)

    async def _write(
        self, before: Table | None, change: Change, statements: list[Statement], payer: str
    ) -> bool:
        after = change.after.table
        try:
            if (before or after).leaderboard:
                await self._results.write(before, after, statements)
            else:
                await self._store.write(*statements)
        except Conflict:
            return False
        if after.demo_slot is None:
            self._budgets.charge(payer, statements, ends_game=after.finished_at == after.updated_at)
        if change.versions:
            for observer in self.observers:
                observer(change.versions)
        return True

    # Repeated requests

    async def _receipt(self, retry: Retry | None) -> Receipt | None:
        if not retry or not (receipt := await self._matches.receipt(retry.key_digest)):
            return None
        if receipt.body_digest != retry.body_digest:
            raise malformed("This Idempotency-Key came before with another body. Use a new key.")
        return receipt

    async def _repeat(self, receipt: Receipt, command: UserCommand) -> Change:
        _, _, public_id, version, changes = receipt
        after = await self._at(public_id, version, command.user)
        if isinstance(command, Moves) and command.is_batch:
            # The rules are pure, so playing the batch again gives its first results.
            before = await self._at(public_id, version - changes, command.user)
            return await play_with(self._workers, before, command, after.table.updated_at)
        return Change.of(after, [after if changes else None])

    async def _at(self, public_id: str, version: int, user: User) -> Snapshot:
        return await self._history.at(await self._history.latest(public_id), version, user.slug)


def _needs_seal(table: Table, user: User) -> bool:
    """Anyone but the mover is refused before the rules look at a secret."""
    return table.is_at_stake and (table.seat_of(user.slug) == table.to_move or user.role == "admin")
