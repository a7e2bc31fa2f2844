from collections import Counter

import pytest

from fogtable import Chance
from fogtable.games.spy_alley.bots import BOTS
from fogtable.games.spy_alley.bots.detective import suspicions
from fogtable.games.spy_alley.bots.shopper import decoy
from fogtable.games.spy_alley.rules.actions import Accuse, Buy, RollDie, UseMoveCard
from fogtable.games.spy_alley.rules.board import NATIONALITY_OF
from fogtable.games.spy_alley.rules.memory import Habits
from tests.games.spy_alley.tables import FRENCH_SET, bot_game, bot_steps, send, staged


def choice(name, view, seed="bot"):
    return BOTS[name](Chance(seed))(view)


def watching(habits, **dossier):
    """Seat 1's view of an opponent with these habits, counted from french to russian."""
    view = staged().view()
    me, other = view.players
    other = other._replace(dossier=other.dossier._replace(habits=habits, **dossier))
    return view._replace(players=(me, other))


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("name", BOTS)
def test_bots_finish_a_game_at_every_table_size(name, players):
    for match in bot_steps([name] * players, "finish"):
        assert match.last_action_id < 1500
    assert match.outcome.winner


@pytest.mark.parametrize("name", ["random", "collector"])
def test_some_bots_accuse_only_when_it_is_free(name):
    moves = [move for seed in "abcd" for move in bot_game([name] * 4, seed).moves]
    assert {move.events[0]["free"] for move in moves if isinstance(move.action, Accuse)} == {True}


def test_the_collector_buys_only_its_own_set():
    bought = 0
    for match in bot_steps(["collector"] * 4, "own"):
        if match.to_move and isinstance(action := choice("collector", match.view()), Buy):
            assert set(map(NATIONALITY_OF.get, action.equipment_to_buy)) == {
                match.view().me.identity
            }
            bought += 1
    assert bought > 5


def test_the_bluffer_buys_its_decoy_as_readily_as_its_own():
    match = staged({"at": 12, "cards": [1], "money": 30})
    send(match, "use_move_card", card_to_use=1)
    view = match.view()
    picks = Counter(choice("bluffer", view, str(n)).equipment_to_buy for n in range(400))
    assert set(picks) == {("french key",), (f"{decoy(view)} key",)}
    assert min(picks.values()) > 170


def test_every_other_nationality_is_an_equally_likely_decoy():
    view = staged().view()
    decoys = Counter(decoy(view._replace(lot=lot)) for lot in range(30))
    assert decoys == dict.fromkeys(["german", "spanish", "italian", "american", "russian"], 6)


def test_the_bluffer_accuses_on_a_lead_of_two_unless_it_knows_better():
    plain = Habits(bought=(0, 1, 3, 0, 0, 0))
    assert choice("bluffer", watching(plain)) == Accuse(2, "spanish")
    assert choice("bluffer", watching(Habits(bought=(0, 2, 3, 0, 0, 0)))) == RollDie()
    assert choice("bluffer", watching(Habits(bought=(3, 0, 0, 0, 0, 0)))) == RollDie()
    assert choice("bluffer", watching(plain, wrongly_called=frozenset(["spanish"]))) == RollDie()


@pytest.mark.parametrize("name", ["collector", "bluffer", "detective"])
def test_move_cards_are_used_to_win_and_to_shop_and_are_otherwise_kept(name):
    winning = staged({"at": 12, "cards": [1, 5], "items": FRENCH_SET})
    assert choice(name, winning.view()) == UseMoveCard(5)
    assert choice(name, staged({"at": 6, "cards": [4], "money": 60}).view()) == UseMoveCard(4)
    assert choice(name, staged({"at": 6, "cards": [4], "money": 0}).view()) == RollDie()


def test_the_detective_accuses_a_plain_shopper_but_not_a_covered_one():
    plain = watching(Habits(bought=(0, 3, 0, 0, 0, 0), passed_up=(2, 0, 2, 2, 2, 2)))
    covered = watching(Habits(bought=(0, 2, 2, 0, 0, 0), passed_up=(2, 0, 0, 2, 2, 2)))
    assert choice("detective", plain) == Accuse(2, "german")
    assert choice("detective", covered) == RollDie()
    assert suspicions(covered)[2]["german"] == pytest.approx(0.5, abs=0.02)


def test_routes_and_failed_guesses_tell_a_decoy_from_the_real_thing():
    covered = Habits(bought=(0, 4, 4, 0, 0, 0), passed_up=(2, 0, 0, 2, 2, 2))
    shy = watching(covered._replace(turned_away=(0, 2, 0, 0, 0, 0)))
    guessed = watching(covered, ruled_out=frozenset(["german"]))
    assert suspicions(shy)[2]["spanish"] > 0.9
    assert choice("detective", guessed) == Accuse(2, "spanish")


def test_the_odds_stay_sound_after_any_amount_of_contrary_evidence():
    habits = Habits(bought=(0, 900, 0, 0, 0, 0), passed_up=(900, 0, 900, 900, 900, 900))
    odds = suspicions(watching(habits, ruled_out=frozenset(["german"])))[2]
    assert (odds["french"], odds["german"], sum(odds.values())) == (0, 0, pytest.approx(1))


@pytest.mark.parametrize(("opponent", "least"), [("collector", 36), ("bluffer", 20)])
def test_the_detective_wins_more_than_its_share(opponent, least):
    games = [bot_game([*[opponent] * 3, "detective"], f"share/{n}") for n in range(40)]
    assert sum(match.outcome.winner == 4 for match in games) >= least
