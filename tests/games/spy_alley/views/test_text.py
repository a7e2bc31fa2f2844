import re

from tests.games.spy_alley.tables import FRENCH_SET, bot_steps, charge, eliminator, send, staged

RUSSIAN_SET = [item.replace("french", "russian") for item in FRENCH_SET]


def threats(match, viewer):
    return [line for line in match.text(viewer).splitlines() if line.startswith("Threat")]


def test_a_full_set_is_named_as_a_threat_whether_or_not_it_is_a_decoy():
    match = staged({"items": FRENCH_SET + RUSSIAN_SET, "at": 11}, {})
    assert threats(match, 2) == threats(match, None)
    assert threats(match, 2) == [
        "Threat: seat 1 has a full set as the french or russian spy, and if that is who they are, "
        "they win on reaching their embassy. Their next move could reach 26 (french embassy)."
    ]
    assert threats(match, 1) == []


def test_a_wild_card_fills_a_set_and_a_distant_embassy_is_not_named():
    [threat] = threats(staged({}, {"items": RUSSIAN_SET[1:], "wild": 1}), 1)
    assert threat.endswith("they win on reaching their embassy.")


def test_a_set_that_the_viewer_knows_to_be_false_is_no_threat():
    match = staged({}, {"items": FRENCH_SET + RUSSIAN_SET}, {}, state=eliminator(2))
    charge(match, 2, "russian")
    assert threats(match, 1) == []
    assert "as the french spy," in threats(match, 3)[0]


def test_the_preview_pays_for_landing_on_the_start_as_for_passing_it():
    text = staged({"at": 22, "cards": [2]}).text()
    assert "1: 23 (black market); 2: 0 (start) with +$15; 3: 1 (russian password) with +$15" in text
    assert "reaches 0 (start) with +$15" in text


def test_the_menu_offers_only_the_guesses_that_can_be_right():
    match = staged({}, {}, {}, state=eliminator(2))
    charge(match, 2, "russian")
    match.position = match.position._replace(
        state=match.position.state._replace(board=staged({}, {}, {}).position.state.board)
    )
    assert (
        'SEAT is 2, NAME is "german", "spanish", "italian" or "american"; or '
        'SEAT is 3, NAME is "german", "spanish", "italian", "american" or "russian". If you'
    ) in match.text()


def test_a_seat_that_is_out_keeps_its_purchases():
    match = staged({"cards": [1]}, {"cards": [6]}, {})
    send(match, "use_move_card", card_to_use=1)
    send(match, "buy_equipment", equipment_to_buy=["russian password"])
    match.resign(1)
    assert "Seat 1: out.\n  Items paid for so far: 1 russian." in match.text(2)
    assert "1 move card (to move 6)" in match.text(2)


def test_the_log_has_a_line_for_each_seats_doings_and_says_who_rolled():
    rolls, mover = 0, None
    for match in bot_steps(["bluffer"] * 3, "log"):
        text = match.text(None)
        assert "The die showed" not in text
        assert not re.search(r"Seat (\d) rolled.*Seat (?!\1)\d (rolled|landed)", text)
        if match.moves and match.moves[-1].action.name == "roll_die":
            assert re.findall(r"Seat (\d) rolled", text)[-1] == str(mover)
            rolls += 1
        mover = match.to_move
    assert rolls > 20
