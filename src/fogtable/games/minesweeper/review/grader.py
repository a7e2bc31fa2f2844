"""The verdicts and their summary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import fsum
from typing import TYPE_CHECKING, get_args

from fogtable.core.game import Event
from fogtable.games.minesweeper.bots.table import Table
from fogtable.games.minesweeper.bots.tosses import find_tosses
from fogtable.games.minesweeper.odds import Budget, OverBudget
from fogtable.games.minesweeper.odds.exact import as_float
from fogtable.games.minesweeper.review.explain import explain
from fogtable.games.minesweeper.review.grades import (
    BLUNDERS,
    GRADED,
    Grade,
    Review,
    Summary,
    Verdict,
)
from fogtable.games.minesweeper.review.knowledge import Knowledge
from fogtable.games.minesweeper.rules.actions import Action
from fogtable.games.minesweeper.rules.board import COVERED, EXPLODED, FLAG
from fogtable.games.minesweeper.rules.config import Config

if TYPE_CHECKING:
    from fogtable.core.match import Match

_FLAGS: dict[bool | None, Verdict] = {
    True: "proven_flag",
    False: "wrong_flag",
    None: "unproven_flag",
}
_ALWAYS_COUNTED = [verdict for verdict in get_args(Verdict) if verdict != "no_effect"]

_CLOSE_TO_SAFEST = 0.05
_EXPLAINING_STEPS = 3_000_000


def review_match(match: "Match") -> Review:
    played = [(move.action, move.events) for move in match.moves if move.type == "action"]
    return review_moves(match.position.config, played)


def review_moves(config: Config, played: Iterable[tuple[Action, Sequence[Event]]]) -> Review:
    """Grades each action from the events before it. The mines themselves are never consulted."""
    known = Knowledge(config.width, config.height, config.mines)
    explaining = Budget(_EXPLAINING_STEPS)
    moves, started, lost_by, bad_luck = [], False, None, False
    for action, events in played:
        move = _plain(action, "ungraded")
        if not events:
            move["verdict"] = "no_effect"
        elif action.type == "open" and not started:
            move["verdict"], started = "opening", True
        else:
            with suppress(OverBudget):
                move = _grade(known, action, explaining)
        moves.append(move)
        changes = [change for event in events for change in event["changed_cells"]]
        if any(change["value"] == EXPLODED for change in changes):
            lost_by, bad_luck = move["verdict"], _was_bad_luck(known, move)
        for change in changes:
            known.show(change["y"] * config.width + change["x"], change["value"])
    return Review(moves=moves, summary=_summary(moves, lost_by, bad_luck))


def _plain(action: Action, verdict: Verdict) -> Grade:
    return {
        "type": action.type,
        "x": action.x,
        "y": action.y,
        "verdict": verdict,
        "risk": None,
        "best_risk": None,
        "excess_risk": None,
        "reckless": False,
    }


def _grade(known: Knowledge, action: Action, explaining: Budget) -> Grade:
    cell = action.y * known.shape.width + action.x
    if action.type == "flag":
        if known.board[cell] == ord(FLAG):
            return _plain(action, "unflag")
        targets = [cell]
        grade = _plain(action, _FLAGS[known.is_mine(cell)])
    else:
        around = known.shape.neighbours(cell) if action.type == "chord" else [cell]
        targets = [near for near in around if known.board[near] == ord(COVERED)]
        grade = _grade_risk(known, action, targets)
    if grade["verdict"] in (*BLUNDERS, "wrong_flag"):
        grade["explanation"], grade["safe_cell"], grade["proof"] = explain(
            known, grade, targets, explaining
        )
    return grade


def _grade_risk(known: Knowledge, action: Action, targets: list[int]) -> Grade:
    facts = [known.is_mine(cell) for cell in targets]
    if all(fact is False for fact in facts):
        return _plain(action, "safe") | {"risk": 0.0, "best_risk": 0.0, "excess_risk": 0.0}
    if True in facts:
        risk = Fraction(1)
    else:
        risk = known.odds().risk_of_any(targets, Budget(within=known.counting))
    best = Fraction(0) if known.settled()[1].safe else known.odds().best_risk()
    verdict: Verdict = "known_mine" if risk == 1 else "forced_guess" if best else "needless_guess"
    taken, lowest = as_float(*risk.as_integer_ratio()), as_float(*best.as_integer_ratio())
    return _plain(action, verdict) | {
        "risk": taken,
        "best_risk": lowest,
        "excess_risk": taken - lowest,
        "reckless": verdict == "forced_guess" and risk > max(best, Fraction(1, 2)),
    }


def _was_bad_luck(known: Knowledge, fatal: Grade) -> bool:
    if fatal["verdict"] != "forced_guess" or fatal["reckless"]:
        return fatal["verdict"] == "opening"
    if (fatal["excess_risk"] or 0) <= _CLOSE_TO_SAFEST:
        return True
    # A toss must be made sooner or later, so a safer cell elsewhere would only have put it off.
    with suppress(OverBudget):
        budget = Budget(within=known.counting)
        table = Table(known.odds(), budget)
        return fatal["y"] * known.shape.width + fatal["x"] in find_tosses(table, budget).due(table)
    return False


def _summary(moves: list[Grade], lost_by: Verdict | None, bad_luck: bool) -> Summary:
    counts = Counter(move["verdict"] for move in moves)
    blunders, graded = (sum(counts[verdict] for verdict in kind) for kind in (BLUNDERS, GRADED))
    return {
        "blunders": blunders,
        "graded": graded,
        "blunder_rate": blunders / graded if graded else None,
        "excess_risk": fsum(move["excess_risk"] or 0 for move in moves),
        "reckless": sum(move["reckless"] for move in moves),
        "verdicts": dict.fromkeys(_ALWAYS_COUNTED, 0) | counts,
        "lost_by": lost_by,
        "bad_luck": bad_luck,
    }
