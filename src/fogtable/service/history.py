"""Reading games: as they are now, as they were at any version, and as a record."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.match import write_record
from fogtable.core.position import Position
from fogtable.core.reading import quote
from fogtable.service.ids import is_id
from fogtable.service.moment import Moment, timestamp
from fogtable.service.workers import Workers
from fogtable.store import Store
from fogtable.store.table import Table

_PAGE = 500
_FEW = 20
"""Replaying this many ordinary moves is quicker than a trip to a worker."""


class History:
    """Only the latest state is stored. Earlier ones are replayed from the log."""

    def __init__(self, store: Store, workers: Workers) -> None:
        self._matches = store.matches
        self._workers = workers

    async def latest(self, match_id: str) -> Moment:
        if is_id(match_id) and (saved := await self._matches.load(match_id)):
            return Moment.load(saved)
        raise Rejected(
            "not_found", f"There is no game {quote(match_id)}. Use a game's public_id, like g_…."
        )

    async def at(self, latest: Moment, version: int, reader: str) -> Moment:
        """The game as it was at `version`, with that version's entry."""
        match_id = latest.table.public_id
        if version == latest.table.version:
            entries = await self._matches.entries(match_id, version - 1, version)
            return latest._replace(entry=entries[0] if entries else None)
        (entry,) = await self._matches.entries(match_id, 0, 1)
        game, config, seed = latest.position[:3]
        moment = Moment(Table(**entry["facts"]), Position.first(game, config, seed), entry)
        async for page in self._pages(match_id, 1, version):
            moment = await self._advance(moment, page, reader)
        return moment

    async def following(self, moment: Moment, until: int, reader: str) -> AsyncIterator[Moment]:
        """Each version after `moment`, up to `until`."""
        async for page in self._pages(moment.table.public_id, moment.table.version, until):
            for entry in page:
                moment = await self._advance(moment, [entry], reader)
                yield moment
                await asyncio.sleep(0)  # a long catch-up must not hold the loop

    async def record(self, moment: Moment) -> Json:
        """The finished game, seed and all. `moment` itself need not be stored yet."""
        table = moment.table
        if not table.outcome:
            raise Rejected("not_finished", "This is shown once the game is over.")
        stored = table.version - 1 if moment.entry else table.version
        entries = [
            entry async for page in self._pages(table.public_id, 0, stored) for entry in page
        ]
        entries += [moment.entry] if moment.entry else []
        moves, time = [], table.created_at
        for entry in entries:
            time = entry["facts"].get("updated_at", time)
            if "move" in entry:
                moves.append({**entry["move"], "at": timestamp(time)})
        return {
            **write_record(moment.position, moves),
            "public_id": table.public_id,
            "seats": table.seats,
            "rated": table.leaderboard is not None,
            "seeded": table.seeded,
        }

    async def _pages(self, match_id: str, after: int, until: int) -> AsyncIterator[list[Json]]:
        for start in range(after, until, _PAGE):
            yield await self._matches.entries(match_id, start, min(start + _PAGE, until))
            await asyncio.sleep(0)

    async def _advance(self, moment: Moment, entries: Sequence[Json], reader: str) -> Moment:
        if len(entries) > _FEW or moment.position.game.is_heavy(moment.position.state):
            return await self._workers.run(reader, _replay, moment, entries)
        return _replay(moment, entries)


def _replay(moment: Moment, entries: Sequence[Json]) -> Moment:
    for entry in entries:
        position = moment.position.redo(entry["move"])[0] if "move" in entry else moment.position
        moment = Moment(moment.table._replace(**entry["facts"]), position, entry)
    return moment
