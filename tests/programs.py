"""Programs that some tests need and that `make test` does not install."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[1] / ".tools" / "bin"


def find_program(*names, path=TOOLS):
    """The first of `names` that is installed. Without one the test skips, or in CI fails."""
    for name in names:
        if found := shutil.which(name) or shutil.which(name, path=path):
            return found
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(f"{names[0]} is not installed, and REQUIRE_PROGRAMS forbids skipping")
    pytest.skip(f"{names[0]} is not installed")
