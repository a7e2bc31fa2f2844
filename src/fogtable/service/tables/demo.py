"""Keeps house bots playing, so that there is always something to watch."""

from contextlib import suppress
from itertools import cycle

from fogtable.core.registry import games
from fogtable.service.accounts.users import house_bot
from fogtable.service.tables.changes import Tables
from fogtable.service.tables.request import TableRequest
from fogtable.store import Store
from fogtable.store.database import Conflict

TABLES_PER_GAME = 3
KEPT_GAMES = 200


class Demo:
    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._tables = tables
        self._programmes = {game.kind: cycle(game.demos) for game in games() if game.demos}

    async def refill(self) -> None:
        running = await self._store.matches.running_demos()
        for kind, programme in self._programmes.items():
            for slot in range(TABLES_PER_GAME):
                if (kind, slot) in running:
                    continue
                config, (host, *others) = next(programme)
                request = TableRequest(kind=kind, config=config, bots=others)
                with suppress(Conflict):  # another node filled the slot
                    await self._tables.create(house_bot(host), request, demo_slot=slot)
                await self._store.write(self._store.matches.forget_demos(KEPT_GAMES))
