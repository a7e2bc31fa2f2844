"""The referee: retries, moves that do nothing, and caps."""

import pytest

import fogtable
from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.scoring import result_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Spent
from fogtable.evals.settings import new_settings

OFF_BOARD = Reply([{"type": "open", "x": 99, "y": 0}])


def trial_of(suite="expert", index=0, **settings):
    return Trial(new_settings("test", suite, "1", baseline=False, **settings), index)


def flag(trial, symbol="#"):
    y, x = divmod(trial.turn().view.cells.index(symbol), trial.turn().view.width)
    return Reply([{"type": "flag", "x": x, "y": y}])


def test_an_illegal_move_is_counted_and_its_error_kept_for_the_retry():
    trial = trial_of()
    trial.submit(OFF_BOARD)
    assert "off the board" in trial.turn().refused[0].error
    trial.submit(flag(trial))
    agent = trial.agents[1]
    assert (agent.moves, agent.illegal_moves, agent.refused) == (1, 1, [])


@pytest.mark.parametrize(
    "reply", [OFF_BOARD, Reply([{"type": "open", "x": 3, "y": 3}]), Reply([], "No move.")]
)
def test_the_game_is_lost_when_the_retries_run_out(reply):
    trial = trial_of(retries=2)
    for _ in range(3):
        assert not trial.is_over
        trial.submit(reply)
    result = result_of(trial, *trial.agents)
    assert (result.won, result.ending, result.illegal_moves) == (False, "illegal_moves", 3)
    assert fogtable.verify(trial.match.record()).outcome.reason == "illegal_moves"


def test_retries_are_for_each_move():
    trial = trial_of(retries=1)
    for _ in range(5):
        trial.submit(OFF_BOARD)
        trial.submit(flag(trial))
    assert not trial.is_over


def test_a_flag_that_goes_on_and_off_ends_the_game():
    trial = trial_of()
    toggle = flag(trial)
    while not trial.is_over:
        trial.submit(toggle)
    assert (trial.match.outcome.reason, trial.agents[1].moves) == ("repetition", 9)


def test_the_move_cap_ends_the_game_and_the_token_cap_never_does():
    trial = trial_of(max_moves=3, max_tokens=15)
    left = []
    while not trial.is_over:
        left.append(trial.turn().tokens_left)
        trial.submit(flag(trial)._replace(spent=Spent(input_tokens=9, output_tokens=1)))
    assert (trial.match.outcome.reason, left) == ("move_cap", [15, 5, -5])


def test_a_reply_of_any_text_is_kept_as_a_comment():
    trial = trial_of()
    trial.submit(flag(trial)._replace(text="\0\ud800" + "long " * 500 + "so I flag it."))
    assert trial.match.moves[-1].comment.endswith("so I flag it.")


@pytest.mark.parametrize("name", ["last_action_id", "action_id"])
def test_a_made_up_action_id_is_no_mistake_and_the_comment_is_kept(name):
    trial = trial_of("spy-alley")
    trial.submit(Reply([{"player_action": "roll_die", name: 99}], text="Here goes."))
    assert (trial.agents[1].illegal_moves, trial.match.moves[0].comment) == (0, "Here goes.")


def test_spy_alley_is_played_out_after_the_agent_is_gone():
    trial = trial_of("spy-alley", index=2, retries=0)
    assert trial.turn().view.seat == trial.match.to_move == 3
    trial.submit(Reply([{"player_action": "pass"}]))
    assert result_of(trial, *trial.agents).ending == "illegal_moves"
    assert fogtable.verify(trial.match.record()).outcome.ranks[2] == 4


def test_spy_alley_is_graded_for_the_agents_seat_alone():
    trial = trial_of("spy-alley")
    mine = trial.turn().view.me.identity
    trial.submit(
        Reply([{"player_action": "make_accusation", "target_player_id": 2, "nationality": mine}])
    )
    result = result_of(trial, *trial.agents)
    assert (result.ending, result.lost_by) == ("wrong_accusation", "impossible_accusation")
    assert result.blunders == result.graded == 1 < trial.match.review()["summary"]["graded"]
    assert "the accuser's own identity" in result.worst_mistake.explanation
