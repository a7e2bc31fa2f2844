from collections import Counter

import pytest

from fogtable import Chance
from fogtable.games.spy_alley.bots import BOTS
from fogtable.games.spy_alley.bots.mastermind import winning_move
from fogtable.games.spy_alley.bots.mastermind.open_table import is_open
from fogtable.games.spy_alley.bots.mastermind.way_home import way_home
from fogtable.games.spy_alley.rules.actions import Accuse, Buy, Confiscate, Move, UseMoveCard
from fogtable.games.spy_alley.rules.board import EMBASSY, NATIONALITIES
from fogtable.games.spy_alley.rules.game_board import Buying
from fogtable.games.spy_alley.rules.memory import Habits
from tests.games.spy_alley.tables import FRENCH_SET, bot_game, bot_steps, send, staged
from tests.games.spy_alley.test_frozen import digest

GERMAN_SET = [item.replace("french", "german") for item in FRENCH_SET]
PLAIN_GERMAN = Habits(bought=(0, 3, 0, 0, 0, 0), passed_up=(3, 0, 2, 2, 4, 2))
PLAIN_ITALIAN = Habits(bought=(0, 0, 0, 2, 0, 0), passed_up=(2, 2, 2, 0, 3, 2))


def choice(view):
    return BOTS["mastermind"](Chance("bot"))(view)


def with_spy(view, seat, **fields):
    players = [spy._replace(**fields) if spy.seat == seat else spy for spy in view.players]
    return view._replace(players=tuple(players))


def with_dossier(view, seat, **fields):
    return with_spy(view, seat, dossier=view.players[seat - 1].dossier._replace(**fields))


def accusations(view):
    """How many of 100 lots make each accusation."""
    actions = (choice(view._replace(lot=lot)) for lot in range(100))
    return Counter(action for action in actions if isinstance(action, Accuse))


def test_its_purchases_are_the_same_under_every_identity():
    offers = 0
    for seed in "abc":
        for match in bot_steps(["mastermind"] * 4, seed):
            view = match.view()
            if isinstance(view.phase, Buying) and not is_open(view):
                posing = [with_spy(view, view.seat, identity=each) for each in NATIONALITIES]
                assert len(set(map(choice, posing))) == 1
                offers += 1
    assert offers > 50


def test_it_takes_a_win_that_is_in_hand():
    match = staged({"at": 12, "cards": [1, 5], "items": FRENCH_SET}, {"at": 13, "wild": 4})
    assert choice(match.view()) == UseMoveCard(5)
    match.act(UseMoveCard(5))
    assert winning_move(match.view()) == choice(match.view()) == Move(26)


def test_one_players_purchases_never_draw_an_accusation():
    view = staged({}, {"items": GERMAN_SET, "at": 5}, {}, {}).view()
    assert not accusations(with_dossier(view, 2, habits=PLAIN_GERMAN))


def test_it_believes_purchases_when_two_players_shop_by_their_identities():
    view = with_dossier(staged({}, {}, {}, {}).view(), 2, habits=PLAIN_GERMAN)
    view = with_dossier(view, 4, habits=PLAIN_ITALIAN)
    assert choice(view) in (Accuse(2, "german"), Accuse(4, "italian"))


def test_it_sometimes_challenges_the_next_player_on_the_brink_and_no_other():
    brink = {"items": GERMAN_SET, "at": 13}
    [(accusation, lots)] = accusations(staged({}, brink, {}, {}).view()).items()
    assert (accusation, lots) == (Accuse(2, "german"), pytest.approx(60, abs=12))
    assert not accusations(staged({}, {}, brink, {}).view())
    assert not accusations(staged({"items": FRENCH_SET}, brink, {}, {}).view())


def test_lingering_on_the_brink_does_not_draw_the_lot_again():
    views = [staged({}, {"items": GERMAN_SET, "at": at}, {}, {}).view() for at in (13, 25)]
    for lot in range(20):
        assert choice(views[0]._replace(lot=lot)) == choice(views[1]._replace(lot=lot))


def test_a_set_that_has_been_called_in_vain_is_not_challenged_again():
    view = staged({}, {"items": GERMAN_SET, "at": 13}, {}, {}).view()
    assert not accusations(with_dossier(view, 2, wrongly_called=frozenset(["german"])))


def test_it_accuses_whoever_has_one_identity_left():
    others = frozenset(NATIONALITIES) - {"french", "spanish"}
    view = with_dossier(staged({}, {}, {}).view(), 3, ruled_out=others)
    assert choice(view) == Accuse(3, "spanish")


def test_it_buys_any_password_and_breaks_up_a_rivals_set():
    match = staged({"cards": [1]})
    send(match, "use_move_card", card_to_use=1)
    assert choice(match.view()) == Buy(("russian password",))
    match = staged({"at": 27, "cards": [1], "money": 5}, {"items": [*GERMAN_SET, "french key"]})
    send(match, "use_move_card", card_to_use=1)
    assert choice(match.view()) in (Confiscate(2, item) for item in GERMAN_SET)


def test_the_way_home_strings_move_cards_together():
    russian = EMBASSY["russian"]
    assert way_home(russian, frozenset({3, 6}))[14] == pytest.approx(0.92**2)
    assert way_home(russian, frozenset({3}))[14] < 0.92**2


@pytest.mark.parametrize("opponent", ["bluffer", "detective"])
def test_it_wins_more_than_its_share_and_never_blunders(opponent):
    games = [bot_game([*[opponent] * 3, "mastermind"], f"share/{n}") for n in range(20)]
    assert sum(match.outcome.winner == 4 for match in games) >= 11
    assert not any(match.review()["summary"]["seats"][3]["blunders"] for match in games[:5])


def test_it_plays_alike_on_every_machine():
    tables = [["mastermind"] * 4] * 4 + [["mastermind", "bluffer", "collector", "bluffer"]] * 4
    assert (
        digest(bot_game(names, f"alike/{n}") for n, names in enumerate(tables))
        == "601c811feb1b9e6d"
    )
