"""What the start and the end of a rated game do to a standing."""

from typing import NamedTuple

from openskill.models import PlackettLuce

from fogtable.core.game import Outcome
from fogtable.core.intervals import wilson
from fogtable.store.standings import Standing

_MODEL = PlackettLuce()
_OPPONENT_SIGMA = 1.0
"""The opponents are fixed bots, so their rating is fixed too, and the scale never drifts."""


class Result(NamedTuple):
    """One seat's finished game, as a leaderboard counts it."""

    seat: int
    outcome: Outcome
    blunders: int = 0
    graded: int = 0


def interval(standing: Standing) -> tuple[float, float]:
    """A running game counts as not won, or a player could leave the doubtful ones unfinished."""
    return wilson(standing.wins, standing.games + standing.running)


def with_running(standing: Standing, more: int) -> Standing:
    return _scored(standing._replace(running=standing.running + more))


def with_result(standing: Standing, result: Result) -> Standing:
    after = standing._replace(
        games=standing.games + 1,
        wins=standing.wins + (result.outcome.winner == result.seat),
        blunders=standing.blunders + result.blunders,
        graded=standing.graded + result.graded,
    )
    return _scored(_rated(after, result) if len(result.outcome.ranks) > 1 else after)


def _scored(standing: Standing) -> Standing:
    return standing._replace(score=interval(standing)[0])


def _rated(standing: Standing, result: Result) -> Standing:
    """OpenSkill's rating is shown, but does not rank: a run of losses raises mu - 3 sigma."""
    seats = range(1, len(result.outcome.ranks) + 1)
    teams = [[_MODEL.rating(sigma=_OPPONENT_SIGMA)] for _ in seats]
    teams[result.seat - 1] = [_MODEL.rating(standing.mu, standing.sigma)]
    # Only winning counts. By finishing places, a player that hides and never wins would rate high.
    places = [1.0 if seat == result.outcome.winner else 2.0 for seat in seats]
    (rating,) = _MODEL.rate(teams, ranks=places)[result.seat - 1]
    return standing._replace(mu=rating.mu, sigma=rating.sigma)
