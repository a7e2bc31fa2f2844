"""What can be said for certain about a finished game."""

from collections import Counter
from collections.abc import Sequence

from fogtable.core.game import Outcome
from fogtable.games.spy_alley.review.account import Account
from fogtable.games.spy_alley.review.grader import BLUNDERS, grade
from fogtable.games.spy_alley.review.schema import GradedMove, Review, SeatSummary, Totals
from fogtable.games.spy_alley.review.steps import Step
from fogtable.games.spy_alley.rules.board import missing
from fogtable.games.spy_alley.views.view import view_of


def review_of(steps: Sequence[Step], outcome: Outcome) -> Review:
    moves = [_graded(step) for step in steps if step.move.type == "action"]
    seats = [
        _seat_summary(seat, moves, Account(seat, steps, outcome))
        for seat in range(1, len(outcome.ranks) + 1)
    ]
    verdicts = dict(Counter(move["verdict"] for move in moves))
    return {"moves": moves, "summary": {**_totals(moves), "verdicts": verdicts, "seats": seats}}


def _graded(step: Step) -> GradedMove:
    seat = step.before.board.phase.seat
    return {
        **grade(view_of(step.before, seat), step.move.action),
        "seat": seat,
        "risk": None,
        "best_risk": None,
        "lacking": [
            missing(player.identity, player.equipment, player.wild_cards) if player.active else None
            for player in step.after.board.players
        ],
    }


def _seat_summary(seat: int, moves: Sequence[GradedMove], account: Account) -> SeatSummary:
    return {
        "seat": seat,
        **_totals([move for move in moves if move["seat"] == seat]),
        "place": account.place,
        "last_move": account.last_move,
        "account": account.sentences(),
    }


def _totals(moves: Sequence[GradedMove]) -> Totals:
    return {
        "blunders": sum(move["verdict"] in BLUNDERS for move in moves),
        "graded": sum(move["verdict"] != "ungraded" for move in moves),
    }
