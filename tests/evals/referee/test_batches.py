"""Several moves in one reply, and several agents at one table."""

import pytest

import fogtable
from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.scoring import result_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings
from fogtable.games.minesweeper.odds import exact_odds


def trial_of(suite="expert", index=0, **settings):
    return Trial(new_settings("test", suite, "1", baseline=False, **settings), index)


def certain(view):
    cells = exact_odds(view).safe_cells()
    return [{"type": "open", "x": cell % view.width, "y": cell // view.width} for cell in cells]


def test_a_cell_that_the_batch_has_opened_is_no_illegal_move():
    trial = trial_of(batch=True)
    first, *others = certain(trial.turn().view)
    trial.submit(Reply([first, first, first | {"type": "flag"}, *others]))
    agent = trial.agents[1]
    assert (agent.illegal_moves, agent.spent.calls) == (0, 1)
    assert 1 < agent.moves == trial.match.last_action_id - 1
    assert all(trial.turn().view.rows[each["y"]][each["x"]].isdigit() for each in others)


@pytest.mark.parametrize(
    ("cell", "error"), [(3, r"(x=3, y=3) is already open, and shows 0"), (99, "off the board")]
)
def test_a_batch_stops_at_an_illegal_move_and_what_was_played_stays(cell, error):
    trial = trial_of(batch=True)
    first, second, *_ = certain(trial.turn().view)
    trial.submit(Reply([first, {"type": "open", "x": cell, "y": cell}, second]))
    assert (trial.agents[1].moves, trial.agents[1].illegal_moves) == (1, 1)
    assert error in trial.turn().refused[0].error


def test_a_later_move_never_undoes_a_mine():
    trial = trial_of(batch=True)
    cells = [{"type": "open", "x": x, "y": y} for y in range(10, 16) for x in range(30)]
    trial.submit(Reply(cells))
    result = result_of(trial, 1)
    assert (result.ending, result.illegal_moves) == ("mine", 0)
    assert fogtable.verify(trial.match.record()).last_action_id == result.moves + 1 < 30


def test_a_batch_stops_at_the_move_cap():
    trial = trial_of(batch=True, max_moves=2)
    trial.submit(Reply([{"type": "flag", "x": x, "y": 15} for x in range(5)]))
    result = result_of(trial, 1)
    assert (result.moves, result.ending, result.abandoned) == (2, "move_cap", True)


@pytest.mark.parametrize(("batch", "moves"), [(False, 2), (True, 0), (True, 201)])
def test_too_many_moves_or_none_are_refused_whole(batch, moves):
    trial = trial_of(batch=batch)
    trial.submit(Reply([{"type": "flag", "x": 29, "y": 15}] * moves))
    assert trial.agents[1].moves == 0
    assert f"It holds {moves} moves" in trial.turn().refused[0].error


def test_a_batch_stops_when_the_turn_passes():
    single, batched = trial_of("spy-alley"), trial_of("spy-alley", batch=True)
    bot, turn = single.bot("collector"), []
    while all(move.seat == 1 for move in single.match.moves):
        turn += (reply := bot(single.turn())).actions
        single.submit(reply)
    batched.submit(Reply([*turn, {"player_action": "roll_die"}]))
    assert batched.match.record() == single.match.record()


def test_an_agents_illegal_moves_forfeit_only_its_own_seat():
    trial = Trial(new_settings("table", "spy-alley", "1", retries=1), 0, entrants=4)
    players = {seat: trial.bot("collector", seat) for seat in (1, 3, 4)}
    players[2] = lambda turn: Reply([], "No move.")
    while not trial.is_over:
        assert trial.turn().view.seat == trial.to_move
        trial.submit(players[trial.to_move](trial.turn()))
    results = [result_of(trial, seat) for seat in trial.agents]
    assert [each.illegal_moves for each in results] == [0, 2, 0, 0]
    assert [each.abandoned for each in results] == [False, True, False, False]
    assert sum(each.won for each in results) == 1
