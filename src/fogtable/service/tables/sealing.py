"""In a rated game a move is sealed before it is played, as in an adjourned game of chess.

Playing and storing a fatal move takes more time and more room than a safe one. If a race, a full
disk, a timeout or a cancelled request could then undo it, a player could test for mines at no
risk. So the request is stored first, by a write that no secret has touched, and from then on it
binds: whoever next comes to the game plays it before anything else.
"""

import json
from contextlib import suppress

from pydantic import TypeAdapter

from fogtable.core.errors import Rejected, is_passing
from fogtable.runtime.workers import Workers
from fogtable.service.live.history import History
from fogtable.service.tables.commits import Commits
from fogtable.service.tables.idempotency import Retry
from fogtable.service.tables.moves import Change, Moves, play_with
from fogtable.service.tables.snapshot import Snapshot
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, now
from fogtable.store.seals import Seal
from fogtable.store.table import Table

_REQUEST = TypeAdapter(tuple[Moves, Retry | None])


def needs_seal(table: Table, user: User) -> bool:
    """Anyone but the mover is refused before the rules look at a secret."""
    return table.is_at_stake and (table.seat_of(user.slug) == table.to_move or user.role == "admin")


class SealedMoves:
    def __init__(self, store: Store, history: History, commits: Commits, workers: Workers) -> None:
        self._write, self._seals = store.write, store.seals
        self._history = history
        self._commits = commits
        self._workers = workers

    async def play(self, before: Snapshot, moves: Moves, retry: Retry | None) -> Change | None:
        """Seals the moves and plays them. None if another writer came before the seal."""
        seal = Seal(before.table.public_id, now(), json.dumps([moves, retry]))
        try:
            await self._write(*self._seals.add(before.table, seal))
        except Conflict:
            return None
        return await self._open(before, seal)

    async def settle(self, match_id: str) -> None:
        """Plays the moves that another request sealed, if there are any."""
        if seal := await self._seals.of_game(match_id):
            try:
                await self._open(await self._history.latest(match_id), seal)
            except Rejected as error:
                if is_passing(error):
                    raise

    async def _open(self, before: Snapshot, seal: Seal) -> Change:
        moves, retry = _REQUEST.validate_python(json.loads(seal.request))
        try:
            change = await play_with(self._workers, before, moves, seal.time)
        except Exception as error:
            # Only what the rules would say again on any node may lift the seal.
            if is_passing(error) or isinstance(error, OSError | MemoryError):
                message = "A move is stored, and will be played shortly. Look at the game again."
                raise Rejected("unavailable", message, retry_after=1) from error
            with suppress(Conflict):
                await self._write(self._seals.remove(seal))
            raise
        # The rules are pure, so a node that opened the seal first has stored this same change.
        while not await self._commits.update(change, moves.user, retry, seal):
            if await self._seals.of_game(seal.match_id) != seal:
                break
        return change
