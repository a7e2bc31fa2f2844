import re

import pytest

import fogtable
from fogtable.games.spy_alley.review import debrief, review_of, review_text, steps_from
from tests.games.spy_alley.tables import FRENCH_SET, bot_game, charge, eliminator, send, staged


class Worked:
    """A staged game, which is reviewed from its own first position."""

    def __init__(self, *players, **rest):
        self.match = staged(*players, **rest)
        self._first = self.match.position

    def cards(self, *cards):
        for card in cards:
            send(self.match, "use_move_card", card_to_use=card)

    def buy(self, *items):
        send(self.match, "buy_equipment", equipment_to_buy=list(items))

    def review(self):
        return review_of(list(steps_from(self._first, self.match.moves)), self.match.outcome)

    def seat(self, seat):
        summary = self.review()["summary"]["seats"][seat - 1]
        return summary["place"], summary["last_move"], summary["account"]


@pytest.fixture
def outrun():
    """Seat 1 fills its set at move 2, and walks home while seats 2 and 3 look on."""
    idler = {"at": 24, "cards": [2, 1], "items": ["german key"]}
    game = Worked({"at": 12, "cards": [1, 1, 3], "items": FRENCH_SET[:3]}, idler, idler)
    game.cards(1)
    game.buy("french password")
    game.cards(2, 2, 1, 1, 1, 3)
    return game


def test_a_win_at_the_embassy(outrun):
    assert outrun.seat(1) == (
        1,
        8,
        [
            "Seat 1, the french spy, won at move 8, at the embassy.",
            "Seat 1 took first place of 3, and held a full set.",
            "Seat 1 had shown a full french set since move 2, for 2 turns.",
        ],
    )


def test_being_outrun_by_a_set_in_plain_sight(outrun):
    assert outrun.seat(2) == (
        2,
        None,
        [
            "Seat 2, the german spy, stayed in until seat 1 won at move 8.",
            "Seat 2 shared second place of 3, and still lacked 3 items.",
            "The winner, seat 1, had shown a full french set since move 2, "
            "for 2 of seat 2's turns.",
        ],
    )


def test_the_race_counts_what_each_seat_lacks_for_its_true_identity(outrun):
    assert [move["lacking"] for move in outrun.review()["moves"][:2]] == [[1, 3, 4], [0, 3, 4]]


def test_a_wrong_accusation_and_the_last_spy_left():
    game = Worked({"items": FRENCH_SET[2:]}, {"wild": 1}, state=eliminator(2))
    charge(game.match, 2, "russian")
    charge(game.match, 1, "italian")
    assert game.seat(2) == (
        2,
        2,
        [
            "Seat 2, the german spy, went out at move 2, by a wrong accusation.",
            "Seat 2 called seat 1 italian, and the truth was french.",
            "For all that seat 2 knew, 5 identities were still possible: "
            "french, spanish, italian, american and russian.",
            "Seat 2 took second place of 2, and still lacked 3 items.",
            "The winner, seat 1, held no full french set at that point.",
        ],
    )
    assert game.seat(1)[:2] == (1, 2)
    assert game.seat(1)[2][0] == "Seat 1, the french spy, won at move 2, as the last spy left."
    assert game.review()["moves"][-1]["lacking"] == [1, None]


def test_a_failed_free_guess_narrows_what_was_possible():
    game = Worked({}, {"cards": [2]}, state=eliminator(2))
    charge(game.match, 2, "russian")
    game.cards(2)
    charge(game.match, 2, "italian")
    assert "4 identities were still possible: german, spanish, italian and" in game.seat(1)[2][2]


@pytest.mark.parametrize(
    ("nations", "told"),
    [
        (["french"], "pointed at french: 1 french item, and nothing else."),
        (["french", "german"], "did not single out french: 1 french item, against 1 german."),
        (["german"], "did not single out french: 0 french items, against 1 german."),
    ],
)
def test_being_found_out_tells_where_the_purchases_pointed(nations, told):
    game = Worked({"cards": [3]})
    game.cards(3)
    game.buy(*(f"{nation} disguise" for nation in nations))
    charge(game.match, 1, "french")
    assert game.seat(1)[:2] == (2, 3)
    assert game.seat(1)[2][:2] == [
        "Seat 1, the french spy, went out at move 3, when seat 2 made a right accusation.",
        f"Seat 1's purchases {told}",
    ]


def test_a_free_guess_names_the_identity_held_then_although_it_is_swapped_away():
    game = Worked({"items": FRENCH_SET}, {}, {}, state=eliminator(2))
    charge(game.match, 2, "german")
    send(game.match, "choose_new_spy_identity", nationality="german")
    game.match.resign(3)
    assert game.seat(2)[2][:3] == [
        "Seat 2, the german spy, went out at move 1, "
        "when seat 1 guessed right, for free, in the alley.",
        "Seat 2 had bought nothing, so no purchase gave that away.",
        "Seat 2 took third place of 3, and still lacked 4 items.",
    ]
    assert "the german spy, having taken that identity from seat 2, won" in game.seat(1)[2][0]
    assert game.seat(1)[2][1] == "Seat 1 had been the french spy until move 2."
    assert game.seat(3)[2][-2:] == [
        "The winner, seat 1, held no full german set at that point.",
        "Seat 1 held the full french set.",
    ]


def test_forfeits_and_a_halt():
    game = Worked({"cards": [2]}, {}, {}, {})
    game.match.resign(2)
    game.cards(2)
    game.match.resign(3, "timed_out")
    game.match.halt()
    assert [(*game.seat(seat)[:2], game.seat(seat)[2][0]) for seat in (1, 2, 3)] == [
        (1, None, "Seat 1, the french spy, stayed in until the game was stopped after move 1."),
        (4, 0, "Seat 2, the german spy, resigned before the first move."),
        (3, 1, "Seat 3, the spanish spy, ran out of time after move 1."),
    ]


def test_a_debrief_is_told_from_one_seats_side(outrun):
    assert debrief(outrun.review(), 2).splitlines() == [
        "You, the german spy, stayed in until seat 1 won at move 8. You shared second place of 3, "
        "and still lacked 3 items. The winner, seat 1, had shown a full french set since move 2, "
        "for 2 of your turns.",
        "Your actions: 2. Graded: 0 (accusations, and turns with a win in hand). Blunders: 0.",
        "Seat 1, the french spy, won at move 8, at the embassy.",
        "Seat 3, the spanish spy, stayed in until seat 1 won at move 8.",
    ]


def test_a_debrief_lists_only_that_seats_blunders():
    game = Worked()
    charge(game.match, 2, "french")
    assert "Action 1: You called seat 2 french" in debrief(game.review(), 1)
    assert "Action 1" not in debrief(game.review(), 2)


@pytest.mark.parametrize("seed", "abcdef")
def test_whole_games_name_players_only_by_seat_and_print_no_probability(seed):
    match = fogtable.verify(bot_game(["random", "random", "bluffer", "detective"], seed).record())
    review = match.review()
    seats, text = review["summary"]["seats"], match.game.debrief(match, review, None)
    assert tuple(each["place"] for each in seats) == match.outcome.ranks
    assert seats[match.outcome.winner - 1]["last_move"] == match.last_action_id
    assert text == review_text(review)
    assert all(sentence in text for each in seats for sentence in each["account"])
    assert not re.search(r"%|\b(they|their|its|seats|seat \d (was|is|has))\b", text, re.I)
    assert match.game.debrief(match, review, 3).startswith("You, the")
