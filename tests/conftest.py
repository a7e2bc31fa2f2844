import pytest
from hypothesis import settings

from tests.servers import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server on SQLite, without rate limits, for every test that can share one."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture
def anyio_backend():
    return "asyncio"
