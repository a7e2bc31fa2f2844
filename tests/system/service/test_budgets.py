"""Each account's daily budget of storage."""

import pytest

from fogtable import Rejected
from fogtable.service import budgets
from fogtable.service.commands import BatchRequest
from fogtable.service.tables import Retry
from fogtable.store.database import SECOND, now
from tests.nodes import create, sign_up, start_node

pytestmark = pytest.mark.anyio

FLAG = {"type": "flag", "x": 0, "y": 0, "comment": "💣" * 500}
LARGE = {"width": 256, "height": 256}


def small_budget(location):
    return start_node(location, limited=True, daily_bytes=150_000)


async def refusal_of(request):
    with pytest.raises(Rejected, match=r"budget of 0\.15 MB") as caught:
        await request
    assert caught.value.code == "rate_limited"
    return caught.value


async def test_over_budget_only_running_rated_games_go_on_and_any_can_be_ended(shared_location):
    async with small_budget(shared_location) as node:
        ada, bob = await sign_up(node), await sign_up(node)
        table = await create(node, bob, "spy_alley")
        rated, casual = await create(node, ada, rated=True), await create(node, ada)
        retry = Retry.of("key", ada.slug, "flag", FLAG)
        await node.tables.act(casual, ada, FLAG, retry)
        for _ in range(3):
            await create(node, ada, config=LARGE)
        await refusal_of(create(node, ada))
        await refusal_of(create(node, ada, rated=True))
        await refusal_of(node.tables.join(table, ada))
        await refusal_of(node.tables.act(casual, ada, FLAG))
        assert (await node.tables.act(casual, ada, FLAG, retry)).table.version == 2
        assert (await node.tables.act(rated, ada, FLAG)).table.version == 2
        assert (await node.tables.end(casual, ada)).table.status == "ended"
        assert await create(node, bob)


async def test_a_debt_holds_on_every_node_until_it_is_paid_off(shared_location, monkeypatch):
    async with small_budget(shared_location) as node:
        ada = await sign_up(node)
        game = await create(node, ada, rated=True)
        await node.tables.batch(game, ada, BatchRequest(actions=[FLAG] * 200))
    async with small_budget(shared_location) as node:
        wait = (await refusal_of(create(node, ada))).details["retry_after"]
        assert 2 < wait / 86_400 < 2.6  # about 480 KB, of which a day's worth was allowed
        monkeypatch.setattr(budgets, "now", lambda: now() + wait * SECOND)
        assert await create(node, ada)


async def test_the_house_charges_the_host_for_the_board_that_a_timeout_leaves(shared_location):
    async with small_budget(shared_location) as node:
        ada = await sign_up(node)
        game = await node.history.latest(await create(node, ada, config=LARGE, turn_seconds=0.1))
        await node.feed.wait(game, lambda snapshot: snapshot.table.outcome, 50, "reader")
        await create(node, ada, config=LARGE)
        await refusal_of(create(node, ada))
