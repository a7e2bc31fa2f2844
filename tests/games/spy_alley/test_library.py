import json
import random
from collections import Counter
from copy import deepcopy
from types import SimpleNamespace

import pytest

import fogtable
from fogtable.games.spy_alley import User, execute_action, new_game
from fogtable.games.spy_alley.formats.parsing import read_board
from fogtable.games.spy_alley.rules.actions import dump_action, legal_actions
from tests.games.spy_alley.tables import accuse, act, board, eliminator, refusal, roll, turn_of

ROLL = {"player_action": "roll_die", "last_action_id": 0}
OVER = {"name": "game_over", "seat": 1, "reason": {"name": "by_embassy"}}


def seating(*assignments):
    return {"seat_assignments": list(assignments)}


def test_a_new_game():
    result = new_game(seating({"id": 9, "seat": 5}, {"id": 7, "seat": 2}, {"id": 8, "seat": 6}))
    dealt = result.game_board
    assert [(each["id"], each["money"]) for each in dealt["players"]] == [(7, 30), (9, 30), (8, 30)]
    assert len({each["spy_identity"] for each in dealt["players"]}) == 3
    assert Counter(dealt["move_card_pile"]) == dict.fromkeys(range(1, 7), 6)
    assert sorted(Counter(dealt["free_gift_pile"]).values()) == [2] * 24 + [4]
    assert (dealt["game_state"], result.last_action_id) == (turn_of(2), 0)
    assert result.events == [
        {"type": "result_game_board", "game_board": dealt},
        {"type": "next_player", "player_id": 7},
        {"type": "roll_die_option"},
        {"type": "make_accusation_option", "player_id_list": [8, 9]},
    ]


def test_a_missing_seat_is_drawn_from_the_free_ones():
    deals = [new_game(seating({"id": 1}, {"id": 2, "seat": 3}), seed=n) for n in range(60)]
    seats = {each["seat"] for deal in deals for each in deal[0]["players"] if each["id"] == 1}
    assert seats == {1, 2, 4, 5, 6}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (None, "seat_assignments"),
        ({}, "seat_assignments"),
        (seating({"id": 1}), "seat_assignments"),
        (seating(*({"id": n} for n in range(7))), "seat_assignments"),
        (seating({"id": 1}, {"id": 1}), "the id 1 twice"),
        (seating({"id": 1, "seat": 2}, {"id": 2, "seat": 2}), "the seat 2 twice"),
        (seating({"id": 1}, {"id": 2, "seat": 7}), "seat_assignments.1.seat"),
        (seating({"id": True}, {"id": 2}), "seat_assignments.0.id"),
    ],
)
def test_a_bad_seating_is_refused(options, named):
    error = refusal(new_game, options)
    assert error.status == 400
    assert named in error.message


def test_an_action_leaves_its_input_alone_and_counts_up():
    before, action = board({"cards": [2]}), {"player_action": "ROLL_DIE", "action_id": "41"}
    kept = deepcopy((before, action))
    result = execute_action(before, action, User(10), 41, lambda: 6)
    assert (before, action) == kept
    assert result.last_action_id == 42
    assert json.loads(json.dumps(result)) == list(result)
    assert result.events[-1] == {"type": "use_move_card_option", "card_list": [2]}


def test_the_default_die_shows_every_face():
    rolls = (execute_action(board(), ROLL, User(10), 0).events[0] for _ in range(200))
    assert {event["number_rolled"] for event in rolls} == {1, 2, 3, 4, 5, 6}


def test_the_options_follow_the_state():
    offer = roll(board({"at": 27}, {"items": ["german password"]}), 1)
    assert offer.events[-2:] == [
        {
            "type": "confiscate_materials_option",
            "target_player_id": 20,
            "targetable_equipment": ["german password"],
        },
        {"type": "pass_option"},
    ]
    assert roll(board({"at": 13}), 3).events[-1] == {"type": "move_option", "options": [16, 25]}
    assert roll(board(), 1).types[-2:] == ["buy_equipment_option", "pass_option"]
    assert roll(board({"at": 24}, {"at": 30}, {}), 1).events[-2]["player_id_list"] == [20]
    assert accuse(board({}, {}, {}), 3, "german").events[-2:] == [
        {"type": "next_player", "player_id": 30},
        {"type": "choose_new_spy_identity_option", "options": ["spanish", "french"]},
    ]


def test_a_user_may_have_methods_and_an_admin_needs_no_seat():
    for user in (SimpleNamespace(id=lambda: 10, admin=lambda: False), User(99, admin=True)):
        assert execute_action(board(), ROLL, user, 0).last_action_id == 1


@pytest.mark.parametrize("admin", ["false", 1, None, lambda: "no"])
def test_admin_must_be_a_real_bool(admin):
    error = refusal(execute_action, board(), ROLL, SimpleNamespace(id=20, admin=admin), 0)
    assert "user.admin" in error.message


# Each case fails its own check and every later one that it can.
REJECTIONS = [
    (None, {}, OVER, "forbidden"),
    (20, {"last_action_id": 9}, OVER, "invalid_request"),
    (20, {"player_action": "fly", "last_action_id": "x"}, OVER, "invalid_request"),
    (20, {"player_action": "fly", "last_action_id": 9, "action_id": 8}, OVER, "invalid_request"),
    (20, {"player_action": "fly", "last_action_id": 9}, OVER, "stale_action"),
    (20, {"player_action": "fly", "last_action_id": 0}, OVER, "invalid_move"),
    (20, {"player_action": "fly", "last_action_id": 0}, None, "not_your_turn"),
    (99, {"player_action": "fly", "last_action_id": 0}, None, "forbidden"),
    (10, {"player_action": "fly", "last_action_id": 0}, None, "invalid_request"),
    (10, {"player_action": "move", "last_action_id": 0}, None, "invalid_move"),
    (10, {"player_action": "pass", "last_action_id": 0}, None, "invalid_move"),
    (10, {"player_action": "use_move_card", "last_action_id": 0}, None, "invalid_move"),
    (
        10,
        {**ROLL, "player_action": "make_accusation", "target_player_id": 5},
        None,
        "invalid_request",
    ),
]


@pytest.mark.parametrize(("user", "action", "state", "code"), REJECTIONS)
def test_rejections_come_in_order_and_roll_no_die(user, action, state, code):
    error = refusal(execute_action, board(state=state), action, user and User(user), 0, pytest.fail)
    assert error.code == code


@pytest.mark.parametrize(("user", "action", "state", "code"), REJECTIONS[1:])
def test_a_match_refuses_in_the_same_order(user, action, state, code):
    match = fogtable.new_match("spy_alley", seed=1)
    if state:
        match.resign()
    assert refusal(match.act, action, {10: 1, 20: 2, 99: 0}[user]).code == code


def test_last_action_id_is_required():
    error = refusal(execute_action, board(), {"player_action": "roll_die"}, User(10), 0)
    assert (error.status, "last_action_id" in error.message) == (400, True)


@pytest.mark.parametrize(
    ("basket", "status"),
    [
        ([], 400),
        (["german disguise", "German Disguise"], 400),
        (["german key", "french key", "italian key"], 400),
        (["german hat"], 400),
        (["wild card"], 400),
        ("german disguise", 400),
        (["german key"], 422),
    ],
)
def test_bad_purchases(basket, status):
    offer = roll(board({"money": 10}), 3).board
    error = refusal(act, offer, "buy_equipment", equipment_to_buy=basket)
    assert (error.status, "equipment_to_buy" in error.message) == (status, True)


@pytest.mark.parametrize(("card", "status"), [(True, 400), (2.5, 400), ("two", 400), (5, 422)])
def test_bad_move_cards(card, status):
    error = refusal(act, board({"cards": [1, 2]}), "use_move_card", card_to_use=card)
    assert (error.status, "card_to_use" in error.message) == (status, True)


def test_keys_that_an_action_does_not_need_are_ignored():
    step = act(board({"cards": [3]}), "use_move_card", card_to_use="3", nationality="martian")
    assert step.first["location"] == {"id": 3}


def test_a_board_is_sorted_on_reading():
    tidy = board({"cards": [1, 4], "items": ["french key", "german key"]}, {}, {})
    messy = board({"cards": [4, 1], "items": ["German Key", "french key"]}, {}, {})
    messy["players"][0]["move cards"] = messy["players"][0].pop("move_cards")
    messy["players"].reverse()
    assert roll(messy, 6).board == roll(tidy, 6).board


def every_kind_of_board():
    rich = {"at": 27, "money": 60, "cards": [1], "items": ["french key"]}
    return [
        board(rich, {}, {}),
        board(state=OVER),
        board({}, {}, {}, state=eliminator(2, 3)),
        roll(board({"at": 13}), 2).board,
        roll(board(), 3).board,
        roll(board(rich, {"items": ["german key"], "wild": 1}), 1).board,
        accuse(board({}, {}, {}), 2, "french").board,
        accuse(board({}, {}, {}, state=eliminator(2, 3)), 2, "german").board,
    ]


def paths(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*path, key)
        yield from paths(data[key], (*path, key))


GONE = object()
WRONG_TYPES = [None, 2.5, float("nan"), "\ud800", {"x": []}, [[]]]
VALUES = [GONE, -1, 0, 1, 2, 3, 6, 15, 10**30, True, False, [], "german", "german key", "wild card"]


def spoiled(data, path, value):
    data = inner = deepcopy(data)
    for key in path[:-1]:
        inner = inner[key]
    if value is GONE:
        del inner[path[-1]]
    else:
        inner[path[-1]] = value
    return data


def test_a_value_of_the_wrong_type_is_named_by_its_path():
    for before in every_kind_of_board():
        for path in paths(before):
            if "parent" in path and before["game_state"]["name"] == "spy_eliminator":
                continue  # always the same, so it is not read
            if path.count("parent") > 1:
                continue
            for value in WRONG_TYPES:
                error = refusal(execute_action, spoiled(before, path, value), ROLL, User(10), 0)
                assert error.status == 400
                assert error.message.startswith(".".join(map(str, ("game_board", *path))))


def test_a_spoiled_board_is_refused_or_plays_on_soundly():
    chance, outcomes = random.Random(1), Counter()
    for before in every_kind_of_board():
        for path in paths(before):
            for value in VALUES:
                data = spoiled(before, path, value)
                try:
                    read = read_board(data)
                except fogtable.Rejected as error:
                    assert (error.status, error.message[:11]) == (400, "game_board.")
                    outcomes["refused"] += 1
                    continue
                if legal := legal_actions(read.phase, read.actor.move_cards, read.active_ids):
                    action = {**ROLL, **dump_action(chance.choice(legal))}
                    result = execute_action(data, action, User(0, True), 0, lambda: 3)
                    read_board(result.game_board)
                    outcomes["played"] += 1
    assert min(outcomes["refused"], outcomes["played"]) > 500


def test_a_spoiled_action_is_refused_by_the_name_of_its_field():
    for before in every_kind_of_board():
        read = read_board(before)
        legal = legal_actions(read.phase, read.actor.move_cards, read.active_ids)
        for each in {type(each): each for each in legal}.values():
            action = {**ROLL, **dump_action(each)}
            for path in paths(action):
                for value in WRONG_TYPES:
                    bad = spoiled(action, path, value)
                    error = refusal(execute_action, before, bad, User(0, True), 0)
                    assert (error.status, path[0] in error.message) == (400, True)
