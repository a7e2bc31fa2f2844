import pytest

import fogtable
from fogtable.games.spy_alley.review import grade
from fogtable.games.spy_alley.rules.board import NATIONALITIES
from tests.games.spy_alley.tables import FRENCH_SET, bot_game, charge, eliminator, send, staged


def graded(match, name, **parameters):
    action = match.game.read_action(match.position.state, {"player_action": name, **parameters})
    return grade(match.view(), action)


def accusation(match, seat, nationality):
    return graded(match, "make_accusation", target_player_id=seat, nationality=nationality)


def ruling_out(match, seat, nationalities):
    state = match.position.state
    dossiers = list(state.memory.dossiers)
    dossiers[seat - 1] = dossiers[seat - 1]._replace(ruled_out=frozenset(nationalities))
    memory = state.memory._replace(dossiers=tuple(dossiers))
    match.position = match.position._replace(state=state._replace(memory=memory))


def test_a_wrong_accusation_that_could_have_been_right_is_no_blunder():
    assert accusation(staged(), 2, "russian") == {"verdict": "possible_accusation"}


def test_naming_ones_own_identity_is_a_blunder():
    assert accusation(staged(), 2, "french") == {
        "verdict": "impossible_accusation",
        "explanation": "Seat 1 called seat 2 french, although that was the accuser's own identity.",
    }


def test_repeating_a_failed_guess_is_a_blunder():
    match = staged({}, {}, {}, state=eliminator(3))
    charge(match, 3, "russian")
    assert "had already failed" in accusation(match, 3, "russian")["explanation"]


def test_only_the_player_who_saw_an_identity_discarded_is_held_to_it():
    match = staged({}, {}, {}, {})
    charge(match, 2, "russian")
    send(match, "choose_new_spy_identity", nationality="german")
    assert "leave the game" in accusation(match, 4, "french")["explanation"]
    match.resign(2)
    assert accusation(match, 4, "french") == {"verdict": "possible_accusation"}


def test_an_identity_that_another_player_must_hold_is_ruled_out():
    match = staged({}, {}, {})
    ruling_out(match, 2, set(NATIONALITIES) - {"french", "german"})
    assert "no room" in accusation(match, 3, "german")["explanation"]


def test_a_winning_card_must_be_played_and_followed_into_the_alley():
    match = staged({"at": 12, "cards": [1, 5], "items": FRENCH_SET})
    assert graded(match, "roll_die") == {
        "verdict": "missed_win",
        "explanation": "Seat 1 could have won by playing move card 5 to reach 26 (french embassy).",
    }
    assert graded(match, "use_move_card", card_to_use=5) == {"verdict": "winning_move"}
    send(match, "use_move_card", card_to_use=5)
    assert graded(match, "move", space_id=17)["verdict"] == "missed_win"
    assert graded(match, "move", space_id=26)["verdict"] == "winning_move"


def test_a_card_that_reaches_the_embassy_without_the_set_is_no_win():
    match = staged({"at": 12, "cards": [5], "items": FRENCH_SET[1:]})
    assert graded(match, "roll_die") == {"verdict": "ungraded"}


def test_unmasking_the_last_opponent_for_certain_is_a_win_in_hand():
    match = staged()
    ruling_out(match, 2, set(NATIONALITIES) - {"french", "german"})
    assert graded(match, "roll_die")["verdict"] == "missed_win"
    assert accusation(match, 2, "german") == {"verdict": "winning_move"}


def test_a_review_has_an_entry_for_each_action_and_totals_for_each_seat():
    match = fogtable.new_match("spy_alley", {"players": 3}, "review")
    match.resign(2)
    charge(match, 3, match.view().me.identity)
    review = match.review()
    assert [move["seat"] for move in review["moves"]] == [1]
    assert (review["summary"]["blunders"], review["summary"]["graded"]) == (1, 1)
    assert [each["blunders"] for each in review["summary"]["seats"]] == [1, 0, 0]
    assert f"Action 1: {review['moves'][0]['explanation']}" in match.game.review_text(review)


@pytest.mark.parametrize("seed", "abcdefgh")
def test_the_detective_never_blunders_and_no_right_guess_is_called_impossible(seed):
    match = bot_game(["detective", "random", "bluffer", "random", "random"], seed)
    review = fogtable.verify(match.record()).review()
    assert review["summary"]["seats"][0]["blunders"] == 0
    for move, entry in zip(match.moves, review["moves"], strict=True):
        assert not (move.events[0].get("correct") and entry["verdict"] == "impossible_accusation")
