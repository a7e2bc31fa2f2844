"""`fogtable/MinesweeperVector-v0`."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import fogtable
import fogtable.envs
from fogtable.envs.minefields import Minefields
from fogtable.games.minesweeper.rules.config import Config

pytestmark = pytest.mark.filterwarnings("error")

COVERED, MINE = 9, 12


def make(games=4, **options):
    return gymnasium.make_vec("fogtable/MinesweeperVector-v0", games, **options)


def mines_of(envs):
    return envs.unwrapped._fields.layouts == MINE


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "expert", "first_click": "opening", "max_steps": 9},
        {"width": 70, "height": 3, "mines": 6},
        {"width": 1, "height": 7, "mines": 2, "first_click": "opening"},
        {"width": 3, "height": 1, "mines": 2, "max_steps": 1},
        {"width": 1, "height": 1, "mines": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_it_agrees_step_for_step_with_the_hosted_rules(options, mode):
    fast = make(5, autoreset_mode=mode, **options)
    plain = gymnasium.make_vec(
        "fogtable/Minesweeper-v0", 5, vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert fast.metadata["autoreset_mode"] == plain.metadata["autoreset_mode"]
    assert fast.observation_space == plain.observation_space
    assert fast.action_space == plain.action_space
    boards, info = started = fast.reset(seed=3)
    assert data_equivalence(started, plain.reset(seed=3), exact=True)
    random, width, endings = np.random.default_rng(0), boards.shape[2], set()
    for _ in range(120):
        # Mostly safe cells, so that games get to be won, but also mines and open cells.
        lots = random.random(info["action_mask"].shape)
        lots += (random.random((5, 1)) < 0.9) * (info["action_mask"] & ~mines_of(fast))
        actions, fresh = lots.argmax(axis=1), (boards == COVERED).all(axis=(1, 2))
        boards, rewards, terminated, truncated, info = stepped = fast.step(actions)
        for game in fresh.nonzero()[0]:
            mines = [[at % width, at // width] for at in mines_of(fast)[game].nonzero()[0].tolist()]
            plain.envs[game].unwrapped.match.redeal({"mines": mines})
        expected = plain.step(actions)
        for key in ("legal", "_legal"):  # Gymnasium leaves out a key that no game has
            expected[-1].setdefault(key, np.zeros(5, bool))
        finals = [each[-1].pop("final_obs", np.array([])).tolist() for each in (stepped, expected)]
        assert data_equivalence(*finals, exact=True)
        assert data_equivalence(stepped, expected, exact=True)
        if mode == "Disabled" and (ended := terminated | truncated).any():
            boards, info = fast.reset(options={"reset_mask": ended})
            assert np.array_equal(boards, plain.reset(options={"reset_mask": ended})[0])
        assert np.array_equal(fast.action_masks(), plain.call("action_masks"))
        endings |= {*rewards[terminated], *["truncated"] * int(truncated.any())}
    assert endings >= ({"truncated", -1} if "preset" in options else {1} if options else {1, -1})


@pytest.mark.parametrize(
    ("first_click", "spared"), [("safe", [5]), ("opening", [0, 1, 2, 4, 5, 6, 8, 9, 10])]
)
def test_the_deal_spares_the_first_click_and_favours_no_other_cell(first_click, spared):
    envs = make(20_000, width=4, height=4, mines=3, first_click=first_click)
    envs.reset(seed=0)
    envs.step(np.full(20_000, 5))
    mines = mines_of(envs)
    assert set(mines.sum(axis=1)) == {3}
    assert not mines[:, spared].any()
    shares = np.delete(mines.mean(axis=0), spared)
    assert shares == pytest.approx(3 / (16 - len(spared)), abs=0.012)


def test_lots_that_tie_are_drawn_again():
    random = np.random.default_rng(0).bit_generator
    coarse = SimpleNamespace(random_raw=lambda count: random.random_raw(count) & 0x7_0000_0007)
    fields = Minefields(Config(3, 3, 4), 50)
    fields.open(np.arange(50), np.zeros(50, np.intp), SimpleNamespace(bit_generator=coarse))
    assert set((fields.layouts == MINE).sum(axis=1)) == {4}


def test_a_seed_fixes_the_games_and_what_was_returned_is_never_changed():
    def play(envs, seed):
        return [envs.reset(seed=seed), *(envs.step([cell] * 4) for cell in range(0, 81, 4))]

    envs = make()
    first, other = play(envs, 1), play(envs, 2)
    assert data_equivalence(first, play(envs, 1), exact=True)
    assert not data_equivalence(first, other)
    assert (first[0][0] == COVERED).all()
    assert len({board.tobytes() for board in first[3][0]}) == 4


def test_it_works_under_gymnasiums_wrappers_and_renders():
    envs = RecordEpisodeStatistics(make(2, width=2, height=1, mines=1, render_mode="rgb_array"))
    envs.reset(seed=0)
    assert envs.step(envs.action_space.sample())[-1]["episode"]["r"].tolist() == [1, 1]
    assert [frame.shape for frame in envs.render()] == [(24, 48, 3)] * 2


@pytest.mark.parametrize(
    "actions", [[0, 0, 0], [0, 0, 0, 81], [0, 0, 0, -1], [0.0] * 4, [True] * 4, 0, None, [[0], 0]]
)
def test_actions_outside_the_space_are_refused_and_change_nothing(actions):
    envs = make()
    envs.reset(seed=0)
    with pytest.raises(fogtable.Rejected, match="4 integers, each from 0 to 80"):
        envs.step(actions)
    assert envs.action_masks().all()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"flags": True}, "fogtable/Minesweeper-v0"),
        ({"no_guess": True}, "fogtable/Minesweeper-v0"),
        ({"autoreset_mode": "Never"}, "NextStep, SameStep, Disabled"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"render_mode": "human"}, "render_mode"),
        ({"size": 5}, "size"),
        ({"max_steps": 0}, "max_steps"),
        ({"games": 0}, "num_envs"),
        ({"games": 10**9}, "at most 828,504"),
    ],
)
def test_options_that_it_cannot_honour_are_refused(options, reason):
    with pytest.raises(fogtable.Rejected, match=reason):
        make(**options)


def test_max_episode_steps_truncates_and_a_reset_mask_starts_the_count_again():
    envs = make(2, max_episode_steps=2, autoreset_mode="Disabled", preset="expert")
    envs.reset(seed=0)
    envs.step([0, 0])
    boards, _ = envs.reset(options={"reset_mask": np.array([True, False])})
    assert (boards == COVERED).all(axis=(1, 2)).tolist() == [True, False]
    assert envs.step([0, 0])[3].tolist() == [False, True]
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
        envs.step([1, 1])


def test_reset_comes_first_and_takes_one_seed_and_no_option_but_a_mask():
    envs = make()
    masks = ({"options": {"reset_mask": mask}} for mask in (np.ones(4), np.ones(3, bool), True))
    for arguments in ({"options": {"preset": "expert"}}, {"seed": [1, 2, 3, 4]}, *masks):
        with pytest.raises(fogtable.Rejected):
            envs.reset(**arguments)
    for call in (envs.action_masks, envs.render, lambda: envs.step([0] * 4)):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()
