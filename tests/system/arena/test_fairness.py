"""A caller whose queue of heavy work is full holds up nobody else, and gains nothing."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from fogtable import Rejected
from fogtable.games.minesweeper.rules.board import find
from fogtable.runtime.workers import MAX_WAITING_JOBS, Workers
from fogtable.service.node import run_node
from tests.nodes import create, sign_up

pytestmark = pytest.mark.anyio

FIRST = {"type": "open", "x": 4, "y": 4}


@pytest.fixture
async def node(tmp_path):
    async with run_node(str(tmp_path / "fogtable.db"), Workers(), limited=False) as running:
        yield running


@asynccontextmanager
async def backlog(node, owner, jobs):
    async def job():
        async with node.workers.turn(owner):
            await asyncio.Event().wait()

    waiting = [asyncio.create_task(job()) for _ in range(jobs)]
    await asyncio.sleep(0)
    try:
        async with asyncio.timeout(60):
            yield
    finally:
        for task in waiting:
            task.cancel()


async def test_a_fatal_move_in_a_rated_game_counts_even_if_it_cannot_be_graded_yet(node):
    ada = await sign_up(node)
    game = await create(node, ada, config={"preset": "expert"}, rated=True)
    opened = await node.tables.act(game, ada, FIRST)
    y, x = divmod(find(opened.position.state.layout, "*")[0], 30)
    async with backlog(node, ada.slug, MAX_WAITING_JOBS):
        lost = await node.tables.act(game, ada, {"type": "open", "x": x, "y": y})
        standing = await node.store.standings.get("expert", ada.slug)
        assert (lost.table.status, standing.games, standing.graded) == ("lost", 1, 0)
    await asyncio.sleep(0)
    await asyncio.gather(node.reviews.catch_up(), node.reviews.catch_up())
    assert (await node.store.standings.get("expert", ada.slug)).graded == 1


async def test_a_strangers_backlog_holds_up_neither_a_game_nor_its_review(node):
    ada, eve = await sign_up(node), await sign_up(node)
    game = await create(node, ada, config={"no_guess": True})
    async with backlog(node, eve.slug, 1):
        with pytest.raises(Rejected, match="no seat"):
            await node.tables.act(game, eve, FIRST)
        await node.tables.end(game, ada)
        hers = asyncio.create_task(node.analyses.review(game, eve.slug))
        await asyncio.sleep(0.05)
        review = await node.analyses.review(game, ada.slug)
    assert (await hers).read() == review.read()


async def test_hundreds_of_waiting_bots_hide_nobodys_deadline(node):
    ada, eve = await sign_up(node), await sign_up(node)
    async with backlog(node, f"bots of {eve.slug}", 1):
        for _ in range(250):
            await node.tables.end(await create(node, eve, "spy_alley", bots=["random"] * 2), eve)
        game = await node.history.latest(await create(node, ada, turn_seconds=1.5))
        assert (
            await node.feed.wait(game, lambda snapshot: snapshot.table.outcome, 50, "reader")
        ).table.outcome
