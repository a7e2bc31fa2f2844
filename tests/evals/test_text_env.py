"""`fogtable.TextEnv`. That it agrees with `fogtable eval` is tested with the models."""

import copy
import json
import pickle
import re
from random import Random

import numpy as np
import pytest

from fogtable import Chance, Outcome, Rejected, TextEnv, verify
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings
from tests.evals import test_plugins
from tests.example import LiarsDice

install = test_plugins.install

CHALLENGE = {"type": "challenge"}


class Dice(LiarsDice):
    """It pays chips, and its bot is a closure that remembers how often it has moved."""

    kind = "dice"

    @property
    def bots(self):
        def sit(chance):
            turns = iter(range(99))
            return lambda view: raise_by(view, next(turns) + chance.below(3))

        return {"counting": sit}

    def outcome(self, state):
        over = state.outcome
        return over and Outcome(*over[:3], tuple(3.0 if r == 1 else -3.0 for r in over.ranks))


def raise_by(view, steps):
    last = (view.bid.count - 1) * 6 + view.bid.face - 1 if view.bid else -1
    count, face = divmod(last + 1 + steps, 6)
    return {"type": "bid", "count": count + 1, "face": face + 1} if count < 6 else CHALLENGE


@pytest.fixture(autouse=True)
def dice(install):
    install(Dice())


def reply_to(env, random):
    """Mostly a sound move, so that games last."""
    match, chance = env.match, Chance(str(random.random()))
    if random.random() < 0.1:
        return "Let me think."
    if match.game.kind == "dice":
        return raise_by(match.view(), 0)
    bot = match.game.bots["bluffer" if match.game.kind == "spy_alley" else "safest"](chance)
    return f"ANSWER: {json.dumps(match.game.dump_action(bot(match.view())))}"


def play(env, seed, most=10_000):
    steps, random = [], Random(seed)
    while len(steps) < most and not env.match.outcome:
        steps.append(env.step(reply_to(env, random)))
    return steps


@pytest.mark.parametrize(
    ("suite", "options"),
    [
        ("minesweeper", {"luck_free": True, "config": {"mines": 30}, "reward": "dense"}),
        ("minesweeper", {"luck_free": True, "config": {"mines": 30}}),
        ("spy-alley", {}),
        ("dice", {}),
        ("dice", {"self_play": True}),
    ],
)
def test_a_copy_goes_on_exactly_as_the_original(suite, options):
    env = TextEnv(suite, max_moves=30, **options)
    env.reset(seed=5)
    play(env, 0, most=4)
    assert not env.match.outcome
    copies = [copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = play(env, 1), env.match.record(), env.reset()
    if "luck_free" in options:
        assert "redeal" in [move["type"] for move in expected[1]["moves"][4:]]
    for each in copies:
        assert (play(each, 1), each.match.record(), each.reset()) == expected


def test_copies_of_an_unseeded_environment_deal_games_of_their_own():
    env = TextEnv("expert")
    assert copy.deepcopy(env).reset() != copy.deepcopy(env).reset()


def test_only_an_index_gives_an_evaluations_deal():
    env = TextEnv("expert")
    tested = [Trial(new_settings("test", "expert", 0), n).match.position.seed for n in range(20)]

    def deal(**arguments):
        env.reset(**arguments)
        return env.match.position.seed

    assert deal(index=3) == deal(seed="0", index=np.int64(3)) == tested[3]
    trained = [*(deal(seed=seed) for seed in range(20)), deal()]
    assert len({*trained, *tested}) == 41
    assert [deal(seed=np.int64(19)), deal()] == trained[-2:]


def test_seeds_give_every_seat():
    env = TextEnv("spy-alley")
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(16)} == {1, 2, 3, 4}


def test_self_play_pays_each_seat_its_payoff_once():
    env = TextEnv("dice", self_play=True)
    assert env.reset(seed=1)[1] == {"seat": 1}
    bid = env.step({"type": "bid", "count": 6, "face": 6})
    assert bid[1:] == (0, False, False, {"seat": 2, "legal": True})
    _, reward, terminated, _, info = env.step(CHALLENGE)
    assert (reward, terminated, info["won"], info["rewards"]) == (3, True, True, [-3, 3])
    assert env.step(CHALLENGE)[1:] == (0, True, False, info)


@pytest.mark.parametrize(("suite", "options"), [("dice", {}), ("spy-alley", {"max_moves": 25})])
def test_in_self_play_nothing_shown_depends_on_another_seats_secret(suite, options):
    env, random = TextEnv(suite, self_play=True, **options), Random(0)
    prompt, info = env.reset(seed=2)
    seats = set()
    while not env.match.outcome:
        assert info.keys() <= {"seat", "legal"}
        seats.add(seat := info["seat"])
        game, state = env.match.game, env.match.position.state
        other = game.shuffle_secrets(state, seat, Chance(str(random.random())))
        assert prompt.startswith(game.text(game.view(other, seat)))
        # Neither a seat's reasoning nor its refused moves may reach the next one.
        assert set(re.findall(r"secret-(\d)", prompt)) <= {str(seat)}
        reply = reply_to(env, random)
        if random.random() < 0.1:
            reply = {game.action_key: f"secret-{seat}"}
        prompt, *_, info = env.step(f"secret-{seat}\n{reply}" if type(reply) is str else reply)
    assert len(seats) == len(info["rewards"]) > 1


def test_a_puzzle_that_cannot_be_read_is_asked_once_more_for_the_form():
    env = TextEnv("puzzles", config={"level": "single"})
    env.reset(seed=0)
    prompt, *rest, _ = env.step("The top left one.")
    assert "Send only that answer" in prompt and rest == [0, False, False] and env.system == ""
    x, y = env.match.position.state.puzzle.best[0]
    assert copy.copy(env).step("Still that one.")[1:4] == (0, True, False)
    assert env.step(f'ANSWER: {{"x": {x}, "y": {y}}}')[1:4] == (1, True, False)


def test_the_move_cap_truncates_and_illegal_replies_terminate():
    env = TextEnv("expert", max_moves=1, retries=0)
    for reply, expected in [
        ({"type": "flag", "x": 29, "y": 15}, (False, True, "move_cap", True)),
        ("No.", (True, False, "illegal_moves", False)),
    ]:
        env.reset(seed=0)
        _, _, terminated, truncated, info = env.step(reply)
        assert (terminated, truncated, info["stopped_by"], info["legal"]) == expected


def test_a_game_that_its_opening_wins_is_paid_at_the_first_step():
    env = TextEnv("beginner", config={"mines": 0})
    assert "You won" in env.reset(seed=0)[0]
    assert [env.step("")[1:3] for _ in range(2)] == [(1, True), (0, True)]


def test_grades_are_the_reviews_whenever_they_are_read():
    env = TextEnv("intermediate")
    env.reset(seed=4)
    infos = [step[-1] for step in play(env, 0)]
    env.reset(seed=4)
    play(env, 0)
    late = [move for info in reversed(infos) for move in pickle.loads(pickle.dumps(info))["moves"]]
    assert all(move.pop("reward") > 0 for move in late[1:])
    late[0].pop("reward")
    assert late[::-1] == env.match.review()["moves"][1:]


def test_no_reply_makes_it_raise():
    circle, deep = [], {}
    circle.append(circle)
    for _ in range(5000):
        deep = {"x": deep}
    move = {"type": "open", "x": 0, "y": 0}
    values = [None, 5.5, b"x", object(), circle, deep, 10**5000, {1: 2}, [[]], "\ud800"]
    replies = [*values, *([v] for v in values), *(move | {k: v} for k in move for v in values)]
    replies += ["", "\0", "ANSWER: " + "[" * 10**5, [move] * 201]
    numbers = "0x" + "f" * 4000, "0x" + "f" * 1900, "9" * 5000, "NaN"
    replies += [f'ANSWER: {{"type": "open", "y": 0, "x": {x}}}' for x in numbers]
    for batch in (False, True):
        env = TextEnv("expert", batch=batch, retries=0)
        for reply in replies:
            env.reset(seed=0)
            prompt, reward, terminated, _, info = env.step(reply)
            assert (reward, terminated, info["legal"]) == (0, True, False) and prompt
    assert verify(env.match.record()).outcome.reason == "illegal_moves"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"suite": "chess"}, "suite must be one of"),
        ({"reward": "sparse"}, '"outcome" or "dense"'),
        ({"suite": "spy-alley", "reward": "dense"}, "no dense reward"),
        ({"suite": "puzzles", "reward": "dense"}, "no dense reward"),
        ({"suite": "spy-alley", "luck_free": True}, "exact odds"),
        ({"self_play": "no"}, "self_play"),
        ({"batch": "some"}, "batch"),
        ({"retries": -1}, "retries"),
        ({"max_moves": 0}, "max_moves"),
        ({"config": {"flag_win": True}}, "flag_win"),
        ({"tools": True}, "no option tools"),
    ],
)
def test_a_bad_option_is_a_clear_error(options, reason):
    with pytest.raises(Rejected, match=reason):
        TextEnv(**options)


def test_reset_comes_first_and_a_bad_one_changes_nothing():
    env = TextEnv()
    with pytest.raises(Rejected, match="Call reset"):
        env.step("")
    env.reset(seed=1)
    twin, match = copy.copy(env), env.match
    for arguments in ({"seed": 1.5}, {"seed": "s" * 201}, {"seed": 2, "index": -1}, {"index": "a"}):
        with pytest.raises(Rejected, match=r"seed|index"):
            env.reset(**arguments)
    assert env.match is match and env.reset() == twin.reset()
