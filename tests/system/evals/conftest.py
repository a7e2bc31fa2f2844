import pytest

from tests.system.evals.stand_in import StandIn


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def provider():
    pytest.importorskip("inspect_ai")
    with StandIn() as server:
        yield server
        server.shutdown()


@pytest.fixture
def function(tmp_path):
    """Writes a user's agent, and gives its name for --agent."""

    def write(source, name="agent.py"):
        (tmp_path / name).write_text(source, "utf-8")
        return f"{tmp_path / name}:play"

    return write
