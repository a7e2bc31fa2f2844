import json

from fogtable.games.spy_alley.rules.board import NATIONALITIES
from fogtable.games.spy_alley.views.text import sentence
from tests.games.spy_alley.tables import (
    FRENCH_SET,
    bot_game,
    bot_steps,
    charge,
    eliminator,
    send,
    staged,
)

GERMAN_SET = [item.replace("french", "german") for item in FRENCH_SET]


def dossier(match, seat):
    return match.game.dump_view(match.view(None))["dossiers"][seat - 1]


def test_purchases_and_offers_passed_up_are_counted():
    match = staged({"cards": [3], "items": ["spanish disguise"]})
    send(match, "use_move_card", card_to_use=3)
    send(match, "buy_equipment", equipment_to_buy=["french disguise", "german disguise"])
    habits = dossier(match, 1)["habits"]
    assert habits["bought"] == {"french": 1, "german": 1}
    assert habits["passed_up"] == {"italian": 1, "american": 1, "russian": 1}


def test_what_a_player_could_not_add_was_not_passed_up():
    match = staged({"cards": [3], "money": 5})
    send(match, "use_move_card", card_to_use=3)
    send(match, "buy_equipment", equipment_to_buy=["french disguise"])
    assert dossier(match, 1)["habits"]["passed_up"] == {}


def test_routes_with_a_full_set_are_remembered():
    for space, habit, ruled_out in [(27, "headed_for", ["german"]), (18, "turned_away", [])]:
        match = staged({"at": 13, "cards": [5], "items": GERMAN_SET})
        send(match, "use_move_card", card_to_use=5)
        send(match, "move", space_id=space)
        assert dossier(match, 1)["habits"][habit] == {"german": 1}
        assert dossier(match, 1)["ruled_out"] == ruled_out


def test_guesses_rule_identities_out_until_a_swap_is_possible():
    match = staged({}, {}, {}, {}, state=eliminator(2, 3))
    charge(match, 3, "russian")
    charge(match, 2, "german")
    assert [dossier(match, seat)["ruled_out"] for seat in (1, 3, 4)] == [
        [],
        ["german", "russian"],
        ["german"],
    ]
    send(match, "choose_new_spy_identity", nationality="german")
    assert match.game.dump_view(match.view(1))["identities_out_of_play"] == ["french"]
    charge(match, 4, "spanish")  # seat 3 names its own identity, which seat 4 may now take
    assert dossier(match, 4)["wrongly_called"] == ["spanish"]
    assert dossier(match, 4)["ruled_out"] == ["german"]


def test_the_truth_is_never_ruled_out():
    narrowed = 0
    for seed in range(12):
        for match in bot_steps(["random", "bluffer", "random"] * 2, str(seed)):
            view, truth = match.view(), match.position.state.board
            for spy in view.opponents:
                assert truth.at(spy.seat).identity in view.could_be(spy)
                narrowed += 1 < len(view.could_be(spy)) < len(NATIONALITIES) - 1
    assert narrowed > 1000


def test_a_seat_is_told_all_that_happened_since_its_last_action():
    for match in bot_steps(["random", "bluffer", "collector"], "news"):
        if seat := match.to_move:
            last = max((n for n, move in enumerate(match.moves) if move.seat == seat), default=0)
            since = [event for move in match.moves[last:] for event in move.events]
            assert list(match.view().recent) == [match.game.view_event(e, seat) for e in since]


def test_neither_the_state_nor_the_text_grows_with_the_game():
    for match in bot_steps(["random"] * 6, "long"):
        assert len(json.dumps(match.game.dump_state(match.position.state))) < 9000
        assert len(match.text()) < 6500
    assert match.last_action_id > 400


def test_the_text_says_what_each_card_reaches_and_what_to_send():
    text = staged({"at": 12, "cards": [1, 5], "items": FRENCH_SET}).text()
    assert "Your set is full. To win, land exactly on 26 (french embassy)." in text
    assert '"card_to_use": 1} -> reaches 13 (black market)' in text
    assert "reaches 17 (german password) or 26 (french embassy), which WINS" in text


def test_every_action_that_the_text_spells_out_is_legal_and_every_kind_is_named():
    for match in bot_steps(["random"] * 3, "text"):
        lines = [line[2:].split(" -> ")[0] for line in match.text().split("\n") if line[0] == "-"]
        legal = match.legal_actions()
        spelled = [json.loads(line) for line in lines if line.islower()]
        assert all(action in legal for action in spelled)
        assert {line.split('"')[3] for line in lines} == {each["player_action"] for each in legal}


def test_events_are_told_with_the_players_names():
    names = {1: "Ada", 2: "<b>Bo", 3: "Cy"}
    match = staged({}, {}, {})
    charge(match, 2, "german")
    match.resign(1, "timed_out")
    events = [event for move in match.moves for event in move.events]
    told = [sentence(event, names) for event in events if event["type"] != "seat_forfeited"]
    assert told == [
        "Ada accused <b>Bo of being the german spy: right.",
        "<b>Bo is out, and Ada takes all they had.",
        "Ada is out.",
        "Cy won as the last spy left.",
    ]


def test_every_event_of_a_game_has_its_own_sentence():
    games = [bot_game(["random"] * 6, seed) for seed in "abc"]
    events = [event for match in games for move in match.moves for event in move.events]
    assert len({event["type"] for event in events}) == 15
    for event in events:
        assert sentence(event).startswith(("Seat ", "The die showed"))
