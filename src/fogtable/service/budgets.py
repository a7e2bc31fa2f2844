"""How much one account may store in a day."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from fogtable.core.errors import Rejected
from fogtable.store import Store
from fogtable.store.accounts import bytes_written
from fogtable.store.database import SECOND, Statement, now

DAILY_BYTES = 250_000_000

_DAY = 24 * 3600 * SECOND


class Budgets:
    """A token bucket that all nodes share. What goes over is owed, and paid off in later days.

    A node adds up its own charges and saves them now and then, so that a move writes no more.
    """

    def __init__(self, store: Store, daily_bytes: int | None) -> None:
        self._store = store
        self._daily_bytes = daily_bytes
        self._unsaved: Counter[str] = Counter()
        self._paid_at: dict[str, int] = {}

    async def check(self, slug: str) -> None:
        if self._daily_bytes is None:
            return
        if (paid_at := self._paid_at.get(slug)) is None:
            paid_at = self._paid_at[slug] = await self._store.budgets.paid_at(slug)
        if (excess := max(paid_at - now(), 0) + self._unsaved[slug] - _DAY) > 0:
            seconds = ceil(excess / SECOND)
            raise Rejected(
                "rate_limited",
                f"Your games have used your budget of {self._daily_bytes / 1e6:g} MB of storage "
                f"a day. Wait {seconds} s. Rated games that are running can be played on.",
                retry_after=seconds,
            )

    def charge(self, slug: str, statements: Sequence[Statement], *, ends_game: bool) -> None:
        if self._daily_bytes is not None:
            # Each move overwrites the game's state. Only the last one stays.
            size = bytes_written(statements, updates=ends_game)
            self._unsaved[slug] += size * _DAY // self._daily_bytes

    async def save(self) -> None:
        """Adds this node's charges to the others', and has theirs read afresh."""
        # In order, so that two nodes never wait for each other's rows.
        if charges := sorted(self._unsaved.items()):
            await self._store.write(*(self._store.budgets.charge(*each) for each in charges))
        self._unsaved -= Counter(dict(charges))
        self._paid_at = {}
