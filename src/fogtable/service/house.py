"""What the server does by itself: it enforces deadlines, and plays for the bots.

What is due is stored with each game, so any node may do it, after a restart too. The version
check in the commit lets only one succeed.
"""

import asyncio
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, product

from fogtable.core.bots import bot_names, new_bot
from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected, is_passing
from fogtable.core.game import AnyGame, Totals
from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.core.registry import games, leaderboards
from fogtable.runtime.tasks import Tasks
from fogtable.runtime.workers import Workers
from fogtable.service.accounts import house_bot
from fogtable.service.commands import Attend, Extend
from fogtable.service.heartbeat import Heartbeat
from fogtable.service.lifecycle import TableRequest
from fogtable.service.ratings import Finish, with_result
from fogtable.service.snapshot import Snapshot, known_rules
from fogtable.service.tables import Tables
from fogtable.store import Store
from fogtable.store.database import SECOND, Conflict, now

log = logging.getLogger(__name__)

_SOON = SECOND
_PER_SWEEP = 200


class House:
    def __init__(self, store: Store, tables: Tables, tasks: Tasks) -> None:
        self._store = store
        self._tables = tables
        self._tasks = tasks
        self._heartbeat = Heartbeat(store)

    def notice(self, versions: Sequence[Snapshot]) -> None:
        """Attends to a game that this node has just changed, without waiting for a sweep."""
        table = versions[-1].table
        if table.due_at and table.due_at < table.updated_at + _SOON:
            self._start(table.public_id, table.due_at)

    async def sweep(self) -> None:
        # Games that are already attended to are still due, and must not hide those behind them.
        limit = len(self._tasks) + _PER_SWEEP
        for public_id in await self._store.matches.due(known_rules(), limit, by=now()):
            self._start(public_id, 0)
        for public_id in await self._store.seals.older_than(now() - _SOON, known_rules()):
            self._tasks.start(f"settle {public_id}", partial(self._tables.settle, public_id))

    async def beat(self) -> None:
        if await self._heartbeat.beat():
            self._tasks.start("extend", self._extend_all)

    async def _extend_all(self) -> None:
        """Shows every new deadline at once. One that this misses is extended when it comes up."""
        for public_id in await self._store.matches.due(known_rules(), sys.maxsize, by=sys.maxsize):
            with suppress(Rejected):
                await self._tables.change(public_id, Extend(self._heartbeat))

    def _start(self, public_id: str, due_at: int) -> None:
        self._tasks.start(f"attend {public_id}", partial(self._attend, public_id, due_at))

    async def _attend(self, public_id: str, due_at: int | None) -> None:
        while due_at is not None and due_at < now() + _SOON:
            await asyncio.sleep(max(due_at - now(), 0) / SECOND)
            try:
                snapshot = (await self._tables.change(public_id, Attend(self._heartbeat))).after
                due_at = snapshot.table.due_at
                if snapshot.entry is None:  # it was not due after all
                    await self._store.write(self._store.matches.reschedule(snapshot.table))
            except Rejected as error:
                if error.code != "rate_limited":
                    raise
                due_at = now() + _SOON // 2  # the host's other tables fill the queue


TABLES_PER_GAME = 3
KEPT_GAMES = 200


class Demo:
    """Keeps house bots playing, so that there is always something to watch."""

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


GAMES = 1000
"""With fewer, a bot's score is so far under its win rate that a weaker player can pass it."""
_ROUND = 5


class Baselines:
    """Puts the house bots on the leaderboards, by playing them under the rated rules."""

    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers
        self._entrants = [
            (name, bot) for name, game in leaderboards().items() for bot in bot_names(game)
        ]

    async def play(self) -> None:
        """Plays what is missing, a few games for each bot in turn. Only the totals are stored."""
        while self._entrants:
            for leaderboard, bot in list(self._entrants):
                try:
                    if not await self._play_round(leaderboard, bot):
                        self._entrants.remove((leaderboard, bot))
                except Exception as error:
                    if is_passing(error):
                        raise
                    log.exception("The bot %s has no baseline on %s", bot, leaderboard)
                    self._entrants.remove((leaderboard, bot))

    async def _play_round(self, leaderboard: str, bot: str) -> bool:
        """False if the bot has no games left to play."""
        game, standings = leaderboards()[leaderboard], self._store.standings
        before = after = await standings.get(leaderboard, house_bot(bot).slug)
        for number in range(before.games, min(before.games + _ROUND, GAMES)):
            result = await self._workers.run("baselines", _play, game, leaderboard, bot, number)
            after = with_result(after, result)
        if after is not before:
            with suppress(Conflict):  # another node played the same games
                await self._store.write(*standings.update(before, after))
        return after is not before


def _play(game: AnyGame, leaderboard: str, bot: str, number: int) -> Finish:
    asked, opponents = game.leaderboards[leaderboard]
    config, _ = game.rate(asked, opponents)
    seed = f"baseline/{leaderboard}/{number}"
    seat = number % game.seats(config) + 1
    names = [*opponents[: seat - 1], bot, *opponents[seat - 1 :]]
    players = [
        new_bot(game, name, Chance(seed, f"bot/{place}")) for place, name in enumerate(names)
    ]
    match = Match(Position.first(game, config, seed))
    for _ in range(game.max_actions(config)):
        if match.to_move is None:
            break
        match.act(players[match.to_move - 1](match.position.state))
    match.halt()
    assert match.outcome
    if opponents:
        return Finish(seat, match.outcome)
    summary: Totals = match.review()["summary"]
    return Finish(seat, match.outcome, summary["blunders"], summary["graded"])
