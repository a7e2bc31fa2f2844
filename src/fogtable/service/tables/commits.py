"""One transaction: a game's new versions, and all that must be stored with them."""

from collections.abc import Callable

from fogtable.service.ratings.results import Results
from fogtable.service.tables.budgets import Budgets
from fogtable.service.tables.idempotency import Retry
from fogtable.service.tables.moves import Change
from fogtable.service.tables.snapshot import Snapshot
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement
from fogtable.store.seals import Seal
from fogtable.store.table import Table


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
