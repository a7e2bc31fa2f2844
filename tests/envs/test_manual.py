"""The examples in the manual run."""

import re

from tests.manual import blocks


def test_the_examples_play_to_the_end(capsys):
    vector, scaling, spy_alley = blocks("docs/environments.md", "python")
    exec(vector, {})
    assert re.match(r"\d{4} games ended", capsys.readouterr().out)
    exec(scaling, {})
    assert capsys.readouterr().out == f"A covered cell is {9 / 13:.2f}\n"
    exec(spy_alley, {})
    assert re.search(r"^player_\d 1\.0$", capsys.readouterr().out, re.M)
