import pytest

from fogtable.games.spy_alley import User, execute_action
from tests.games.spy_alley.tables import FRENCH_SET, act, board, refusal, roll, turn_of
from tests.shared_data import reference_lines


def test_the_reference_transitions_match():
    lines = reference_lines("spy-alley/transitions.jsonl")
    assert len(lines) == 300
    for line in lines:
        action, user = line["action"], User(line["user"])
        result = execute_action(
            line["before"], action, user, action["last_action_id"], iter([line["die"]]).__next__
        )
        assert result.game_board == line["after"]


def test_passing_the_start_pays_in_time_to_spend_it():
    step = roll(board({"at": 22, "money": 0}), 5)
    assert [event["type"] for event in step.happened] == [
        "die_rolled",
        "money_gained",
        "player_movement",
    ]
    assert (step.state["name"], step.state["limit"]) == ("buy_equipment", 3)


def test_landing_on_the_start_pays_once_and_leaving_it_pays_nothing():
    step = roll(board({"at": 32}), 3)
    assert (step.first["location"], step.first["money"], step.state) == ({"id": 0}, 35, turn_of(2))
    assert step.happened[-1]["reason"] == {"name": "by_passing_start"}
    assert roll(board({"at": 0}), 2).first["money"] == 20


def test_crossing_the_entrance_offers_both_sides_and_the_pawn_waits():
    step = roll(board({"at": 12}), 5)
    assert step.state == {"name": "move_option", "seat": 1, "options": [17, 26]}
    assert step.first["location"] == {"id": 12}
    assert act(step.board, "move", space_id=26).first["location"] == {"id": 26}
    assert refusal(act, step.board, "move", space_id=18).code == "invalid_move"


def test_a_move_from_the_entrance_goes_into_the_alley():
    assert roll(board({"at": 14}), 3).first["location"] == {"id": 26}


def test_the_border_takes_a_toll_and_turns_away_whoever_cannot_pay():
    fork = roll(board({"at": 13, "money": 5}), 2)
    assert act(fork.board, "move", space_id=15).first["money"] == 0
    poor = roll(board({"at": 13, "money": 4}), 2)
    assert (poor.first["location"], poor.first["money"]) == ({"id": 24}, 24)
    assert roll(board({"at": 13, "money": 0}), 4).state["options"] == [17, 26]


def test_move_back_puts_the_pawn_on_the_entrance():
    step = roll(board({"at": 15}), 1)
    assert step.first["location"] == {"id": 14}
    assert step.happened[-1] == {"type": "move_back", "player_id": 10, "space_id": 14}


def test_take_another_turn():
    assert roll(board(), 6).state == turn_of(1)


def test_a_played_card_is_in_the_pile_before_the_landing_draws():
    step = act(board({"cards": [2, 2]}, moves=[]), "use_move_card", card_to_use=2)
    assert (step.first["move_cards"], step.board["move_card_pile"]) == ([2, 2], [])


def test_an_empty_move_pile_gives_nothing():
    step = roll(board({"cards": [4]}, moves=[]), 2)
    assert (step.first["move_cards"], step.state) == ([4], turn_of(2))
    assert "move_card_drawn" not in step.types


@pytest.mark.parametrize(
    ("gift", "gain", "pile"),
    [
        ("german key", ["equipment_gained"], ["italian key", "german key"]),
        ("french key", [], ["italian key", "french key"]),
        ("wild card", ["wild_card_gained"], ["italian key"]),
    ],
)
def test_free_gifts(gift, gain, pile):
    step = roll(board({"at": 6, "items": ["french key"]}, gifts=[gift, "italian key"]), 1)
    assert [event["type"] for event in step.happened[2:]] == ["free_gift_drawn", *gain]
    assert step.board["free_gift_pile"] == pile


def test_a_shop_sells_as_many_as_the_player_can_pay_for():
    offer = roll(board({"money": 14, "items": ["french disguise"]}), 3)
    assert (len(offer.state["options"]), offer.state["limit"]) == (5, 2)
    basket = ["Russian Disguise", "german disguise"]
    step = act(offer.board, "buy_equipment", equipment_to_buy=basket)
    assert step.happened == [
        {
            "type": "equipment_gained",
            "player_id": 10,
            "equipment": ["german disguise", "russian disguise"],
            "reason": {"name": "by_purchase", "amount_paid": 10},
        }
    ]
    assert (step.first["money"], step.state) == (4, turn_of(2))


def test_a_shop_with_nothing_to_offer_ends_the_turn():
    assert roll(board({"money": 4}), 3).state == turn_of(2)
    assert roll(board({"items": ["russian password"]}), 1).state == turn_of(2)


def test_the_black_market_sells_one_affordable_item():
    state = roll(board({"at": 12, "money": 5}), 1).state
    assert (len(state["options"]), state["limit"]) == (12, 1)


def test_confiscation_pays_the_victim_and_leaves_others_alone():
    before = board({"at": 27, "money": 30}, {"items": ["german key"]}, {"items": ["french key"]})
    offer = roll(before, 1)
    step = act(
        offer.board,
        "confiscate_materials",
        target_player_id=20,
        equipment_to_confiscate="german key",
    )
    holdings = [(each["money"], each["equipment"]) for each in step.players]
    assert holdings == [(5, ["german key"]), (45, []), (20, ["french key"])]


def test_an_item_already_held_cannot_be_confiscated():
    before = board({"at": 27, "money": 99, "items": ["german key"]}, {"items": ["german key"]})
    assert roll(before, 1).state == turn_of(2)


def test_fifty_is_enough_for_a_wild_card():
    assert roll(board({"at": 27, "money": 49}, {"wild": 2}), 1).state == turn_of(2)
    offer = roll(board({"at": 27, "money": 50}, {"wild": 2}), 1)
    assert offer.state["targets"] == [{"seat": 2, "equipment": ["wild card"]}]
    step = act(
        offer.board,
        "confiscate_materials",
        target_player_id=20,
        equipment_to_confiscate="wild card",
    )
    assert [(each["money"], each["wild_cards"]) for each in step.players] == [(0, 1), (70, 1)]


@pytest.mark.parametrize("wild", range(5))
def test_a_full_set_wins_at_ones_own_embassy(wild):
    step = roll(board({"at": 24, "items": FRENCH_SET[wild:], "wild": wild}), 2)
    assert step.state == {"name": "game_over", "seat": 1, "reason": {"name": "by_embassy"}}
    assert step.types[-2:] == ["game_over", "result_game_board"]
    assert all(each["active?"] for each in step.players)


def test_another_embassy_or_a_short_set_does_not_win():
    assert roll(board({"at": 24, "items": FRENCH_SET}), 3).state == turn_of(2)
    assert roll(board({"at": 24, "wild": 4}), 3).state == turn_of(2)
    assert roll(board({"at": 24, "items": FRENCH_SET[1:]}), 2).state == turn_of(2)
