import asyncio
from contextlib import closing

import apsw
import pytest

from fogtable import Rejected
from fogtable.store import open_store, sqlite
from fogtable.store.accounts import User
from fogtable.store.database import Statement
from fogtable.store.transfer import back_up

pytestmark = pytest.mark.anyio


async def test_writes_that_wait_together_share_one_commit(tmp_path):
    store = await open_store(str(tmp_path / "new" / "folder" / "fogtable.db"))
    commits = []
    store.database._writer.set_commit_hook(lambda: commits.append(1) or False)
    await asyncio.gather(*(store.write(store.accounts.add(User(f"u_{n}", "A"))) for n in range(50)))
    assert (len(commits), len(await store.database.fetch("SELECT * FROM users"))) == (1, 50)
    await store.close()


async def test_a_write_waits_for_another_process_without_blocking_reads(tmp_path):
    store = await open_store(str(tmp_path / "fogtable.db"))
    other = apsw.Connection(str(tmp_path / "fogtable.db"))
    other.execute("BEGIN IMMEDIATE")
    write = asyncio.create_task(store.write(store.accounts.add(User("u_1", "A"))))
    await asyncio.sleep(0.05)
    assert (write.done(), await store.accounts.by_slug("u_1")) == (False, None)
    other.execute("COMMIT")
    await write
    assert await store.accounts.by_slug("u_1")
    await store.close()


async def test_only_its_owner_can_read_the_file(tmp_path):
    store = await open_store(str(tmp_path / "fogtable.db"))
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}
    await store.close()


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("CREATE TABLE recipes (name)", "other program"),
        ("CREATE TABLE schema_version (version); INSERT INTO schema_version VALUES (99)", "newer"),
        (None, "not a database"),
    ],
)
async def test_a_file_that_is_not_ours_keeps_every_byte(tmp_path, sql, cause):
    path = tmp_path / "theirs.db"
    apsw.Connection(str(path)).execute(sql) if sql else path.write_text("Dear diary" * 100)
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(Rejected, match=cause):
        await open_store(str(path))
    assert (path.read_bytes(), path.stat().st_mode) == before


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o666, 0o600), (0o640, 0o640)])
async def test_a_file_that_anyone_could_read_is_made_private(tmp_path, before, after):
    path = tmp_path / "fogtable.db"
    path.touch()
    path.chmod(before)
    store = await open_store(str(path))
    assert [each.stat().st_mode & 0o777 for each in tmp_path.iterdir()] == [after] * 3
    await store.close()


async def test_a_lock_is_waited_out_once_and_not_by_each_write_in_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "TIMEOUT_SECONDS", 0.05)
    store = await open_store(str(tmp_path / "fogtable.db"))
    other = apsw.Connection(str(tmp_path / "fogtable.db"))
    other.execute("BEGIN IMMEDIATE")
    with pytest.raises(Rejected, match="not available"):
        await store.database.check()
    monkeypatch.setattr(sqlite, "TIMEOUT_SECONDS", 3600)
    store.database._locked_since -= 3600  # as if that first wait had been so long
    with pytest.raises(Rejected, match="not available"):
        await asyncio.wait_for(store.write(store.accounts.add(User("u_1", "A"))), 30)
    other.execute("COMMIT")
    await store.database.check()
    await store.write(store.accounts.add(User("u_1", "A")))
    await store.close()


PAGE = 4096


async def filled(path):
    """Makes a database with a value that spans pages, and gives its bytes."""
    store = await open_store(str(path))
    await store.write(Statement("INSERT INTO settings VALUES ('long', $1)", ("x" * 3 * PAGE,)))
    await store.close()
    with closing(apsw.Connection(str(path))) as connection:
        connection.execute("VACUUM")  # a free page holds nothing to lose
    return path.read_bytes()


def zeroed(whole, start):
    return whole[:start] + bytes(PAGE) + whole[start + PAGE :]


async def test_whichever_page_is_zeroed_there_is_no_backup(tmp_path):
    whole = await filled(tmp_path / "sound.db")
    back_up(tmp_path / "sound.db", tmp_path / "sound-copy.db")
    for start in range(0, len(whole), PAGE):
        (tmp_path / f"{start}.db").write_bytes(zeroed(whole, start))
        with pytest.raises(Rejected, match="damaged"):
            back_up(tmp_path / f"{start}.db", tmp_path / "copy.db")
        assert not (tmp_path / "copy.db").exists()


async def test_damage_that_no_request_has_met_fails_the_health_check(tmp_path, caplog):
    path = tmp_path / "fogtable.db"
    whole = await filled(path)
    path.write_bytes(zeroed(whole, whole.rindex(b"x" * 1000) // PAGE * PAGE))
    store = await open_store(str(path))
    with pytest.raises(Rejected, match="not available"):
        async with asyncio.timeout(30):
            while True:
                await store.database.check()
    assert "is damaged. Restore a backup" in caplog.text
    await store.close()
