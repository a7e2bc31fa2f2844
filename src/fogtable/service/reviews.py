"""Reviews each finished game once, and stores what it says of each seat.

The queue is in the database, and the write that stores a review takes the game off it. So any node
may do the work, after a crash too, and only one succeeds.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import orjson

from fogtable.core.errors import Rejected, is_passing
from fogtable.core.game import Json, has_grader
from fogtable.core.lessons import Lesson, Repeated
from fogtable.core.match import Match
from fogtable.runtime.workers import Workers
from fogtable.service.analyses import replayed
from fogtable.service.history import History, record_head
from fogtable.service.snapshot import Snapshot
from fogtable.store import Store
from fogtable.store.careers import Unreviewed
from fogtable.store.database import Conflict
from fogtable.store.table import Table

log = logging.getLogger(__name__)

REVIEW_SECONDS = 5
"""How often a node looks at an empty queue, and its longest pause in a full one."""
LONGEST_GAME = 20_000
"""In moves. A longer one would keep every other player's games waiting."""

_REST = 9
"""While visitors are moving, a review is followed by a pause this many times as long."""
_ATTEMPTS = 3
_COUNTED_AT_ONCE = 50
_LONGEST_TEXT = 1000


class Reviews:
    def __init__(self, store: Store, history: History, workers: Workers) -> None:
        self._store, self._careers = store, store.careers
        self._history = history
        self._workers = workers
        self._is_busy = False
        self._failures: Counter[str] = Counter()

    async def count_old_games(self) -> None:
        """Puts the games that an earlier release finished on their players' records."""
        while tables := await self._careers.uncounted(_COUNTED_AT_ONCE):
            counts = map(self._careers.count_late, tables)
            with suppress(Conflict):  # another node is starting too
                await self._store.write(*(statement for each in counts for statement in each))

    def notice(self, versions: Sequence[Snapshot]) -> None:
        self._is_busy = self._is_busy or versions[-1].table.demo_slot is None

    async def catch_up(self) -> None:
        """Empties the queue. Hosts take turns, so that nobody waits behind another's thousands."""
        host = ""
        while game := await self._next(host):
            host, began, self._is_busy = game.table.host, time.monotonic(), False
            await self._review(game, "reviews")
            if self._is_busy:
                await asyncio.sleep(min(_REST * (time.monotonic() - began), REVIEW_SECONDS))

    async def hurry(self, public_id: str, reader: str) -> None:
        """Reviews a game now, if it waits, in the reader's queue. `catch_up` covers a failure."""
        with suppress(Rejected, OSError):
            if game := await self._careers.unreviewed(public_id):
                await self._review(game, reader)

    async def _next(self, host: str) -> Unreviewed | None:
        game = await self._careers.next_unreviewed(after=host)
        return game if game or not host else await self._next("")

    async def _review(self, game: Unreviewed, reader: str) -> None:
        table = game.table
        lessons = await self._lessons(game, reader) or [Lesson("not_reviewed")] * table.size
        statements = self._careers.add_review(table, lessons)
        if game.owes_blunders:
            totals = lessons[0].blunders, lessons[0].graded
            statements.append(self._store.standings.add_grades(table, *totals))
        with suppress(Conflict):
            await self._store.write(*statements)
        self._failures.pop(table.public_id, None)

    async def _lessons(self, game: Unreviewed, reader: str) -> list[Lesson] | None:
        """None if the game is not to be tried again."""
        table = game.table
        if table.last_action_id > LONGEST_GAME and not game.owes_blunders:
            return None
        try:
            latest = await self._history.latest(table.public_id)
            pages = [page async for page in self._history.moves(latest, reader)]
            return await self._workers.run(reader, _study, record_head(latest), pages)
        except Exception as error:
            if self._may_pass(table, error):
                raise
            log.error("%s counts without its review: %r", table.public_id, error)
            return None

    def _may_pass(self, table: Table, error: Exception) -> bool:
        if isinstance(error, Rejected) and error.code in ("rate_limited", "not_found"):
            return True  # a full queue, or a demo that has just been deleted
        # A game that kills its worker looks like an outage, and must not kill one for ever.
        self._failures[table.public_id] += 1
        is_outage = is_passing(error) or isinstance(error, OSError)
        return is_outage and self._failures[table.public_id] < _ATTEMPTS


def _study(head: Json, pages: Sequence[bytes]) -> list[Lesson]:
    return lessons_of(replayed(head, pages))


def lessons_of(match: Match) -> list[Lesson]:
    """A finished match's, in seat order."""
    review = orjson.loads(orjson.dumps(match.review()))  # what cannot be stored must fail here
    seats = match.game.seats(match.position.config)
    return [_lesson(match, review, seat) for seat in range(1, seats + 1)]


def _lesson(match: Match, review: Json, seat: int) -> Lesson:
    assert match.outcome
    cause, totals = _cause(match, review, seat), review["summary"]
    if not (has_grader(match.game) and match.last_action_id):
        return Lesson(cause)
    if "seats" in totals:
        totals = totals["seats"][seat - 1]
    elif len(match.outcome.ranks) > 1:
        totals = {}  # It counts the other seats' moves too.
    blunders, graded = int(totals.get("blunders", 0)), int(totals.get("graded", 0))
    return Lesson(cause, blunders, graded, _mistakes(match, review, seat))


def _cause(match: Match, review: Json, seat: int) -> str:
    assert match.outcome
    for move in match.moves:
        if move.type == "forfeit" and move.seat == seat:
            return str(move.cause)
    lessons = match.game.lessons
    if (cause := lessons.cause_of(match, review, seat)) and cause in lessons.causes:
        return cause
    if match.outcome.winner == seat:
        return ""
    if match.outcome.reason == "too_long":
        return "too_long"
    return "lost" if match.outcome.winner or len(match.outcome.ranks) == 1 else "no_winner"


def _mistakes(match: Match, review: Json, seat: int) -> list[Repeated]:
    movers = (move.seat for move in match.moves if move.type == "action")
    found: dict[str, Repeated] = {}
    for number, (mover, grade) in enumerate(zip(movers, review["moves"], strict=False), 1):
        if mover == seat and (mistake := match.game.lessons.mistake_in(grade)):
            name, why = (str(part)[:_LONGEST_TEXT] for part in mistake)
            times = found.pop(name).times + 1 if name in found else 1
            found[name] = Repeated(name, times, number, why)
    return list(reversed(found.values()))
