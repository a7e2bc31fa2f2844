import pytest

from tests.servers import Server
from tests.system.stateless.front_end import FrontEnd


@pytest.fixture(scope="package")
def front(server):
    return FrontEnd(server.url)


@pytest.fixture(scope="package")
def front_0_2(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("dialect"), "--stateless-dialect", "0.2") as server:
        yield FrontEnd(server.url)
