import pytest

import fogtable
from fogtable.core.registry import find_game
from tests.games.spy_alley.tables import refusal

GAME = find_game("spy_alley")
BLUFFERS = ["bluffer"] * 3


@pytest.mark.parametrize(
    "config", [{"players": 1}, {"players": 7}, {"players": True}, {"seats": 3}]
)
def test_a_bad_config_is_refused_by_name(config):
    error = refusal(fogtable.new_match, "spy_alley", config)
    assert (error.status, error.message.split()[0]) == (400, f"config.{next(iter(config))}")


def test_a_table_is_as_large_as_asked_or_as_its_bots_need():
    assert GAME.read_config({}).players == 2
    sizes = [GAME.config_for(*asked) for asked in [({}, 1), ({}, 5), ({"players": "6"}, 3)]]
    assert [GAME.read_config(size).players for size in sizes] == [2, 5, 6]


def test_only_a_game_against_three_bluffers_or_three_masterminds_is_rated():
    config, leaderboard = GAME.rate({}, BLUFFERS)
    assert (config.players, leaderboard) == (4, "spy-alley")
    assert GAME.rate({}, ["mastermind"] * 3) == (config, "spy-alley-masters")
    mixed = ["mastermind", "bluffer", "bluffer"]
    for asked in [({}, []), ({}, mixed), ({}, BLUFFERS * 2), ({"players": 5}, BLUFFERS)]:
        assert refusal(GAME.rate, *asked).status == 400


def test_an_object_that_is_no_action_is_refused():
    assert refusal(fogtable.new_match("spy_alley").act, object()).status == 400
