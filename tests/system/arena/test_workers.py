import asyncio
import os
import time
from pathlib import Path

import pytest

from fogtable import Rejected
from fogtable.runtime.workers import MAX_WAITING_JOBS, Workers

pytestmark = pytest.mark.anyio


@pytest.fixture
def workers():
    pool = Workers(2)
    yield pool
    pool.close()


def work_until(path):
    for _ in range(6000):
        if not Path(path).exists():
            time.sleep(0.01)


async def test_one_owners_hard_jobs_leave_room_for_everyone_else(workers, tmp_path):
    hard = [
        asyncio.create_task(workers.run("greedy", work_until, tmp_path / "go"))
        for _ in range(MAX_WAITING_JOBS)
    ]
    await asyncio.sleep(0)
    with pytest.raises(Rejected, match="Too many"):
        await workers.run("greedy", os.getpid)
    assert await workers.run("modest", os.getpid) != os.getpid()
    assert not any(job.done() for job in hard)
    (tmp_path / "go").touch()
    await asyncio.gather(*hard)


async def test_the_pool_recovers_from_a_dead_worker(workers):
    with pytest.raises(Rejected) as caught:
        await workers.run("unlucky", os._exit, 1)
    assert (caught.value.code, await workers.run("unlucky", abs, -1)) == ("unavailable", 1)
