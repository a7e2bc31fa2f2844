"""How reports write a share and an agent."""

import pytest

from fogtable.core.intervals import wilson
from fogtable.evals.measures import WIN_RATE
from fogtable.evals.names import entrant_names
from fogtable.evals.report.numbers import percent, show_gap
from fogtable.site.replay import MAX_NAME


@pytest.mark.parametrize(
    ("share", "written", "gap"),
    [
        (0, "0.0%", "+0.0"),
        (-1e-17, "0.0%", "+0.0"),
        (1e-7, "0.00001%", "+0.00001"),
        (0.00004, "0.004%", "+0.004"),
        (0.0004, "0.04%", "+0.04"),
        (0.5, "50.0%", "+50.0"),
        (0.9994, "99.9%", "+99.9"),
        (0.9995, "99.95%", "+99.95"),
        (1 - 1e-7, "99.99999%", "+99.99999"),
        (wilson(20, 20)[1] - 1e-16, "100.0%", "+100.0"),
    ],
)
def test_only_none_reads_as_none_and_only_all_as_all(share, written, gap):
    assert (percent(share), show_gap(WIN_RATE, share)) == (written, gap)
    assert show_gap(WIN_RATE, -share) == (gap if gap == "+0.0" else gap.replace("+", "-"))


def test_names_are_short_and_distinct():
    agents = {
        "model:openai/gpt-5-mini": "gpt-5-mini",
        "model:openai/gpt-5-nano": "openai/gpt-5-nano",
        "model:azure/gpt-5-nano": "azure/gpt-5-nano",
        "host:claude/opus": "claude/opus",
        "bot.py:play\x1b": "bot.py:play\\u001b",
    }
    assert entrant_names(list(agents)) == list(agents.values())
    assert entrant_names(["random", "bluffer", "random"]) == ["random #1", "bluffer", "random #3"]
    long = entrant_names([f"command:{'a' * 400}{middle}{'z' * 400}" for middle in "12"])
    assert len(set(long)) == 2 and all(len(name) <= MAX_NAME for name in long)
