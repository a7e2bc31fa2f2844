"""Games whose rules are not today's, and plug-ins that fail."""

from types import MappingProxyType

import pytest

from fogtable import Rejected
from fogtable.games.minesweeper.game import Minesweeper
from fogtable.service import house, tables
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.service.snapshot import known_rules
from fogtable.store.database import now
from fogtable.store.lists import Filter
from tests.nodes import create, reaches, sign_up, start_node
from tests.stored import resigned, saving

pytestmark = pytest.mark.anyio

FLAG = {"type": "flag", "x": 0, "y": 0}


class Earlier(Minesweeper):
    rules_version = 0

    def apply(self, state, action, chance):
        return super().apply(state, action._replace(x=action.x + 1), chance)


class Broken(Minesweeper):
    kind = "broken"
    demos = (({}, ("nobody",)),)
    leaderboards = MappingProxyType({"broken": ({}, ())})
    bots = MappingProxyType({"random": None})


class Sound(Minesweeper):
    demos = (({}, ("random",)),)
    bots = MappingProxyType({"random": Minesweeper().bots["random"]})


async def store_overdue(node, user, demo_slot=None, **facts):
    first = lay_table(user, TableRequest(kind="minesweeper"), 1, demo_slot)
    table = first.table._replace(**facts)
    await node.store.write(
        *node.store.matches.add(
            first.saved()._replace(table=table), first.entry._replace(facts=table._asdict())
        )
    )
    return table.public_id


@pytest.mark.parametrize("facts", [{"rules_version": 7}, {"kind": "uninstalled"}], ids=str)
async def test_a_game_without_its_rules_is_refused_left_alone_and_takes_no_room(
    location, facts, monkeypatch, caplog
):
    monkeypatch.setattr(tables, "MAX_RUNNING_GAMES", 1)
    async with start_node(location, limited=True) as node:
        ada = await sign_up(node)
        game = await store_overdue(node, ada, **facts)
        for request in (node.tables.act(game, ada, FLAG), node.tables.end(game, ada)):
            with pytest.raises(Rejected) as caught:
                await request
            assert caught.value.code == "unsupported_game"
        assert await node.store.matches.due(known_rules(), 9, now()) == []
        assert await create(node, ada)

        await node.tasks.close()  # or the node's own round could log it too
        over = [each._replace(table=each.table._replace(**facts)) for each in resigned(ada, 1)]
        await node.store.write(*saving(node.store, [over]))
        for _ in range(2):
            await node.reviews.catch_up()
        game = over[0].table.public_id
        assert await node.careers.losses(ada, [game]) == {game: "not_reviewed"}
    assert [game in message for message in caplog.messages] == [True]


async def test_a_game_goes_on_under_the_rules_that_it_began_with(location, monkeypatch, request):
    monkeypatch.setattr(Minesweeper, "earlier_rules", (Earlier,))
    known_rules.cache_clear()
    request.addfinalizer(known_rules.cache_clear)
    async with start_node(location) as node:
        ada = await sign_up(node)
        game = await store_overdue(node, ada, rules_version=0, deadline=2**60, due_at=2**60)
        assert (await node.tables.act(game, ada, FLAG)).position.state.cells.startswith("#F")
        overdue = await store_overdue(node, ada, rules_version=0)
        assert (await reaches(node, overdue, 2)).table.outcome["reason"] == "timed_out"


async def test_a_plug_ins_failure_is_logged_once_and_stops_no_other_game(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(house, "GAMES", 10)
    monkeypatch.setattr(house, "leaderboards", lambda: {"broken": Broken(), "expert": Sound()})
    monkeypatch.setattr(house, "games", lambda: [Broken(), Sound()])
    async with start_node(str(tmp_path / "fogtable.db")) as node:
        await store_overdue(node, await sign_up(node), demo_slot=0, rules_version=7)
        bots, demos = (
            house.Baselines(node.store, node.workers),
            house.Demo(node.store, node.tables),
        )
        for _ in range(2):
            await bots.play()
            await demos.refill()
        assert (await node.store.standings.get("expert", "u_bot-random")).games == 10
        listed = await node.store.lists.older(Filter(), None, 99)
    assert {table.rules_version for table in listed} == {1}
    assert {table.demo_slot for table in listed} == {0, 1, 2}
    assert caplog.messages == [
        "The bot random has no baseline on broken",
        "There will be no more demos of broken",
    ]
