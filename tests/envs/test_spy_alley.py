"""`fogtable.envs.spy_alley_v0`."""

import pickle
import random

import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo import test as pettingzoo_test

import fogtable
from fogtable.envs import spy_alley_v0
from fogtable.envs.spy_alley_observations import Observer

pytestmark = pytest.mark.filterwarnings("error")

ROLL_DIE, PASS, FIRST_DISGUISES, FIRST_ACCUSATION = 0, 1, 30, 219
NATIONALITIES = ["french", "german", "spanish", "italian", "american", "russian"]


def started(players=3, seed=0, **options):
    env = spy_alley_v0.env(players=players, **options)
    env.reset(seed=seed)
    return env


def play(env, seed=0):
    """Yields before each step of a long game, in which players accuse only when it is free."""
    chooser = random.Random(seed)
    for agent in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        yield agent, seen
        mask = seen["action_mask"]
        choices = np.flatnonzero(mask[:FIRST_ACCUSATION] if mask[ROLL_DIE] else mask)
        env.step(None if terminated or truncated else chooser.choice(choices))


def identity(env, agent):
    return env.observe(agent)["observation"][:6].argmax()


@pytest.mark.parametrize("players", range(2, 7))
def test_pettingzoos_checkers_have_no_complaint(players):
    env = pettingzoo.make("aec", "fogtable/spy_alley-v0", players=players)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    pettingzoo_test.api_test(env, num_cycles=200)
    pettingzoo_test.seed_test(lambda: spy_alley_v0.env(players=players))


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_mask_is_the_rules_list_of_legal_actions_all_game(players):
    env, match = started(players, seed=5), fogtable.new_match("spy_alley", {"players": players}, 5)
    chooser, kinds = random.Random(1), set()
    while not match.outcome:
        agent = env.agent_selection
        seen, _, terminated, _, _ = env.last()
        assert seen in env.observation_space(agent)
        numbers = np.flatnonzero(seen["action_mask"])
        if terminated:
            assert not numbers.size
            env.step(None)
            continue
        offered = [env.action_json(agent, number) for number in numbers]
        assert agent == f"player_{match.to_move - 1}"
        assert sorted(offered, key=str) == sorted(match.legal_actions(), key=str)
        kinds |= {action["player_action"] for action in offered}
        number = chooser.choice(numbers[numbers < FIRST_ACCUSATION] if 0 in numbers else numbers)
        env.step(number)
        match.act(env.action_json(agent, number))
    assert len(kinds) >= 7
    assert env.match.record() == match.record()


def test_the_numbers_mean_what_the_manual_says():
    env = started()
    meanings = {
        0: ["roll_die"],
        1: ["pass"],
        7: ["use_move_card", 6],
        8: ["move", 15],
        17: ["move", 28],
        18: ["choose_new_spy_identity", "french"],
        29: ["buy_equipment", ["russian password"]],
        30 + 0b101 - 1: ["buy_equipment", ["french disguise", "spanish disguise"]],
        93: ["buy_equipment", ["french codebook"]],
        218: ["buy_equipment", sorted(f"{each} key" for each in NATIONALITIES)],
        220: ["make_accusation", 3, "german"],
        219 + 6 + 4 * 1 + 3: ["confiscate_materials", 3, "german key"],
        219 + 31 + 30: ["confiscate_materials", 1, "wild card"],
    }
    assert {n: list(env.action_json("player_1", n).values()) for n in meanings} == meanings
    assert env.action_space("player_1").n == 219 + 2 * 31


def test_one_action_buys_several_items():
    env, three_disguises = started(), FIRST_DISGUISES + 0b111 - 1
    agent, before = next(step for step in play(env) if step[1]["action_mask"][three_disguises])
    env.step(three_disguises)
    change = env.observe(agent)["observation"] - before["observation"]
    assert np.flatnonzero(change[27 + 38 : 27 + 62]).tolist() == [1, 5, 9]
    assert change[27 + 2] == pytest.approx(-15 / 250)


def test_an_observation_holds_what_the_manual_says():
    env = started()
    for agent, seen in play(env):
        if agent == "player_1" and seen["action_mask"][2:8].sum() > 1:
            break
    view, numbers = env.match.view(2), seen["observation"]
    assert NATIONALITIES[numbers[:6].argmax()] == view.me.identity
    assert numbers[6:12] * 6 == pytest.approx([view.me.move_cards.count(n) for n in range(1, 7)])
    assert numbers[18:27] == pytest.approx(
        [1, *[0] * 6, view.move_pile_size / 36, view.gift_pile_size / 52]
    )
    for block, seat in zip(numbers[27:].reshape(3, 99), [2, 3, 1], strict=True):
        spy = view.players[seat - 1]
        counts = [1, int(seat == 2), spy.money, spy.wild_cards, spy.move_card_count]
        assert block[:5] * [1, 1, 250, 4, 36] == pytest.approx(counts)
        assert (block[5:38].argmax(), block[38:62].sum()) == (spy.location, len(spy.equipment))
        assert block[74:80] * 10 == pytest.approx(spy.dossier.habits.bought)


@pytest.mark.parametrize("seed", range(10))
def test_an_agent_observes_the_secrets_of_its_view_and_no_others_even_once_it_is_out(seed):
    def named(numbers):
        return {NATIONALITIES[place] for place in np.flatnonzero(numbers)}

    env, chooser = started(5, seed), random.Random(seed)
    for _ in env.agent_iter():
        match = env.match
        for seat, agent in enumerate(env.possible_agents, 1):
            view, numbers = match.view(seat), env.observe(agent)["observation"]
            me = view.players[seat - 1]
            assert named(numbers[:6]) == {me.identity} - {None}
            assert numbers[6:12].sum() * 6 == pytest.approx(len(me.move_cards or ()))
            assert named(numbers[12:18]) == view.out_of_play
        choices = np.flatnonzero(env.last()[0]["action_mask"])
        env.step(chooser.choice(choices) if choices.size else None)


def test_dealing_the_secrets_again_changes_nothing_that_an_agent_observes():
    env, moved_for_others = started(4), False
    for step, _ in enumerate(play(env)):
        if step % 25 or (match := env.match).outcome:
            continue
        game, state = match.game, match.position.state
        for seat, agent in enumerate(env.possible_agents, 1):
            twin = game.shuffle_secrets(state, seat, fogtable.Chance("twin", step))
            seen, other = env.observe(agent), seat % 4 + 1
            assert np.array_equal(seen["observation"], Observer(4).observe(twin, seat))
            assert seen["action_mask"].any() == (seat == match.to_move)
            views = [Observer(4).observe(each, other) for each in (state, twin)]
            moved_for_others |= not np.array_equal(*views)
    assert moved_for_others


def test_a_seed_is_honoured_on_every_reset_and_fixes_the_games_after_it():
    def deals(env, seed):
        found = []
        for each in (seed, None, None):
            env.reset(seed=each)
            random.random(), np.random.random()
            found.append(env.match.position.state.board)
            env.step(ROLL_DIE)
        return found

    env = started()
    first = deals(env, 0)
    assert len({*first, *deals(env, 1)}) == 6
    assert deals(env, 0) == deals(started(), 0) == first


def test_losers_terminate_as_they_go_out_and_the_rewards_sum_to_zero():
    env = started()
    env.step(FIRST_ACCUSATION + identity(env, "player_1"))
    assert (env.agent_selection, *env.last()[1:4]) == ("player_1", -0.5, True, False)
    env.step(None)
    assert (env.agent_selection, *env.last()[1:4]) == ("player_0", 0, False, False)
    env.step(18 + identity(env, "player_0"))
    env.step(FIRST_ACCUSATION + identity(env, "player_0"))
    assert {agent: env.last()[1:4] for agent, _ in play(env)} == {
        "player_0": (-0.5, True, False),
        "player_2": (1, True, False),
    }
    assert fogtable.verify(env.match.record()).outcome.winner == 3


def test_a_game_that_runs_too_long_is_truncated_and_earns_nothing():
    env = started(max_steps=10)
    results = [env.last()[1:4] for _ in play(env)]
    assert results == [(0, False, False)] * 10 + [(0, False, True)] * 3


def test_a_masked_action_forfeits_and_the_others_play_on():
    env = started()
    env.step(PASS)
    _, reward, terminated, _, info = env.last()
    assert (env.agent_selection, reward, terminated) == ("player_0", -0.5, True)
    assert "pass is not possible now" in info["illegal_move"]
    assert {agent for agent, _ in play(env)} == set(env.possible_agents)
    assert fogtable.verify(env.match.record()).outcome.ranks[0] == 3


def test_changing_what_it_returns_does_not_change_the_environment():
    env = started()
    expected = {name: array.copy() for name, array in env.last()[0].items()}
    for array in env.last()[0].values():
        array[:] = 0
    np.testing.assert_equal(env.last()[0], expected)


def test_a_pickled_game_goes_on_the_same_way():
    env = started(max_steps=50)
    env.step(ROLL_DIE)
    copy = pickle.loads(pickle.dumps(env))
    np.testing.assert_equal(list(play(copy)), list(play(env)))


def test_it_renders_what_a_spectator_sees(capsys):
    env = started(render_mode="ansi")
    assert env.render() == env.match.game.text(env.match.view(None))
    started(render_mode="human").step(ROLL_DIE)
    assert capsys.readouterr().out.count("3 players") == 2


def test_misuse_is_refused_with_its_reason():
    for options in ({"players": 1}, {"players": 7}, {"max_steps": "9"}, {"render_mode": "3d"}):
        with pytest.raises(fogtable.Rejected, match=next(iter(options))):
            spy_alley_v0.env(**options)
    for action in (-1, 281, None):
        with pytest.raises(fogtable.Rejected, match="integer from 0 to 280"):
            started().step(action)
    fresh = spy_alley_v0.env()
    for too_soon in (lambda: fresh.step(ROLL_DIE), fresh.agent_iter):
        with pytest.raises(ResetNeeded):
            too_soon()


def test_reset_refuses_options_and_nothing_works_before_it():
    env = spy_alley_v0.env(render_mode="ansi")
    with pytest.raises(fogtable.Rejected, match="reset takes no options"):
        env.reset(options={"players": 6})
    for call in (env.last, env.render, lambda: env.observe("player_0"), lambda: env.match):
        with pytest.raises(ResetNeeded):
            call()
