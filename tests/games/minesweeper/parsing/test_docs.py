import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[4] / "docs"


@pytest.mark.parametrize("page", ["odds.md", "boards.md"])
def test_the_examples_go_as_shown(page):
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed
