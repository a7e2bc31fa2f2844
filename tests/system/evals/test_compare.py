"""`fogtable compare`, on runs whose results the tests choose."""

import json

import pytest

from fogtable import Rejected
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import writing
from fogtable.evals.runs.settings import new_settings
from tests.system.evals.commands import fogtable

COUNTS = ("blunders", "graded", "moves", "illegal_moves", "input_tokens", "output_tokens")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Makes a run from a string of wins and losses. A dot is an unfinished game."""
    monkeypatch.chdir(tmp_path)

    def make(name, wins, luck_free=None, suite="beginner", seed="0", **others):
        settings = new_settings("bot", suite, seed, luck_free=luck_free is not None, **others)
        with writing(tmp_path / name, settings, len(wins)) as folder:
            for index in reversed(range(len(wins))):
                if wins[index] != ".":
                    facts = {"won": wins[index] == "1", "luck_free": luck_free, "ending": "mine"}
                    folder.add(
                        Result(index=index, seat=1, **facts, **dict.fromkeys(COUNTS, 0)), b""
                    )
        return name

    return make


def compare(first, second):
    return json.loads(fogtable("compare", first, second, "--json"))


def test_pairing_settles_what_separate_intervals_cannot(run):
    new, old = run("new", "1" * 55 + "0" * 45), run("old", "1" * 45 + "0" * 55)
    found = compare(new, old)
    assert found["difference"] == pytest.approx(0.1)
    assert 0 < found["interval"][0] < 0.1 < found["interval"][1] < 0.2
    assert (found["settled"], found["more_games"], found["measure"]) == (True, 0, "win_rate")
    assert compare(old, new)["interval"] == pytest.approx([-end for end in found["interval"][::-1]])
    assert "new is better" in fogtable("compare", old, new)


def test_a_close_call_says_how_many_more_games_would_settle_it(run):
    new, old = run("new", "1111100" + "0" * 13), run("old", "0000011" + "0" * 13)
    found = compare(new, old)
    assert not found["settled"]
    assert 80 < found["more_games"] < 150
    assert f"--games {20 + found['more_games']}" in fogtable("compare", new, old)


def test_two_agents_that_lose_every_game_keep_an_interval(run):
    found = compare(run("one", "0" * 20), run("other", "0" * 20))
    assert (found["difference"], found["more_games"]) == (0, None)
    assert found["interval"][0] < -0.14 and found["interval"][1] > 0.14
    assert "No difference was seen" in fogtable("compare", "one", "other")


def test_luck_free_scores_are_used_when_both_runs_have_them(run):
    good, bad, plain = run("good", "00", 0.75), run("bad", "10", 0.25), run("plain", "10")
    assert compare(good, bad)["difference"] == 0.5
    assert fogtable("compare", good, bad).startswith("Luck-free scores")
    assert compare(good, plain)["difference"] == -0.5
    assert "Only one run has luck-free scores" in fogtable("compare", good, plain)


def test_only_the_games_that_both_finished_count(run):
    found = compare(run("one", "1.0111"), run("other", "010.", retries=0))
    assert (found["games"], found["difference"]) == (2, 0.5)
    warnings = " ".join(found["warnings"])
    assert all(part in warnings for part in ("lacks 1", "3 of one's", "retries is 3 and 0"))


@pytest.mark.parametrize("other", [{"seed": "1"}, {"suite": "expert"}])
def test_runs_on_different_deals_are_refused(run, other):
    with pytest.raises(Rejected, match=f"different deals: the {next(iter(other))} is"):
        compare(run("one", "1"), run("other", "1", **other))


def test_what_cannot_be_compared_is_named(run):
    with pytest.raises(Rejected, match="no finished game in common"):
        compare(run("one", "1."), run("other", ".1"))
    with pytest.raises(Rejected, match="nowhere is not a run"):
        compare("one", "nowhere")
