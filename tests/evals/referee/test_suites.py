"""A released suite never changes. If one of these fails, give the changed suite a new name."""

import json
from hashlib import sha256

import pytest

from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings
from fogtable.evals.suites import find_suite
from fogtable.games.spy_alley.bots.mastermind.judgement import WEIGHTS

PINNED = {
    "beginner": "b93fb0f507941d81",
    "intermediate": "58f325640aa15cc5",
    "expert": "c1b453c669ac4a13",
    "expert-classic": "f4fa05a9da81615e",
    "spy-alley": "85c801a4dc0bbea9",
    "spy-alley-masters": "8d3e692684b99162",
}


def simple_move(trial):
    """Not a built-in bot's, since those may improve."""
    legal = trial.match.legal_actions()
    return next(each for each in legal if each.get("player_action") != "make_accusation")


def digest(suite):
    records = []
    for index in range(8):
        trial = Trial(new_settings("test", suite, "pinned"), index)
        while not trial.is_over:
            trial.submit(Reply([simple_move(trial)]))
        record = trial.match.record()
        played = (
            record["moves"]
            if record["kind"] == "minesweeper"
            else [m.get("action") for m in record["moves"]]
        )
        records.append([record["config"], record["seed"], played, record["outcome"], *trial.agents])
    return sha256(
        json.dumps([find_suite(suite).max_moves, records], sort_keys=True).encode()
    ).hexdigest()[:16]


@pytest.mark.parametrize("suite", PINNED)
def test_the_deals_and_the_opponents_are_as_released(suite):
    assert digest(suite) == PINNED[suite]


def test_the_masters_weights_are_as_released():
    """A small change to them might alter none of the games above."""
    assert sha256(WEIGHTS.read_text().strip().encode()).hexdigest()[:16] == "b68977f7cfec3a41"


@pytest.mark.parametrize(("suite", "start"), [("beginner", 2), ("intermediate", 2), ("expert", 3)])
def test_a_zero_is_opened_for_the_agent(suite, start):
    view = find_suite(suite).deal("any", 0).view()
    assert (view.board[start][start], view.flag_win) == ("0", False)


def test_the_agent_picks_its_first_click_on_the_classic_board():
    assert find_suite("expert-classic").deal("any", 0).view().cells == "#" * 480


def test_the_seats_rotate():
    assert [find_suite("spy-alley").seat(index) for index in range(5)] == [1, 2, 3, 4, 1]
