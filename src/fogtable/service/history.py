"""Reading games as they are now, as they were at any version, and as a record."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import suppress

import orjson

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.match import write_record
from fogtable.core.position import Position
from fogtable.core.validation import quote
from fogtable.runtime.tasks import Locks
from fogtable.runtime.workers import Workers
from fogtable.service.snapshot import Snapshot, timestamp
from fogtable.store import Store
from fogtable.store.database import is_id
from fogtable.store.matches import CHECKPOINT_VERSIONS
from fogtable.store.table import LogEntry, Table

COMMENT_BYTES = 16 * 2**20
"""A record holds this much of comments, so that even the longest game's is one that verifies."""

_PAGE = CHECKPOINT_VERSIONS
_FEW = 20
"""Replaying this many ordinary moves is quicker than a trip to a worker."""


class History:
    """An earlier version is replayed from the log, from the last checkpoint before it."""

    def __init__(self, store: Store, workers: Workers) -> None:
        self._matches = store.matches
        self._write = store.write
        self._workers = workers
        self._steps = Locks()

    async def latest(self, public_id: str) -> Snapshot:
        if is_id(public_id) and (saved := await self._matches.load(public_id)):
            return Snapshot.load(saved)
        raise _not_found(public_id)

    async def at(self, latest: Snapshot, version: int, reader: str) -> Snapshot:
        """The game as it was at `version`, with that version's entry."""
        public_id = latest.table.public_id
        if version == latest.table.version:
            entry = await self._entry(public_id, version)
            if not entry.is_abridged:
                return latest._replace(entry=entry)
        if checkpoint := await self._matches.checkpoint(public_id, before=version):
            snapshot = Snapshot.load(checkpoint)
        else:
            snapshot = first_snapshot(latest, await self._entry(public_id, 1))
        async for page in self._pages(public_id, snapshot.table.version, version):
            snapshot = await self._advance(snapshot, page, reader)
            if version - snapshot.table.version >= _PAGE:  # a game from before checkpoints
                with suppress(Rejected):
                    await self._write(self._matches.add_checkpoint(snapshot.saved()))
        return snapshot

    async def following(
        self, snapshot: Snapshot, until: int, reader: str
    ) -> AsyncGenerator[Snapshot]:
        """Each version after `snapshot`, up to `until`."""
        async for page in self._pages(snapshot.table.public_id, snapshot.table.version, until):
            for entry in page:
                snapshot = await self._advance(snapshot, [entry], reader)
                yield snapshot

    async def moves(self, latest: Snapshot, reader: str) -> AsyncIterator[bytes]:
        """The moves as a record holds them, a few at a time: a JSON array without its brackets."""
        room = COMMENT_BYTES
        async for page in self._pages(latest.table.public_id, 1, latest.table.version):
            entries = [LogEntry.decode(entry) for entry in page]
            if any(entry.is_abridged for entry in entries):
                before = await self.at(latest, entries[0].version - 1, reader)
                entries = await self._workers.run(reader, _with_events, before, entries)
            moves = [
                {**each.move, "at": timestamp(each.time), "version": each.version}
                for each in entries
                if each.move
            ]
            for move in moves:
                if "comment" in move and (room := room - len(orjson.dumps(move["comment"]))) < 0:
                    move["comment"] = "[cut]"
            if moves:
                yield orjson.dumps(moves)[1:-1]

    async def _entry(self, public_id: str, version: int) -> LogEntry:
        ((encoded,),) = [page async for page in self._pages(public_id, version - 1, version)]
        return LogEntry.decode(encoded)

    async def _pages(self, public_id: str, after: int, until: int) -> AsyncIterator[list[str]]:
        for start in range(after, until, _PAGE):
            page = await self._matches.entries(public_id, start, min(start + _PAGE, until))
            if not page:  # an old demo game can be deleted while it is being read
                raise _not_found(public_id)
            yield page
            await asyncio.sleep(0)

    async def _advance(self, snapshot: Snapshot, page: Sequence[str], reader: str) -> Snapshot:
        # One step for each reader in a turn of the event loop, however many streams they hold.
        async with self._steps[reader]:
            if len(page) > _FEW or snapshot.position.game.is_heavy(snapshot.position.state):
                return await self._workers.run(reader, _replay_page, snapshot, page)
            await asyncio.sleep(0)
            return _replay_page(snapshot, page)


def first_snapshot(latest: Snapshot, entry: LogEntry) -> Snapshot:
    game, config, seed = latest.position[:3]
    return Snapshot(Table(**entry.facts), Position.first(game, config, seed), entry)


def replay(snapshot: Snapshot, entries: Sequence[LogEntry]) -> Snapshot:
    for entry in entries:
        position = snapshot.position
        if entry.move:
            position, move = position.redo(entry.move)
            if move and entry.is_abridged:
                entry.move["events"] = list(move.events)
        snapshot = Snapshot(snapshot.table._replace(**entry.facts), position, entry)
    return snapshot


def _replay_page(snapshot: Snapshot, page: Sequence[str]) -> Snapshot:
    return replay(snapshot, [LogEntry.decode(entry) for entry in page])


def _with_events(before: Snapshot, entries: list[LogEntry]) -> list[LogEntry]:
    replay(before, entries)  # fills them in
    return entries


def _not_found(public_id: str) -> Rejected:
    return Rejected(
        "not_found", f"There is no game {quote(public_id)}. Use a game's public_id, like g_…."
    )


def record_head(last: Snapshot) -> Json:
    """A hosted game's record, with no moves in it yet."""
    table = last.table
    return {
        **write_record(last.position, []),
        "rules_version": table.rules_version,
        "public_id": table.public_id,
        "seats": table.seats,
        "rated": table.leaderboard is not None,
        "seeded": table.seeded,
    }
