"""The luck-free score has the win rate's mean, and less noise."""

from functools import partial
from itertools import combinations
from math import sqrt
from statistics import fmean, stdev, variance

import pytest

import fogtable
from fogtable.core.evaluation import Suite
from fogtable.core.registry import find_game
from fogtable.evals.referee.dialogue import Reply
from fogtable.evals.referee.scoring import result_of, scores_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings
from fogtable.games.minesweeper.evaluation import luck
from fogtable.games.minesweeper.odds import Budget, exact_odds
from fogtable.games.minesweeper.rules.board import grid

CONFIG = {"width": 4, "height": 3, "mines": 3, "flag_win": False}
CORNER = {"type": "open", "x": 0, "y": 0}
TINY = Suite("tiny", find_game("minesweeper"), CONFIG, 100, "solver", CORNER)


def move(kind, cell):
    return {"type": kind, "x": cell % 4, "y": cell // 4}


def careful(view):
    risks = exact_odds(view).probabilities()
    return move("open", min((risk, cell) for cell, risk in enumerate(risks) if risk is not None)[1])


def careless(view):
    return move("open", view.cells.index("#"))


def chording(view):
    """Flags a guess beside the corner's 1 and chords, which opens two risky cells at once."""
    if view.cells[0] == "1" and view.cells[1] == "#":
        return move("chord", 0) if view.cells[5] == "F" else move("flag", 5)
    return move("flag", 5) if view.cells[5] == "F" else careful(view)


def hasty(view):
    """A batch of two guesses, of which the first may open the second."""
    covered = [cell for cell, shown in enumerate(view.cells) if shown == "#"]
    return [careful(view), move("open", covered[-1])]


def luck_free_score(trial):
    return scores_of(trial, 1)["luck_free"]


def is_won(trial):
    return scores_of(trial, 1)["won"]


def moves_of(player, view):
    moves = player(view)
    return moves if isinstance(moves, list) else [moves]


def exact_win_rate(player):
    """Plays every layout, with the plain rules alone."""
    wins = []
    for mines in combinations(range(1, 12), 3):
        match = fogtable.new_match("minesweeper", CONFIG, "any")
        state = match.position.state._replace(layout=grid(4, 3).layout(mines))
        match.position = match.position._replace(state=state)
        match.act(CORNER)
        while not match.outcome:
            for action in moves_of(player, match.view()):
                if not match.outcome:
                    match.act(action)
        wins.append(match.outcome.winner == 1)
    return fmean(wins)


def play(player, games):
    settings = new_settings("test", "beginner", "tiny", luck_free=True, batch=True)
    for index in range(games):
        yield Trial(settings, index, TINY).play(lambda turn: Reply(moves_of(player, turn.view)))


@pytest.mark.parametrize("player", [careful, careless, chording, hasty])
def test_the_score_matches_an_exactly_known_win_rate(player):
    trials = list(play(player, 1200))
    scores, wins = list(map(luck_free_score, trials)), [float(is_won(each)) for each in trials]
    truth = exact_win_rate(player)
    assert 0.01 < truth < 0.9
    assert fmean(scores) == pytest.approx(truth, abs=3 * stdev(scores) / sqrt(len(scores)))
    assert fmean(wins) == pytest.approx(truth, abs=3 * stdev(wins) / sqrt(len(wins)))
    assert variance(scores) < variance(wins)


def test_a_chord_needs_one_new_deal_and_its_record_verifies():
    kinds = []
    for trial in play(chording, 40):
        moves = fogtable.verify(trial.match.record()).moves
        kinds += [each.action.type if each.action else each.type for each in moves]
    assert "redeal chord" in " ".join(kinds)
    assert "redeal redeal" not in " ".join(kinds)


def test_a_move_past_the_work_budget_is_left_to_luck(monkeypatch):
    monkeypatch.setattr(luck, "exact_odds", partial(exact_odds, budget=Budget(0)))
    trials = list(play(careful, 30))
    assert [luck_free_score(each) for each in trials] == [is_won(each) for each in trials]
    assert {is_won(each) for each in trials} == {True, False}


def test_the_plain_figures_are_those_of_a_plain_run():
    plain_figures = {"won", "ending", "lost_by", "cleared", "blunders", "graded", "worst_mistake"}
    redealt = 0
    for bot, suite in [("safest", "expert-classic"), ("random", "beginner")]:
        for index in range(6):
            plain, free = (
                Trial(new_settings(bot, suite, "1", luck_free=on, baseline=False), index)
                for on in (False, True)
            )
            plain.play(plain.bot(bot))
            free.play(free.bot(bot))
            one, other = (
                result_of(each, 1).model_dump(include=plain_figures) for each in (plain, free)
            )
            assert one == other
            assert (
                fogtable.verify(free.match.record()).review()["summary"]["graded"] >= one["graded"]
            )
            redealt += free.plain is not free.match
    assert redealt >= 4
