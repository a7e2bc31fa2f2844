"""One suite for both databases."""

import asyncio

import pytest

from fogtable import Rejected
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.store import database, open_store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement
from fogtable.store.lists import Filter
from fogtable.store.matches import Receipt, Saved
from fogtable.store.standings import Standing
from fogtable.store.table import LogEntry

pytestmark = pytest.mark.anyio

ADA = User("u_ada", "Ada 💣")
RULES = ["minesweeper 1"]


@pytest.fixture
async def store(location):
    opened = await open_store(location)
    await opened.write(opened.accounts.add(ADA))
    yield opened
    await opened.close()


def entry(version):
    return LogEntry({"version": version})


async def add_match(store, now=1, kind="minesweeper", demo_slot=None):
    table = lay_table(ADA, TableRequest(kind=kind), now, demo_slot).table
    await store.write(*store.matches.add(Saved(table, "the seed", {"mines": "here"}), entry(1)))
    return table


def advance(store, table, state=None, **facts):
    after = table._replace(version=table.version + 1, **facts)
    saved = Saved(after, "the seed", state or {})
    return store.write(*store.matches.update(table, saved, [entry(after.version)]))


async def test_what_is_written_is_there_for_another_connection(store, location):
    table = await add_match(store)
    await advance(store, table, {"mines": "moved"})
    other = await open_store(location)
    saved = await other.matches.load(table.public_id)
    assert saved == (table._replace(version=2), "the seed", {"mines": "moved"})
    log = await other.matches.entries(table.public_id, 0, 9)
    assert log == ['{"facts":{"version":1}}', '{"facts":{"version":2}}']
    assert await other.accounts.by_slug(ADA.slug) == ADA
    await other.close()


async def test_secrets_are_kept_apart_from_public_facts(store):
    await add_match(store)
    public = str([tuple(row) for row in await store.database.fetch("SELECT * FROM matches")])
    assert "seed_commitment" in public
    assert "the seed" not in public
    assert "here" not in public


async def test_of_many_writers_from_one_version_exactly_one_wins(store):
    table = await add_match(store)
    writes = (advance(store, table, {"writer": number}) for number in range(20))
    results = await asyncio.gather(*writes, return_exceptions=True)
    assert sum(isinstance(result, Conflict) for result in results) == 19
    assert (await store.matches.load(table.public_id)).state == {"writer": results.index(None)}


async def test_a_failed_write_is_undone_whole_and_spares_those_committed_with_it(store):
    accounts = store.accounts
    await store.write(accounts.spend_form_token("used"))
    results = await asyncio.gather(
        store.write(accounts.add(User("u_1", "kept"))),
        store.write(accounts.add(User("u_2", "undone")), accounts.spend_form_token("used")),
        store.write(accounts.add(User("u_3", "undone")), accounts.add_token("digest", "u_nobody")),
        store.write(accounts.add(User("u_4", "kept"))),
        return_exceptions=True,
    )
    assert [result is None for result in results] == [True, False, False, True]
    stored = [await accounts.by_slug(f"u_{number}") for number in range(1, 5)]
    assert [user and user.name for user in stored] == ["kept", None, None, "kept"]


async def test_a_finished_game_is_no_longer_running_or_due(store):
    table, other = await add_match(store), await add_match(store, 2)
    await add_match(store, database.now())
    assert await store.matches.due(RULES, 9, database.now()) == [table.public_id, other.public_id]
    await advance(store, table, status="lost", outcome={"winner": None}, finished_at=5, due_at=None)
    assert await store.matches.due(RULES, 9, database.now()) == [other.public_id]
    assert await store.matches.due(["chess 1", "minesweeper 2"], 9, database.now()) == []
    assert await store.matches.count_running(ADA.slug, RULES) == 2
    assert await store.matches.count_running(ADA.slug, ["minesweeper 2"]) == 0
    results = await store.lists.older(Filter(results=True), None, 9)
    assert [each.public_id for each in results] == [table.public_id]


async def test_a_demo_slot_holds_one_running_game_and_old_demos_are_forgotten_whole(store):
    real = await add_match(store)
    await advance(store, real, status="lost", finished_at=1)
    demos = []
    for time in range(2, 6):
        demos.append(await add_match(store, time, demo_slot=0))
        with pytest.raises(Conflict):
            await add_match(store, time, demo_slot=0)
        await advance(store, demos[-1], status="lost", finished_at=time)
    await store.write(store.matches.forget_demos(keep=1))
    for table in ("match_log", "match_secrets", "seats"):
        rows = await store.database.fetch(f"SELECT match_id FROM {table}")
        assert {row[0] for row in rows} == {real.public_id, demos[-1].public_id}


async def test_a_receipt_is_written_once_and_expires(store):
    receipt = Receipt("key", "body", "g_1", 2, 1)
    await store.write(store.matches.add_receipt(receipt))
    with pytest.raises(Conflict):
        await store.write(store.matches.add_receipt(receipt))
    await store.write(store.matches.forget_receipts(before=1, limit=9))
    assert await store.matches.receipt("key") == receipt
    await store.write(store.matches.forget_receipts(before=database.now(), limit=9))
    assert await store.matches.receipt("key") is None


async def test_a_standing_is_not_overwritten_from_a_stale_read(store):
    before = Standing("expert", ADA.slug)
    after = before._replace(games=1, wins=1, score=0.2)
    await store.write(*store.standings.update(before, after))
    with pytest.raises(Conflict):
        await store.write(*store.standings.update(before, before._replace(games=1)))
    assert await store.standings.best("expert", 0, 9) == [(after, ADA)]


async def test_nodes_that_start_together_migrate_once_and_agree(location):
    stores = await asyncio.gather(*(open_store(location) for _ in range(6)))
    offers = (store.accounts.shared_setting("key", str(n)) for n, store in enumerate(stores))
    assert len(set(await asyncio.gather(*offers))) == 1
    assert len(await stores[0].database.fetch("SELECT * FROM schema_version")) == 1
    for store in stores:
        await store.close()


async def test_a_later_migration_applies_whole_or_not_at_all(store, location, monkeypatch):
    shipped, add_column = database.migrations(), "ALTER TABLE users ADD COLUMN motto TEXT;"
    monkeypatch.setattr(database, "migrations", lambda: [*shipped, add_column, "NONSENSE;"])
    with pytest.raises(Rejected):
        await open_store(location)
    monkeypatch.setattr(database, "migrations", lambda: [*shipped, add_column])
    upgraded = await open_store(location)
    assert tuple((await upgraded.database.fetch("SELECT name, motto FROM users"))[0]) == (
        ADA.name,
        None,
    )
    await upgraded.close()


async def test_a_database_from_a_newer_release_is_refused_untouched(store, location):
    await store.write(Statement("UPDATE schema_version SET version = 99", ()))
    with pytest.raises(Rejected, match="newer Fogtable"):
        await open_store(location)
    assert (await store.database.fetch("SELECT version FROM schema_version"))[0][0] == 99
