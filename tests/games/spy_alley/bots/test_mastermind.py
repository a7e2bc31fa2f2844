from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogtable import Chance
from fogtable.games.spy_alley.bots import BOTS
from fogtable.games.spy_alley.bots.mastermind.facts import nearness
from fogtable.games.spy_alley.bots.mastermind.judgement import ONE, Layer
from fogtable.games.spy_alley.rules.actions import Accuse, Buy, Move, UseMoveCard
from fogtable.games.spy_alley.rules.board import NATIONALITIES, NATIONALITY_OF, SETS
from fogtable.games.spy_alley.rules.game_board import Buying, StartOfTurn
from fogtable.games.spy_alley.rules.memory import Habits
from tests.games.spy_alley.tables import FRENCH_SET, bot_game, bot_steps, eliminator, staged
from tests.games.spy_alley.test_frozen import digest

PLAIN_TABLE = ["collector"] * 3 + ["mastermind"]


def choice(view, seed="bot"):
    return BOTS["mastermind"](Chance(seed))(view)


def choices(view):
    return Counter(choice(view, str(seed)) for seed in range(40))


def with_spy(view, seat, **fields):
    players = [spy._replace(**fields) if spy.seat == seat else spy for spy in view.players]
    return view._replace(players=tuple(players))


def with_dossier(view, seat, **fields):
    return with_spy(view, seat, dossier=view.players[seat - 1].dossier._replace(**fields))


def all_but(*nations):
    return frozenset(NATIONALITIES) - set(nations)


def openings():
    """Seat 4's turns in the opening of real games, once the players have shown their styles."""
    for seed in "abcdef":
        for match in islice(bot_steps(["mastermind"] * 4, seed), 30, 70):
            view = match.view(4)
            if view.phase == StartOfTurn(4) and len(view.opponents) == 3:
                yield view


def falls_for_bait(view):
    """Whether it accuses seat 1, if they had bought two cheap items of one set and no others."""
    bait = view.could_be(view.players[0])[0]
    bought = tuple(2 * (each == bait) for each in NATIONALITIES)
    view = with_spy(view, 1, equipment=frozenset(SETS[bait][:2]))
    view = with_dossier(view, 1, habits=Habits(bought, tuple(3 * (not n) for n in bought)))
    return choice(view) == Accuse(1, bait)


def test_one_players_cheap_evidence_draws_no_accusation():
    fell = [falls_for_bait(view) for view in openings()]
    assert len(fell) > 20
    assert not any(fell)


def test_it_believes_purchases_where_everyone_shops_by_their_identity():
    moves = [move for seed in "abcd" for move in bot_game(PLAIN_TABLE, seed).moves]
    charges = [move.events[0] for move in moves if isinstance(move.action, Accuse)]
    risked = [each["correct"] for each in charges if each["player_id"] == 4 and not each["free"]]
    assert sum(risked) >= 4 > risked.count(False)


def test_among_masterminds_it_buys_its_own_set_no_more_than_chance_would():
    own = Counter()
    for seed in "abcd":
        for match in bot_steps(["mastermind"] * 4, seed):
            view = match.view()
            if isinstance(view.phase, Buying) and isinstance(action := choice(view), Buy):
                nations = map(NATIONALITY_OF.get, action.equipment_to_buy)
                own.update(nation == view.me.identity for nation in nations)
    assert own.total() > 100
    assert own[True] / own.total() < 0.27


def test_it_takes_a_win_that_is_in_hand():
    match = staged({"at": 12, "cards": [1, 5], "items": FRENCH_SET}, {"at": 13, "wild": 4})
    assert set(choices(match.view())) == {UseMoveCard(5)}
    match.act(UseMoveCard(5))
    assert set(choices(match.view())) == {Move(26)}


def test_it_accuses_whoever_has_one_identity_left():
    view = with_dossier(staged({}, {}, {}).view(), 3, ruled_out=all_but("french", "spanish"))
    assert set(choices(view)) == {Accuse(3, "spanish")}


def test_it_never_guesses_what_the_other_players_leave_no_room_for():
    view = staged({}, {"at": 24}, {}, {}, state=eliminator(2)).view()
    view = with_dossier(view, 2, ruled_out=all_but("german", "spanish", "italian"))
    for seat in (3, 4):
        view = with_dossier(view, seat, ruled_out=all_but("spanish", "italian"))
    assert set(choices(view)) == {Accuse(2, "german")}


@pytest.mark.parametrize("money", [1, 5, 31, 500])
def test_its_basket_is_one_that_it_can_pay_for(money):
    match = staged({"at": 2, "cards": [1], "money": money}, {}, {}, {})
    match.act(UseMoveCard(1))
    assert set(choices(match.view())) <= set(match.view().legal_actions())


def test_it_plays_on_after_any_amount_of_history():
    view = staged({"money": 10**6, "cards": [1, 2, 3] * 10, "wild": 3}, {}, {}).view()
    view = with_dossier(view, 2, habits=Habits(*[(8000, 0, 1, 8000, 0, 0)] * 4))
    assert set(choices(view)) <= set(view.legal_actions())


def test_the_way_home_strings_move_cards_together():
    russian, three, six = NATIONALITIES.index("russian"), 0b100, 0b100000
    assert nearness(russian, three | six, 14) == pytest.approx(0.9**2)
    assert nearness(russian, three, 14) < 0.9**2


NUMBERS = st.integers(-(2**28), 2**28)


@given(st.lists(st.tuples(NUMBERS, st.tuples(NUMBERS, NUMBERS, NUMBERS)), min_size=1))
def test_a_packed_layer_is_a_plain_matrix_product(inputs):
    *signals, _ = [signal for signal, _ in inputs]
    matrix = [row for _, row in inputs]
    plain = [sum(map(int.__mul__, [*signals, ONE], column)) for column in zip(*matrix, strict=True)]
    assert list(Layer(matrix)(signals)) == plain


@pytest.mark.parametrize("opponent", ["bluffer", "detective"])
def test_it_wins_more_than_its_share_and_never_blunders(opponent):
    games = [bot_game([*[opponent] * 3, "mastermind"], f"share/{n}") for n in range(40)]
    assert sum(match.outcome.winner == 4 for match in games) >= 28
    assert not any(match.review()["summary"]["seats"][3]["blunders"] for match in games[:5])


def test_it_plays_alike_on_every_machine():
    tables = [["mastermind"] * 4] * 3 + [["mastermind", "bluffer", "collector", "bluffer"]] * 3
    assert (
        digest(bot_game(names, f"alike/{n}") for n, names in enumerate(tables))
        == "8ccaed074d01e0ce"
    )
