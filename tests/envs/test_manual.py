"""The examples in the manual run."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "environments.md"


def test_both_examples_play_to_the_end(capsys):
    minesweeper, spy_alley = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    exec(minesweeper, {})
    assert "blunders" in capsys.readouterr().out
    exec(spy_alley, {})
    assert re.search(r"^player_\d 1\.0$", capsys.readouterr().out, re.M)
