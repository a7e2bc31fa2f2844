import os

import pytest
from hypothesis import settings

from fogtable.store.database import SECOND
from tests.postgres import Postgres
from tests.servers import Server, patched

# Container images often set it, and then every process that a test starts compiles all it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

QUICK_FORM = patched("fogtable.service.accounts", MIN_AGE=SECOND)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server on SQLite, without rate limits, for every test that can share one."""
    with Server(tmp_path_factory.mktemp("server"), command=QUICK_FORM) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory, postgres):
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, db=postgres.new_database(), command=QUICK_FORM) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture(params=["sqlite", "postgres"])
def host(request):
    """A shared server on each kind of database."""
    return request.getfixturevalue("server" if request.param == "sqlite" else "postgres_server")


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "fogtable.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def anyio_backend():
    return "asyncio"


def pytest_collection_modifyitems(items):
    for item in items:
        if "postgres" in item.fixturenames or "postgres" in item.name.partition("[")[2]:
            item.add_marker("system")
