"""The dense reward, and the ways in which it might be had without playing well."""

from copy import copy
from itertools import islice, pairwise
from statistics import fmean

import pytest

from fogtable import Chance, TextEnv
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.rules.board import find, grid

SEEDS = range(12)


def move(kind, cell, view):
    return {"type": kind, "x": cell % view.width, "y": cell // view.width}


def start(seed, suite="beginner", **options):
    env = TextEnv(suite, reward="dense", **options)
    env.reset(seed=seed)
    return env


def earned(env, replies):
    """`replies` is read as the game goes, so it may look at the board."""
    total = 0
    for reply in replies:
        total += (reward := env.step(reply)[1])
        assert reward >= 0  # or else ending the game, or walking away from it, would save a fine
        if env.match.outcome:
            break
    return total


def slipping(env, percent, seed=0):
    chance = Chance(f"slips {percent}", seed)
    safest, random = (env.match.game.bots[name](chance) for name in ("safest", "random"))
    while not env.match.outcome:
        yield (random if chance.below(100) < percent else safest)(env.match.view())


def exact(env):
    return slipping(env, 0)


def certain(env):
    """The moves of the exact player, up to its first guess."""
    while safe := exact_odds(view := env.match.view()).safe_cells():
        yield move("open", safe[0], view)


def nonsense(env):
    return ["Nice board!"] * 4


def toggling(env):
    view = env.match.view()
    return [move("flag", view.cells.index("#"), view)] * 20


def stalling(env):
    """Walks a flag over the board, so that positions hardly repeat."""
    view = env.match.view()
    cells = find(view.cells, "#") * 20
    walk = [cells[0], *(cell for here, there in pairwise(cells) for cell in (there, here))]
    return [move("flag", cell, view) for cell in walk]


def mean_return(player, games, **options):
    envs = ((seed, start(seed, **options)) for seed in range(games))
    return fmean(earned(env, player(env, seed)) for seed, env in envs)


def test_players_rank_by_how_well_they_play():
    means = [mean_return(lambda env, s, p=p: slipping(env, p, s), 120) for p in (0, 4, 8, 100)]
    idle = [mean_return(lambda env, s, p=p: p(env), 5) for p in (nonsense, toggling, stalling)]
    assert 1 > means[0] > means[1] > means[2] > means[3] > 0
    assert idle == [0, 0, 0]


@pytest.mark.parametrize(
    ("player", "cause"),
    [(nonsense, "illegal_moves"), (toggling, "repetition"), (stalling, "move_cap")],
)
def test_giving_up_or_stalling_in_mid_game_earns_nothing_more(player, cause):
    env = start(0, "expert", max_moves=40)
    assert earned(env, islice(exact(env), 5)) > 0
    assert (earned(env, player(env)), env.match.outcome.reason) == (0, cause)


def test_a_win_with_no_excess_risk_earns_one_and_a_loss_under_a_half():
    returns = {True: [], False: []}
    for seed in SEEDS:
        env = start(seed, "minesweeper", config={"mines": 14})
        total = earned(env, exact(env))
        returns[env.match.outcome.winner == 1].append(total)
    assert returns[True] == pytest.approx([1] * len(returns[True])) and returns[True]
    assert 0 < max(returns[False]) < 0.5


def test_a_player_who_tries_and_dies_never_earns_less_than_one_who_quits_or_dies_on_purpose():
    gains = []
    for seed in SEEDS:
        env = start(seed, config={"mines": 20})
        earned(env, certain(env))
        if not env.match.outcome:
            view, mine = env.match.view(), env.match.position.state.layout.index("*")
            assert earned(copy(env), nonsense(env)) == 0
            assert earned(copy(env), [move("open", mine, view)]) == 0
            if (gain := earned(env, exact(env))) and not env.match.outcome.winner:
                gains.append(gain)
    assert gains and min(gains) > 0


def test_illegal_replies_and_flags_add_nothing_to_a_game():
    def padded(env):
        for reply in exact(env):
            yield from ["Hmm.", {"type": "open", "x": 2, "y": 2}, *toggling(env)[:2], reply]

    for seed in SEEDS:
        plain, noisy = start(seed), start(seed, max_moves=1000)
        assert earned(noisy, padded(noisy)) == earned(plain, exact(plain))


@pytest.mark.parametrize("luck_free", [False, True])
def test_one_batch_earns_what_its_moves_do_one_by_one(luck_free):
    for seed in SEEDS:
        single, whole = (start(seed, batch=True, luck_free=luck_free) for _ in range(2))
        total = earned(single, slipping(single, 20, seed))
        moves = [each.action for each in single.match.moves[1:] if each.type == "action"]
        assert whole.step(moves)[1] == pytest.approx(total)


def test_damming_a_spread_with_flags_to_open_its_cells_one_by_one_earns_no_more():
    def damming(env):
        for reply in certain(env):
            view = env.match.view()
            around = grid(9, 9).neighbours(reply["y"] * 9 + reply["x"])
            dam = [move("flag", cell, view) for cell in around if view.cells[cell] == "#"]
            yield [*dam, reply, *dam]

    opens = 0
    for seed in SEEDS:
        plain, slow = start(seed), start(seed, batch=True, max_moves=2000)
        assert earned(slow, damming(slow)) == pytest.approx(earned(plain, certain(plain)))
        opens += sum(each.action.type == "open" for each in slow.match.moves)
        opens -= len(plain.match.moves)
    assert opens > 50


def test_a_chord_earns_what_its_opens_do_and_nothing_if_it_hits_a_mine():
    seen = set()
    for seed in SEEDS:
        env = start(seed, batch=True)
        view, layout = env.match.view(), env.match.position.state.layout
        for one in find(view.cells, "1"):
            covered = [cell for cell in grid(9, 9).neighbours(one) if view.cells[cell] == "#"]
            for flag in covered if len(covered) == 3 else ():
                chording, opening = copy(env), copy(env)
                _, pay, *_, info = chording.step(
                    [move("flag", flag, view), move("chord", one, view)]
                )
                opens = [move("open", cell, view) for cell in covered if cell != flag]
                if layout[flag] != "*":
                    assert pay == 0
                    seen.add("fatal")
                elif info["moves"][-1]["verdict"] == "safe":
                    assert pay == pytest.approx(opening.step(opens)[1])
                    seen.add("safe")
    assert seen == {"fatal", "safe"}


def test_a_lucky_blunder_costs_a_share_of_all_that_follows():
    env = start(1)
    sound = copy(env)
    assert earned(sound, certain(sound)) == pytest.approx(1)
    view, layout = env.match.view(), env.match.position.state.layout
    odds = exact_odds(view)
    cell = next(cell for cell in odds.outside_cells() if layout[cell] != "*")
    total = earned(env, [move("open", cell, view)]) + earned(env, certain(env))
    assert total == pytest.approx(float(1 - odds.risk(cell)) ** 4) and total < 0.8


def test_luck_free_returns_have_the_same_mean():
    options = {"suite": "minesweeper", "config": {"width": 3, "height": 3, "mines": 3}}
    plain, spared = (
        mean_return(lambda env, seed: exact(env), 400, luck_free=on, **options)
        for on in (False, True)
    )
    assert spared == pytest.approx(plain, abs=0.04)
