"""How a hosted game is changed: load, decide and commit, and again if another came first."""

from asyncio import Lock
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from fogtable.core.errors import Rejected, malformed
from fogtable.runtime.locks import Locks
from fogtable.service.live.history import History
from fogtable.service.ratings.results import Results
from fogtable.service.tables.commits import Commits
from fogtable.service.tables.idempotency import Retry
from fogtable.service.tables.moves import Change, Moves
from fogtable.service.tables.sealing import SealedMoves, needs_seal
from fogtable.service.tables.snapshot import Snapshot
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.matches import Receipt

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

    async def change(self, match_id: str, write: Write) -> Change | Receipt:
        """Gives the receipt if the request was answered before."""
        async with self._locks[match_id]:
            result = await self._change(match_id, write)
        # Grading may wait in the player's own queue, so the game's lock is free by now.
        if isinstance(result, Change) and result.before.table.is_at_stake:
            await self._results.grade(result.after.table)
        return result

    def forget(self, match_id: str) -> None:
        """Notes that another node has changed a game."""
        self._last_written.pop(match_id, None)

    async def receipt(self, retry: Retry | None) -> Receipt | None:
        if not retry or not (receipt := await self._matches.receipt(retry.key_digest)):
            return None
        if receipt.body_digest != retry.body_digest:
            raise malformed("This Idempotency-Key came before with another body. Use a new key.")
        return receipt

    async def _change(self, match_id: str, write: Write) -> Change | Receipt:
        # The version that this node last wrote is usually still current, which saves a read.
        # Only a commit proves that it was, so any other result is worked out afresh.
        before, _ = self._last_written.pop(match_id, (None, None))
        if before:
            try:
                change = await write.decide(before)
            except Rejected:
                change = Change(before)
            if change.versions and await self._commits.update(change, write.user, write.retry):
                return self._remember(change)
        for _ in range(_ATTEMPTS):
            before = await self._history.latest(match_id)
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
                await self._sealed.settle(match_id)
        raise Rejected("unavailable", "This game is too busy. Try again.", retry_after=1)

    def _remember(self, change: Change) -> Change:
        table, position, _ = change.after
        # Not a rated game, whose moves are never played before they are sealed.
        if not (table.outcome or table.leaderboard or position.game.is_heavy(position.state)):
            match_id = table.public_id
            self._last_written[match_id] = Snapshot(table, position), self._locks[match_id]
            if len(self._last_written) > _REMEMBERED_GAMES:
                self._last_written.popitem(last=False)
        return change
