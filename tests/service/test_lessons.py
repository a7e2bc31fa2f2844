"""The cause that each seat's game is given, and the mistakes that are kept of it."""

import pytest

from fogtable import new_match
from fogtable.service.reviews import lessons_of
from fogtable.site.careers import loss_in_words
from tests.playing import mines_of
from tests.stored import SOLVER, played


def minefield(mines, *moves, **config):
    """A 4×3 board, dealt so that its mines are at these cells once the corner is open."""
    config, mines = {"width": 4, "height": 3, "mines": len(mines), **config}, set(mines)
    deals = ((seed, mines_of(config, seed, {"x": 0, "y": 0})) for seed in range(9999))
    seed = next(seed for seed, dealt in deals if {(at["x"], at["y"]) for at in dealt} == mines)
    match = new_match("minesweeper", config, seed)
    for name, x, y in [("open", 0, 0), *moves]:
        match.act({"type": name, "x": x, "y": y})
    return match


def causes(match):
    return [lesson.cause for lesson in lessons_of(match)]


@pytest.mark.parametrize(
    ("mines", "move", "cause", "words"),
    [
        ([(3, 1)], ("open", 3, 1), "known_mine", "Blunder: opened a cell that was certainly"),
        ([(1, 1), (3, 2)], ("open", 3, 2), "bad_luck", "Bad luck: had to guess, and chose well"),
        ([(1, 1), (3, 2)], ("open", 1, 1), "risky_guess", "Risk: had to guess, but passed over"),
        ([(1, 0), (1, 1), (3, 2)], ("open", 1, 1), "reckless_guess", "Risk: guessed at a likely"),
    ],
)
def test_a_mine_is_a_blunder_a_risk_or_bad_luck(mines, move, cause, words):
    match = minefield(mines, move)
    ((found, _, _, mistakes),) = lessons_of(match)
    assert found == cause
    game = {"kind": "minesweeper", "outcome": match.outcome.to_json()}
    assert loss_in_words(game, cause).startswith(words)
    is_mistake = cause in ("known_mine", "reckless_guess")
    assert [mistake[:3] for mistake in mistakes] == [(cause, 1, 2)] * is_mistake


def test_a_win_by_flags_that_nothing_proved_is_told_from_one_that_was_earned():
    assert causes(minefield([(3, 1)], ("flag", 3, 1))) == [""]
    assert causes(minefield([(1, 1)], ("flag", 1, 0), ("flag", 1, 0), ("flag", 1, 1))) == [
        "tried_flags"
    ]


def test_each_kind_of_mistake_is_counted_and_keeps_its_last_move():
    match = minefield([(3, 1)], *[("flag", 3, 0)] * 3, ("open", 3, 1))
    (lesson,) = lessons_of(match)
    assert [each[:3] for each in lesson.mistakes] == [("known_mine", 1, 5), ("wrong_flag", 2, 4)]


def test_spy_alley_tells_each_seats_own_end_and_blunders():
    match = new_match("spy_alley", {"players": 6}, "ends")

    def accuse(seat, nationality):
        action = {"target_player_id": seat, "nationality": nationality}
        action |= {"player_action": "make_accusation", "last_action_id": match.last_action_id}
        match.act(action)
        while (choice := match.legal_actions()[0])["player_action"] == "choose_new_spy_identity":
            match.act({**choice, "last_action_id": match.last_action_id})

    identities = [match.view(seat).me.identity for seat in range(1, 7)]
    accuse(6, identities[0])
    accuse(5, identities[2])
    accuse(4, identities[3])
    match.resign(3, "timed_out")
    match.resign(5)
    lessons = lessons_of(match)
    assert causes(match) == [
        *("impossible_accusation", "wrong_accusation", "timed_out", "unmasked", "resigned", "")
    ]
    assert [(each.blunders, len(each.mistakes)) for each in lessons] == [(1, 1), *[(0, 0)] * 5]


def test_a_spy_who_passed_over_a_win_lost_by_that_and_another_was_only_slower():
    def ends(deal):
        first, *rest = played(SOLVER, 1, "random", deal, kind="spy_alley", bots=["random"] * 2)
        match = new_match("spy_alley", first.table.config, deal)
        for version in rest:
            match.act({**version.entry.move["action"], "last_action_id": match.last_action_id})
        return causes(match)

    assert ends(1) == ["unmasked", "", "missed_win"]
    assert ends(2) == ["", "outrun", "outrun"]


def test_a_game_that_was_stopped_blames_nobody():
    match = new_match("spy_alley")
    match.halt()
    assert causes(match) == ["too_long"] * 2
