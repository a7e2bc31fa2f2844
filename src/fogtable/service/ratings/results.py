"""Counting rated games: when they start, when they end, and once they are graded."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from fogtable.core.errors import Rejected, is_passing
from fogtable.core.game import Outcome
from fogtable.runtime.locks import Locks
from fogtable.service.live.analyses import Analyses
from fogtable.service.ratings.scores import Result, with_result, with_running
from fogtable.store import Store
from fogtable.store.database import Conflict, Statement
from fogtable.store.standings import Standing, Ungraded
from fogtable.store.table import Table

log = logging.getLogger(__name__)


class Results:
    """A result commits with the game's last move. Its blunders are slow, and are added after."""

    def __init__(self, store: Store, analyses: Analyses) -> None:
        self._write = store.write
        self._standings = store.standings
        self._analyses = analyses
        self._locks = Locks()

    async def write(
        self, before: Table | None, after: Table, statements: Sequence[Statement]
    ) -> None:
        """Commits a change to a rated game, with whatever it does to a standing."""
        more = after.is_at_stake - bool(before and before.is_at_stake)
        if not more:
            return await self._write(*statements)
        game, seat = _entrant(before or after)
        outcome = Outcome.from_json(after.outcome) if after.leaderboard and after.outcome else None
        if outcome and after.size == 1:
            statements = [*statements, self._standings.add_ungraded(game)]

        def counted(standing: Standing) -> Standing:
            standing = with_running(standing, more)
            return with_result(standing, Result(seat, outcome)) if outcome else standing

        async with self._locks[game.slug]:
            standing = await self._standings.get(game.leaderboard, game.slug)
            # No limit on the attempts: each lost race is another of the player's games counted.
            while True:
                try:
                    update = self._standings.update(standing, counted(standing))
                    return await self._write(*statements, *update)
                except Conflict:
                    stale, standing = standing, await self._standings.get(*standing[:2])
                    if standing == stale:  # the race was for the game itself
                        raise

    async def grade(self, table: Table) -> None:
        """Adds the blunders of a rated game, if it has just ended. `catch_up` covers a failure."""
        if table.leaderboard and table.outcome and table.size == 1:
            await self._grade(_entrant(table)[0])

    async def catch_up(self) -> None:
        for game in await self._standings.ungraded(limit=20):
            await self._grade(game)

    async def _grade(self, game: Ungraded) -> None:
        blunders = graded = 0
        try:
            summary = (await self._analyses.review(game.match_id, game.slug)).json()["summary"]
            blunders, graded = summary["blunders"], summary["graded"]
        except Exception as error:
            if is_passing(error) or isinstance(error, OSError):
                return
            log.error("%s counts without its blunders: %r", game.match_id, error)
        with suppress(Conflict, Rejected):
            await self._write(*self._standings.add_grades(game, blunders, graded))


def _entrant(table: Table) -> tuple[Ungraded, int]:
    """A rated table has one user. Gives whose game it is, and their seat."""
    (seat,) = (seat for seat in table.seats if not seat["bot"])
    return Ungraded(table.public_id, str(table.leaderboard), seat["slug"]), seat["seat"]
