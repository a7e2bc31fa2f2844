"""Reference data that lives beside the checkout, where it is present."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "shared" / "data"


def reference_lines(name):
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"the reference data ../shared/data/{name} is not here")
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]
