from fogtable import Outcome
from tests.games.spy_alley.tables import (
    accuse,
    act,
    board,
    charge,
    eliminator,
    player,
    refusal,
    roll,
    send,
    staged,
    turn_of,
)

ALLEY = {"at": 30}


def choose(before, nationality):
    return act(before, "choose_new_spy_identity", nationality=nationality)


def test_the_survivor_inherits_everything():
    mine = {"cards": [5], "items": ["german key"], "wild": 1}
    theirs = {"at": 9, "money": 7, "cards": [2], "items": ["french key", "german key"], "wild": 1}
    step = accuse(board(mine, theirs, {}), 2, "german")
    assert step.players[:2] == [
        player(1, money=27, cards=[2, 5], items=["french key", "german key"], wild=2),
        player(2, at=9, money=0, active=False),
    ]
    assert step.state == {
        "name": "choose_new_spy_identity",
        "seat": 1,
        "options": ["french", "german"],
        "parent": turn_of(1),
    }


def test_after_a_wrong_accusation_the_target_chooses_and_the_accusers_turn_ends():
    step = accuse(board({}, {}, {}, {}), 3, "french")
    assert (step.first["active?"], step.state["seat"]) == (False, 3)
    step = choose(step.board, "french")
    assert [each["spy_identity"] for each in step.players[:3]] == ["spanish", "german", "french"]
    assert step.state == turn_of(2)


def test_taking_an_identity_on_its_embassy_does_not_win():
    step = accuse(board({"at": 27, "wild": 4}, {}, {}), 2, "german")
    assert choose(step.board, "german").state == turn_of(3)


def test_the_last_spy_wins_with_no_choice_to_make():
    state = accuse(board(), 2, "russian").state
    assert state == {"name": "game_over", "seat": 2, "reason": {"name": "by_elimination"}}


def test_an_eliminated_player_cannot_be_accused_and_nor_can_oneself():
    before = board({}, {"active": False}, {})
    assert refusal(accuse, before, 2, "german").status == 422
    assert refusal(accuse, before, 1, "french").status == 422


def test_the_eliminator_aims_at_active_players_in_the_alley():
    assert roll(board({"at": 24}, ALLEY, {"at": 14}, {"at": 24}), 1).state == eliminator(2, 4)
    assert roll(board({"at": 24}, {**ALLEY, "active": False}, {}), 1).state == turn_of(3)


def test_each_target_of_the_eliminator_gets_one_free_guess():
    step = accuse(board({}, ALLEY, ALLEY, state=eliminator(2, 3)), 3, "german")
    assert step.state == eliminator(2)
    assert refusal(accuse, step.board, 3, "spanish").reason == "not_a_target"
    step = accuse(step.board, 2, "spanish")
    assert step.state == turn_of(2)
    assert all(each["active?"] for each in step.players)


def test_the_eliminator_goes_on_after_the_choice_of_identity():
    step = accuse(board({}, ALLEY, ALLEY, state=eliminator(2, 3)), 2, "german")
    assert step.state["parent"] == eliminator(2, 3)
    assert choose(step.board, "french").state == eliminator(3)


def test_passing_gives_up_all_the_free_guesses():
    assert act(board({}, ALLEY, ALLEY, state=eliminator(2, 3)), "pass").state == turn_of(2)


def state_of(match):
    return match.game.dump_view(match.view(None))["game_board"]["game_state"]


def test_resigning_returns_the_cards_to_their_piles():
    match = staged({"cards": [6], "wild": 1, "items": ["french key"]}, {}, {})
    match.resign()
    after = match.position.state.board
    assert (after.move_pile, after.gift_pile) == ((1, 2, 3, 6), ("german key", "wild card"))
    assert [each.money for each in after.players] == [0, 20, 20]
    assert match.to_move == 2


def test_a_player_who_resigns_out_of_turn_stops_being_a_target():
    match = staged({}, ALLEY, ALLEY, {}, state=eliminator(2, 3))
    match.resign(2)
    assert state_of(match) == eliminator(3)
    match.resign(3)
    assert state_of(match) == turn_of(4)

    match = staged({"at": 27, "cards": [1]}, {"items": ["german password"]}, {})
    send(match, "use_move_card", card_to_use=1)
    match.resign(2)
    assert state_of(match) == turn_of(3)


def test_resigning_while_choosing_an_identity_ends_the_accusers_turn():
    match = staged({}, {}, {}, {})
    charge(match, 3, "german")
    match.resign(3)
    assert state_of(match) == turn_of(2)

    match = staged({}, ALLEY, ALLEY, {}, state=eliminator(2, 3))
    charge(match, 2, "german")
    match.resign(1)
    assert state_of(match) == turn_of(3)


def test_the_eliminated_rank_last_out_first():
    match = staged({}, {}, {}, {})
    for seat in (3, 3, 1, 4):
        match.resign(seat)
    assert match.outcome == Outcome(2, "by_elimination", (3, 1, 4, 2))
    assert len(match.moves) == 3


def test_players_who_are_still_in_share_a_rank():
    won, halted = (staged({"at": 25, "wild": 4, "cards": [1]}, {}, {}, {}) for _ in range(2))
    for match in (won, halted):
        match.resign(2)
    send(won, "use_move_card", card_to_use=1)
    halted.halt()
    assert won.outcome == Outcome(1, "by_embassy", (1, 4, 2, 2))
    assert halted.outcome == Outcome(None, "too_long", (1, 4, 1, 1))
