import pytest

from tests.evals.stand_in import StandIn


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture(scope="session")
def few_certificates(tmp_path_factory):
    """Nothing here speaks TLS, and some providers' clients load every root for each request."""
    certifi = pytest.importorskip("certifi")
    first, end, _ = certifi.contents().partition("-----END CERTIFICATE-----")
    (path := tmp_path_factory.mktemp("roots") / "roots.pem").write_text(f"{first}{end}\n", "utf-8")
    return str(path)


@pytest.fixture
def provider(few_certificates, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", few_certificates)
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
