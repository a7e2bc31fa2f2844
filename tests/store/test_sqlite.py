import asyncio

import apsw
import pytest

from fogtable import Rejected
from fogtable.store import open_store
from fogtable.store.accounts import User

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
    before = path.read_bytes()
    with pytest.raises(Rejected, match=cause):
        await open_store(str(path))
    assert path.read_bytes() == before
