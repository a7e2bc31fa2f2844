"""The verdicts and their summary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from fogtable.core.game import Event, Json
from fogtable.games.minesweeper.odds import Budget, OverBudget
from fogtable.games.minesweeper.odds.exact import as_float
from fogtable.games.minesweeper.review.explain import explain
from fogtable.games.minesweeper.review.knowledge import Knowledge
from fogtable.games.minesweeper.rules.actions import Action
from fogtable.games.minesweeper.rules.board import COVERED, EXPLODED, FLAG
from fogtable.games.minesweeper.rules.config import Config

if TYPE_CHECKING:
    from fogtable.core.match import Match

BLUNDERS = ("needless_guess", "known_mine")
GRADED = ("safe", "forced_guess", *BLUNDERS)
FLAGS = {True: "proven_flag", False: "wrong_flag", None: "unproven_flag"}
VERDICTS = ("opening", *GRADED, *FLAGS.values(), "unflag", "ungraded")

_EXPLAINING_STEPS = 3_000_000


def review_match(match: "Match") -> Json:
    played = [(move.action, move.events) for move in match.moves if move.type == "action"]
    return review_moves(match.position.config, played)


def review_moves(config: Config, played: Iterable[tuple[Action, Sequence[Event]]]) -> Json:
    """Grades each action from the events before it. The mines themselves are never consulted."""
    known = Knowledge(config.width, config.height, config.mines)
    explaining = Budget(_EXPLAINING_STEPS)
    moves, started, lost_by = [], False, None
    for action, events in played:
        move: Json = {"type": action.type, "x": action.x, "y": action.y}
        move |= {"verdict": "ungraded", "risk": None, "best_risk": None}
        if not events:
            move["verdict"] = "no_effect"
        elif action.type == "open" and not started:
            move["verdict"], started = "opening", True
        else:
            with suppress(OverBudget):
                move |= _grade(known, action, explaining)
        moves.append(move)
        for change in (change for event in events for change in event["changed_cells"]):
            known.show(change["y"] * config.width + change["x"], change["value"])
            if change["value"] == EXPLODED:
                lost_by = move["verdict"]
    return {"moves": moves, "summary": _summary(moves, lost_by)}


def _grade(known: Knowledge, action: Action, explaining: Budget) -> Json:
    cell = action.y * known.shape.width + action.x
    if action.type == "flag":
        if known.board[cell] == ord(FLAG):
            return {"verdict": "unflag"}
        targets = [cell]
        grade: Json = {"verdict": FLAGS[known.is_mine(cell)]}
    else:
        around = known.shape.neighbours(cell) if action.type == "chord" else [cell]
        targets = [near for near in around if known.board[near] == ord(COVERED)]
        grade = _grade_risk(known, targets)
    if grade["verdict"] in (*BLUNDERS, "wrong_flag"):
        grade |= explain(known, action, targets, grade, explaining)
    return grade


def _grade_risk(known: Knowledge, targets: list[int]) -> Json:
    facts = [known.is_mine(cell) for cell in targets]
    if all(fact is False for fact in facts):
        return {"verdict": "safe", "risk": 0.0, "best_risk": 0.0}
    if True in facts:
        risk = Fraction(1)
    else:
        risk = known.odds().risk_of_any(targets, Budget(within=known.counting))
    best = Fraction(0) if known.settled()[1].safe else known.odds().best_risk()
    return {
        "verdict": "known_mine" if risk == 1 else "forced_guess" if best else "needless_guess",
        "risk": as_float(*risk.as_integer_ratio()),
        "best_risk": as_float(*best.as_integer_ratio()),
    }


def _summary(moves: list[Json], lost_by: str | None) -> Json:
    counts = Counter(move["verdict"] for move in moves)
    blunders, graded = (sum(counts[verdict] for verdict in kind) for kind in (BLUNDERS, GRADED))
    return {
        "blunders": blunders,
        "graded": graded,
        "blunder_rate": blunders / graded if graded else None,
        "verdicts": dict.fromkeys(VERDICTS, 0) | counts,
        "lost_by": lost_by,
    }
