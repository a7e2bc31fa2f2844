"""`fogtable/Minesweeper-v0`."""

import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import fogtable
import fogtable.envs
from fogtable.games.minesweeper.rules.board import MINE, find

pytestmark = pytest.mark.filterwarnings("error")

COVERED, FLAG, EXPLODED = 9, 10, 11


def make(**options):
    return gymnasium.make("fogtable/Minesweeper-v0", **options)


def started(**options):
    """A 9x9 game after its first click, and the cells of its mines."""
    env = make(**options)
    env.reset(seed=1)
    assert not env.step(40)[2]
    return env, find(env.unwrapped.match.position.state.layout, MINE)


@pytest.mark.parametrize(
    "options", [{}, {"preset": "expert", "flags": True}, {"width": 1, "height": 2, "mines": 1}]
)
def test_gymnasiums_checker_has_no_complaint(options):
    check_env(make(**options).unwrapped)


def test_a_seed_deals_the_librarys_board_with_x_and_y_in_place():
    config = {"width": 10, "height": 16, "mines": 30}
    env, match = make(**config), fogtable.new_match("minesweeper", config, seed=7)
    env.reset(seed=7)
    board, *_ = env.step(11 * 10 + 1)
    match.act({"type": "open", "x": 1, "y": 11})
    assert board[11, 1] != COVERED
    assert [["012345678#"[code] for code in row] for row in board] == match.view().board


def test_a_seed_is_honoured_on_every_reset_and_fixes_the_games_after_it():
    def layouts(env, seed):
        found = []
        for each in (seed, None, None):
            env.reset(seed=each)
            random.random(), np.random.random()
            env.step(0)
            found.append(env.unwrapped.match.position.state.layout)
        return found

    env = make()
    first = layouts(env, 0)
    assert len({*first, *layouts(env, 1)}) == 6
    assert layouts(env, 0) == layouts(make(), 0) == first


def test_opening_every_safe_cell_wins_and_leaves_a_record_that_verifies():
    env, mines = started()
    rewards = []
    while safe := set(np.flatnonzero(env.unwrapped.action_masks())) - set(mines):
        _, reward, terminated, truncated, info = env.step(min(safe))
        rewards.append(reward)
    assert rewards == [0] * (len(rewards) - 1) + [1]
    assert (terminated, truncated, info["cleared"]) == (True, False, 1)
    assert not info["action_mask"].any()
    assert fogtable.verify(env.unwrapped.match.record()).outcome.winner == 1


def test_a_mine_terminates_even_on_the_last_allowed_step():
    env, mines = started(max_steps=2)
    board, reward, terminated, truncated, _ = env.step(mines[0])
    assert (board.flat[mines[0]], reward, terminated, truncated) == (EXPLODED, -1, True, False)
    assert env.step(mines[1])[1] == 0


def test_a_masked_action_changes_nothing_until_the_episode_is_truncated():
    env, _ = started(max_steps=3)
    before = env.unwrapped.match.position
    assert env.step(40)[1:4] == (0, False, False)
    _, reward, terminated, truncated, info = env.step(40)
    assert (reward, terminated, truncated, info["legal"]) == (0, False, True, False)
    assert env.unwrapped.match.position is before


def test_flagging_every_mine_wins_only_if_asked_for():
    for options, wins in [({}, False), ({"flag_win": True}, True)]:
        env, mines = started(flags=True, **options)
        board, _, terminated, _, _ = [env.step(81 + mine) for mine in mines][-1]
        assert (np.flatnonzero(board == FLAG).tolist(), terminated) == (mines, wins)


@pytest.mark.parametrize("flags", [False, True])
def test_the_mask_is_the_rules_list_of_legal_actions(flags):
    env, types = make(flags=flags, width=5, height=4, mines=3), ["open", "flag", "chord"]
    env.action_space.seed(0)
    offered = set()
    for seed in range(30):
        _, info = env.reset(seed=seed)
        while (mask := info["action_mask"]).any():
            legal = {
                20 * types.index(each["type"]) + 5 * each["y"] + each["x"]
                for each in env.unwrapped.match.legal_actions()
                if flags or each["type"] == "open"
            }
            assert set(np.flatnonzero(mask)) == legal
            offered |= {number // 20 for number in legal}
            *_, info = env.step(env.action_space.sample(mask))
            assert info["legal"]
    assert offered == ({0, 1, 2} if flags else {0})


def test_it_renders_as_text_and_as_pixels(capsys):
    env, _ = started(render_mode="ansi")
    assert "y=8" in env.render()
    started(render_mode="human")
    assert capsys.readouterr().out.count("y=8") == 2
    env = make(render_mode="rgb_array", width=5, height=3, mines=8)
    env.reset(seed=1)
    before = env.render()
    env.step(1 * 5 + 3)
    changed = (env.render() != before).any(axis=2).reshape(3, 24, 5, 24).any(axis=(1, 3))
    assert np.argwhere(changed).tolist() == [[1, 3]]


def test_it_runs_as_a_vector_environment():
    envs = gymnasium.make_vec("fogtable/Minesweeper-v0", 3)
    envs.reset(seed=0)
    boards, *_, infos = envs.step(np.array([0, 40, 80]))
    assert np.array_equal(infos["action_mask"], boards.reshape(3, 81) == COVERED)


@pytest.mark.parametrize("action", [-1, 81, 1.0, "3", None, True, np.array([1, 2])])
def test_an_action_outside_the_space_is_refused(action):
    env, _ = started()
    with pytest.raises(fogtable.Rejected, match="integer from 0 to 80"):
        env.step(action)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"mines": 81}, "do not fit"),
        ({"size": 5}, "size"),
        ({"max_steps": 0}, "max_steps"),
        ({"flags": "no"}, "flags must be true or false"),
    ],
)
def test_bad_options_are_refused_at_once(options, reason):
    with pytest.raises(fogtable.Rejected, match=reason):
        make(**options)


def test_reset_refuses_options_and_leaves_the_game_as_it_was():
    env, _ = started()
    match = env.unwrapped.match
    with pytest.raises(fogtable.Rejected, match="reset takes no options"):
        env.reset(options={"preset": "expert"})
    assert env.unwrapped.match is match


def test_before_reset_the_error_says_to_reset():
    env = make(render_mode="ansi").unwrapped
    for call in (env.action_masks, env.render, lambda: env.step(0)):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()


@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
@pytest.mark.system
def test_without_the_extra_the_error_says_what_to_install(missing):
    code = f"import sys; sys.modules['{missing}'] = None; import fogtable.envs"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].endswith('make install EXTRAS=rl or pip install ".[rl]"')
