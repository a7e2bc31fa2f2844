"""Keeps house bots playing, so that there is always something to watch."""

import logging
from contextlib import suppress
from itertools import cycle, product

from fogtable.core.errors import is_passing
from fogtable.core.registry import games
from fogtable.service.accounts.users import house_bot
from fogtable.service.tables.changes import Tables
from fogtable.service.tables.request import TableRequest
from fogtable.service.tables.snapshot import known_rules
from fogtable.store import Store
from fogtable.store.database import Conflict

log = logging.getLogger(__name__)

TABLES_PER_GAME = 3
KEPT_GAMES = 200


class Demo:
    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._tables = tables
        self._programmes = {game.kind: cycle(game.demos) for game in games() if game.demos}

    async def refill(self) -> None:
        matches = self._store.matches
        await self._store.write(matches.forget_stranded_demos(known_rules()))
        running = await matches.running_demos()
        for kind, slot in product(self._programmes, range(TABLES_PER_GAME)):
            if kind in self._programmes and (kind, slot) not in running:
                await self._begin(kind, slot)
                await self._store.write(matches.forget_demos(KEPT_GAMES))

    async def _begin(self, kind: str, slot: int) -> None:
        try:
            config, (host, *others) = next(self._programmes[kind])
            request = TableRequest(kind=kind, config=config, bots=others)
            with suppress(Conflict):  # another node filled the slot
                await self._tables.create(house_bot(host), request, demo_slot=slot)
        except Exception as error:
            if is_passing(error):
                raise
            log.exception("There will be no more demos of %s", kind)
            del self._programmes[kind]
