import pytest


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def shared_location(request, tmp_path_factory):
    """A database of each kind, for a module whose tests each have users of their own."""
    if request.param == "sqlite":
        return str(tmp_path_factory.mktemp("shared") / "fogtable.db")
    return request.getfixturevalue("postgres").new_database()
