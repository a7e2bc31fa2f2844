"""Each finished game is counted and reviewed once, whatever the nodes do."""

import asyncio
from unittest.mock import AsyncMock

import pytest

from fogtable import Rejected, new_match
from fogtable.core.errors import unreachable
from fogtable.runtime.workers import Workers
from fogtable.service import reviews
from fogtable.service.careers import Careers
from fogtable.service.history import History
from fogtable.service.reviews import Reviews
from fogtable.store import database, open_store
from fogtable.store.accounts import User
from fogtable.store.database import Statement
from fogtable.store.standings import Standing
from tests.stored import SOLVER, played, resigned, saving

pytestmark = pytest.mark.anyio

ADA, BOB = User("u_ada", "Ada"), User("u_bob", "Bob")


@pytest.fixture(scope="module")
def workers():
    pool = Workers(1)
    yield pool
    pool.close()


@pytest.fixture
async def store(tmp_path):
    store = await open_store(str(tmp_path / "fogtable.db"))
    await store.write(*map(store.accounts.add, (ADA, BOB, SOLVER)))
    yield store
    await store.close()


def reviewer(store, workers):
    return Reviews(store, History(store, workers), workers)


async def totals(store, user, rated=False):
    return [tally[2:] for tally in await store.careers.last_boards(user.slug, rated, 9)]


def added_up(games):
    summaries = []
    for versions in games:
        match = new_match("minesweeper", versions[0].table.config, versions[0].position.seed)
        for version in versions[1:]:
            match.act(version.entry.move["action"])
        summaries.append({"won": bool(match.outcome.winner), **match.review()["summary"]})
    names = ("won", "blunders", "graded")
    return len(games), *(sum(each[name] for each in summaries) for name in names)


async def test_two_nodes_count_an_earlier_releases_games_once(location, workers, monkeypatch):
    unrated = [played(ADA, n + 1, ("random", "safest")[n % 2], n) for n in range(7)]
    graded, owed = (played(ADA, 9 + n, "random", n, rated=True) for n in range(2))
    # Its script is put last, so that today's statements can fill the tables that it meets.
    scripts = sorted(database.migrations(), key=lambda script: "unreviewed_games" in script)
    monkeypatch.setattr(database, "migrations", lambda: scripts)
    with monkeypatch.context() as earlier:
        earlier.setattr(database, "migrations", lambda: scripts[:-1])
        earlier.setattr("fogtable.store.matches.count_finished", lambda table: [])
        old, none = await open_store(location), Standing("beginner", ADA.slug)
        owe = "INSERT INTO ungraded_games VALUES ($1, 'beginner', 'u_ada')"
        await old.write(
            old.accounts.add(ADA),
            *saving(old, [*unrated, graded, owed, resigned(ADA, 20, "spy_alley")]),
            *old.standings.update(none, Standing("beginner", ADA.slug, 2, *added_up([graded])[1:])),
            Statement(owe, (owed[0].table.public_id,)),
        )
        await old.close()

    monkeypatch.setattr(reviews, "_COUNTED_AT_ONCE", 2)
    stores = [await open_store(location) for _ in range(2)]
    store, nodes = stores[0], [reviewer(each, workers) for each in stores]
    await asyncio.gather(*(node.count_old_games() for node in nodes))
    assert await totals(store, ADA) == [(*added_up(unrated)[:2], 0, 0)]
    await asyncio.gather(*(node.catch_up() for node in nodes))
    assert await totals(store, ADA) == [added_up(unrated)]
    assert await totals(store, ADA, rated=True) == [added_up([graded, owed])]
    assert (await store.standings.get("beginner", ADA.slug))[2:6] == added_up([graded, owed])
    assert await store.careers.waiting(ADA.slug, 9) == []
    for each in stores:
        await each.close()


async def test_hosts_take_turns_and_a_review_that_is_not_stored_is_done_again(store, workers):
    games = [resigned(ADA, time) for time in (1, 2, 3)] + [resigned(BOB, 4), resigned(BOB, 5)]
    await store.write(*saving(store, games))
    write, order = store.write, []

    async def fail_once(*statements):
        order.append([each[0].table.public_id for each in games].index(statements[0].arguments[0]))
        if len(order) == 1:
            raise unreachable("The disk is full.")
        await write(*statements)

    store.write = fail_once
    with pytest.raises(Rejected):
        await reviewer(store, workers).catch_up()
    await reviewer(store, workers).catch_up()
    assert order == [2, 2, 4, 1, 3, 0]


@pytest.mark.parametrize(("longest", "attempts"), [(1, 0), (99, 3)])
async def test_a_game_that_is_too_long_or_kills_workers_counts_without_a_review(
    store, monkeypatch, longest, attempts
):
    monkeypatch.setattr(reviews, "LONGEST_GAME", longest)
    dying = AsyncMock(**{"run.side_effect": unreachable("A worker process stopped.")})
    game, node = played(ADA, 1, "random", 0), reviewer(store, dying)
    public_id = game[0].table.public_id
    await store.write(*saving(store, [game]))
    for _ in range(5):
        await node.hurry(public_id, ADA.slug)
    assert dying.run.call_count == attempts
    assert await store.careers.losses(ADA.slug, [public_id]) == {public_id: "not_reviewed"}
    assert await totals(store, ADA) == [(1, 0, 0, 0)]


async def test_a_deleted_demo_stays_in_the_totals_and_leaves_nothing_waiting(store, workers):
    demo = [each._replace(table=each.table._replace(demo_slot=0)) for each in resigned(SOLVER, 1)]
    await store.write(*saving(store, [demo]), store.matches.forget_demos(keep=0))
    assert await totals(store, SOLVER) == [(1, 0, 0, 0)]
    assert await store.careers.waiting(SOLVER.slug, 9) == []
    assert await store.careers.next_unreviewed("") is None


async def test_only_the_last_boards_are_read_but_a_second_players_older_ones_are_found(store):
    def on_board(user, time, mines):
        return played(user, time, "random", 0, config={"mines": mines})

    games = [on_board(BOB, mines, mines) for mines in range(30, 50)] + [on_board(ADA, 99, 30)]
    await store.write(*saving(store, games))
    boards, plotted, (_, bobs) = await Careers(store, None).compare([ADA, BOB], False, "nothing")
    assert [terms.config["mines"] for terms in boards.values()] == [30, *range(49, 38, -1)]
    assert (bobs.tallies[plotted].games, bobs.results.public_ids) == (
        1,
        (games[0][0].table.public_id,),
    )
