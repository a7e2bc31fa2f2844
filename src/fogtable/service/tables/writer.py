"""How a change to a hosted game is stored: load, decide, commit, and only then tell anyone."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from fogtable.core.errors import Rejected, malformed
from fogtable.runtime.locks import Locks
from fogtable.service.live.history import History
from fogtable.service.ratings.leaderboards import Ratings
from fogtable.service.tables.idempotency import Retry
from fogtable.service.tables.moves import Change
from fogtable.service.tables.snapshot import Snapshot
from fogtable.store import Store
from fogtable.store.database import Conflict, Statement
from fogtable.store.matches import Receipt

_ATTEMPTS = 20
_REMEMBERED_GAMES = 500

Decide = Callable[[Snapshot], Awaitable[Change]]


class Writer:
    """Correctness rests on the version check in the commit.

    The locks only spare requests on one node from racing each other.
    """

    def __init__(self, store: Store, history: History, ratings: Ratings) -> None:
        self._store = store
        self._history = history
        self._ratings = ratings
        self._locks = Locks()
        self._last_written: OrderedDict[str, Snapshot] = OrderedDict()
        self.observers: list[Callable[[Snapshot], None]] = []
        """Called with each version once it is committed."""

    async def add(self, snapshot: Snapshot, retry: Retry | None) -> bool:
        """Stores a new game. False if another writer came first."""
        assert snapshot.entry
        statements = self._store.matches.add(snapshot.saved(), snapshot.entry)
        if retry:
            statements.append(self._store.matches.add_receipt(retry.receipt(snapshot.table, 1)))
        return await self._write(statements, [snapshot])

    async def change(
        self, match_id: str, decide: Decide, retry: Retry | None = None
    ) -> Change | Receipt:
        """Gives the receipt if the request was answered before."""
        async with self._locks[match_id]:
            result = await self._change(match_id, decide, retry)
        # Grading may wait in the player's own queue, so the game's lock is free by now.
        if isinstance(result, Change) and _finishes_rated_game(after := result.after):
            await self._ratings.grade(after.table)
        return result

    def forget(self, match_id: str) -> None:
        """Notes that another node has changed a game."""
        self._last_written.pop(match_id, None)

    async def receipt(self, retry: Retry | None) -> Receipt | None:
        if not retry or not (receipt := await self._store.matches.receipt(retry.key_digest)):
            return None
        if receipt.body_digest != retry.body_digest:
            raise malformed("This Idempotency-Key came before with another body. Use a new key.")
        return receipt

    async def _change(self, match_id: str, decide: Decide, retry: Retry | None) -> Change | Receipt:
        # The version that this node last wrote is usually still current, which saves a read.
        # Only a commit proves that it was, so any other result is worked out afresh.
        if before := self._last_written.pop(match_id, None):
            change = Change(before)
            with suppress(Rejected):
                change = await decide(before)
            if change.versions and await self._commit(change, retry):
                return change
        for _ in range(_ATTEMPTS):
            before = await self._history.latest(match_id)
            # After the load, so that a twin request's move is never seen without its receipt.
            if retry and (receipt := await self.receipt(retry)):
                return receipt
            change = await decide(before)
            if await self._commit(change, retry):
                return change
        raise Rejected("unavailable", "This game is too busy. Try again.", retry_after=1)

    async def _commit(self, change: Change, retry: Retry | None) -> bool:
        matches, versions, after = self._store.matches, change.versions, change.after
        statements: list[Statement] = []
        if versions:
            entries = [version.entry for version in versions if version.entry]
            statements = matches.update(change.before.table, after.saved(), entries)
        if after.position.outcome and _finishes_rated_game(after):
            statements += await self._ratings.count(after.table, after.position.outcome)
        if retry:
            statements.append(matches.add_receipt(retry.receipt(after.table, len(versions))))
        return await self._write(statements, versions)

    async def _write(self, statements: list[Statement], versions: Sequence[Snapshot]) -> bool:
        """Stores the versions, and tells the observers. False if another writer came first."""
        try:
            if statements:
                await self._store.write(*statements)
        except Conflict:
            return False
        if versions:
            self._remember(versions[-1])
        for version in versions:
            for observer in self.observers:
                observer(version)
        return True

    def _remember(self, snapshot: Snapshot) -> None:
        table, position, _ = snapshot
        # Not a rated game: the time that a move takes must tell nothing unless the move is made.
        if not (table.outcome or table.leaderboard or position.game.is_heavy(position.state)):
            self._last_written[table.public_id] = Snapshot(table, position)
            if len(self._last_written) > _REMEMBERED_GAMES:
                self._last_written.popitem(last=False)


def _finishes_rated_game(snapshot: Snapshot) -> bool:
    return bool(snapshot.table.leaderboard and snapshot.entry and snapshot.entry.ends_game)
