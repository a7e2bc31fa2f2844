"""An outage costs nobody a game."""

import asyncio
from contextlib import asynccontextmanager, closing

import apsw
import pytest

from fogtable.service import heartbeat, lifecycle
from fogtable.service import node as wiring
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.store import is_postgres, open_store
from fogtable.store.accounts import User
from fogtable.store.database import SECOND, now
from fogtable.store.outages import Outage
from fogtable.store.postgres import connect
from tests.nodes import create, reaches, sign_up, start_node

pytestmark = pytest.mark.anyio

ADA = User("u_ada", "Ada")
HOUR = 3600 * SECOND


async def left_behind(location, beats, *requests):
    """A database whose games were created two hours ago. `beats` are in seconds after that."""
    store, then = await open_store(location), now() - 2 * HOUR
    games = [lay_table(ADA, TableRequest(**request), then) for request in requests]
    await store.write(store.accounts.add(ADA))
    for game in games:
        await store.write(*store.matches.add(game.saved(), game.entry))
    for seconds in beats:
        await store.write(*store.outages.beat(then + seconds * SECOND, 10 * SECOND))
    await store.close()
    return [game.table.public_id for game in games]


async def test_each_game_has_the_time_that_it_had_left_when_the_last_node_stopped(location):
    clocks = [{"kind": "minesweeper", "turn_seconds": seconds} for seconds in (600, 86_400, 60)]
    *running, late, waiting = await left_behind(location, [100], *clocks, {"kind": "spy_alley"})
    began = now()
    async with start_node(location) as node, start_node(location):
        for game, had in zip([*running, waiting], [500, 86_300, 3500], strict=True):
            latest = await reaches(node, game, 2)
            table = latest.table
            assert began + had * SECOND < table.deadline <= now() + (had + 5) * SECOND
            assert (table.version, table.last_action_id, table.outcome) == (2, 0, None)
            frame = (await node.history.at(latest, 2, "reader")).frame(None)
            assert [event["type"] for event in frame["events"]] == ["clock_extended"]
        assert (await reaches(node, late, 2)).table.outcome["reason"] == "timed_out"
        ended = await node.tables.end(running[0], ADA)
        assert ended.table.version == 3


async def test_a_game_is_extended_even_if_the_node_that_found_the_outage_died(location):
    request = {"kind": "minesweeper", "turn_seconds": 600}
    (game,) = await left_behind(location, [100, 7000], request)
    async with start_node(location) as node:
        table = (await reaches(node, game, 2)).table
    assert table.deadline > now() + 400 * SECOND


async def test_a_database_with_no_heartbeat_gets_no_grace(location):
    (game,) = await left_behind(location, [], {"kind": "minesweeper"})
    async with start_node(location) as node:
        assert (await reaches(node, game, 2)).table.outcome["reason"] == "timed_out"


@asynccontextmanager
async def locked(location):
    if is_postgres(location):
        connection = await connect(location)
        async with connection.transaction():
            await connection.execute("LOCK heartbeat, matches")
            yield
        await connection.close()
    else:
        with closing(apsw.Connection(location)) as connection:
            while True:
                try:
                    connection.execute("BEGIN IMMEDIATE")
                    break
                except apsw.BusyError:
                    await asyncio.sleep(0.01)
            yield


async def test_a_deadline_that_passes_while_the_database_is_away_is_put_off(location, monkeypatch):
    monkeypatch.setattr(heartbeat, "OUTAGE_SECONDS", 1)
    for module in (heartbeat, wiring):
        monkeypatch.setattr(module, "BEAT_SECONDS", 0.1)
    async with start_node(location) as node:
        while not (await node.store.database.fetch("SELECT * FROM heartbeat"))[0][0]:
            await asyncio.sleep(0.02)
        game = await create(node, await sign_up(node), turn_seconds=1.2)
        async with locked(location):
            await asyncio.sleep(1.5)
        table = (await reaches(node, game, 2)).table
    assert (table.status, table.deadline > table.updated_at) == ("playing", True)


def test_an_outage_is_given_back_once_and_only_to_a_clock_that_it_stopped():
    first = lay_table(ADA, TableRequest(kind="minesweeper", turn_seconds=100), now=0)
    outages = [Outage(10 * SECOND, 30 * SECOND)]
    extended = lifecycle.extend(first, outages, 31 * SECOND)
    assert extended.table.deadline == extended.table.due_at == 125 * SECOND
    assert lifecycle.extend(extended, outages, 32 * SECOND) is None
    moved = lifecycle.act(first, ADA, {"type": "flag", "x": 0, "y": 0}, 30 * SECOND)
    assert lifecycle.extend(moved, outages, 31 * SECOND) is None
