"""The examples in the manual run."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "environments.md"


def test_the_examples_play_to_the_end(capsys):
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    minesweeper, vector, scaling, spy_alley = examples
    exec(minesweeper, {})
    assert "blunders" in capsys.readouterr().out
    exec(vector, {})
    assert re.match(r"\d{4} games ended", capsys.readouterr().out)
    exec(scaling, {})
    assert capsys.readouterr().out == f"A covered cell is {9 / 13:.2f}\n"
    exec(spy_alley, {})
    assert re.search(r"^player_\d 1\.0$", capsys.readouterr().out, re.M)
