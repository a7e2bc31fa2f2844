"""Whether a move in a rated game is accepted never depends on a secret."""

import asyncio
from unittest.mock import AsyncMock

import pytest

from fogtable import Rejected
from fogtable.games.minesweeper.rules.board import find
from fogtable.service import tables
from fogtable.service.commands import BatchRequest
from fogtable.service.reviews import Reviews
from fogtable.service.tables import Retry
from fogtable.store.database import Statement
from tests.nodes import create, reaches, sign_up, start_node

pytestmark = pytest.mark.anyio

FLAG = {"type": "flag", "x": 0, "y": 0}


@pytest.fixture
async def node(shared_location, monkeypatch):
    monkeypatch.setattr(Reviews, "_lessons", AsyncMock(return_value=None))  # spares a worker
    async with start_node(shared_location) as running:
        yield running


async def at_a_guess(node):
    """A user, their rated game at version 2, and the opening of a mine and of a safe cell."""
    ada = await sign_up(node)
    game = await create(node, ada, config={"preset": "expert"}, rated=True)
    state = (await node.tables.act(game, ada, {"type": "open", "x": 4, "y": 4})).position.state
    moves = {
        state.layout[cell] == "*": {"type": "open", "x": cell % 30, "y": cell // 30}
        for cell in find(state.cells, "#")
    }
    return ada, game, moves[True], moves[False]


async def assert_lost_once(node, user, game):
    table = (await reaches(node, game, 3)).table
    standing = await node.store.standings.get("expert", user.slug)
    assert (table.outcome["reason"], table.version) == ("mine", 3)
    assert (standing.games, standing.running) == (1, 0)


def hold_commits(node):
    """Gives an event that is set once a move has been played, and one that lets it commit."""
    played, go_on, commit = asyncio.Event(), asyncio.Event(), node.tables._commit

    async def held(*arguments):
        node.tables._commit = commit
        played.set()
        await go_on.wait()
        return await commit(*arguments)

    node.tables._commit = held
    return played, go_on


async def test_a_mine_counts_though_only_a_fatal_moves_write_fails(node):
    ada, game, mine, safe = await at_a_guess(node)
    retry = Retry.of("key", ada.slug, "open", mine)
    await node.store.write(Statement("ALTER TABLE tallies RENAME TO away", ()))
    with pytest.raises(Exception, match="tallies"):
        await node.tables.act(game, ada, mine, retry)
    await node.store.write(Statement("ALTER TABLE away RENAME TO tallies", ()))
    with pytest.raises(Rejected, match="game is over"):
        await node.tables.act(game, ada, safe)
    assert (await node.tables.act(game, ada, mine, retry)).table.status == "lost"
    await assert_lost_once(node, ada, game)


@pytest.mark.parametrize("fault", [MemoryError(), Rejected("rate_limited", "The queue is full.")])
async def test_a_move_that_cannot_be_played_yet_stays_sealed(node, monkeypatch, fault):
    ada, game, mine, safe = await at_a_guess(node)
    with monkeypatch.context() as failing:
        failing.setattr(tables, "play_with", AsyncMock(side_effect=fault))
        for action in (mine, safe):
            with pytest.raises(Rejected, match="will be played shortly"):
                await node.tables.act(game, ada, action)
    await assert_lost_once(node, ada, game)


async def test_the_house_plays_a_mine_whose_request_was_cancelled(node):
    ada, game, mine, _ = await at_a_guess(node)
    played, _ = hold_commits(node)
    request = asyncio.create_task(node.tables.act(game, ada, mine))
    await played.wait()
    request.cancel()
    await assert_lost_once(node, ada, game)


@pytest.mark.parametrize("rival", ["a move", "resigning"])
async def test_nothing_on_another_node_overtakes_a_batch_in_play(node, shared_location, rival):
    ada, game, mine, safe = await at_a_guess(node)
    async with start_node(shared_location) as other:
        played, go_on = hold_commits(node)
        request = BatchRequest(actions=[mine, safe], last_action_id=1)
        batch = asyncio.create_task(node.tables.batch(game, ada, request))
        await played.wait()
        if rival == "a move":
            with pytest.raises(Rejected, match="last_action_id is 2"):
                await other.tables.act(game, ada, {**safe, "last_action_id": 1})
            await assert_lost_once(node, ada, game)
        else:
            assert (await other.tables.end(game, ada)).table.outcome["reason"] == "mine"
        go_on.set()
        stored = await node.history.at(await node.history.latest(game), 3, ada.slug)
        assert (await batch).after.to_json(ada.slug) == stored.to_json(ada.slug)
        assert (await node.store.standings.get("expert", ada.slug)).games == 1


async def test_a_refusal_leaves_no_seal_and_does_not_use_up_its_key(node):
    ada, game, _, safe = await at_a_guess(node)
    retry, eve = Retry.of("key", ada.slug, "open", None), await sign_up(node)
    for user, action in [(ada, {**FLAG, "x": 2**70, "comment": "\ud800"}), (eve, FLAG)]:
        with pytest.raises(Rejected):
            await node.tables.act(game, user, action, retry)
        assert await node.store.seals.of_game(game) is None
    assert (await node.tables.act(game, ada, safe, retry)).table.version == 3


async def test_a_bot_does_not_forfeit_for_the_servers_fault(node):
    ada, asked = await sign_up(node), asyncio.Event()

    async def fail(*job):
        asked.set()
        raise OSError("Too many open files")

    node.workers.run = fail
    game = await create(node, ada, "spy_alley", bots=["bluffer"] * 3, rated=True)
    await node.tables.end(game, ada)
    await asked.wait()
    # The house holds the game's lock, so this comes after whatever it made of the fault.
    assert (await node.tables.end(game, ada)).table.version == 2
