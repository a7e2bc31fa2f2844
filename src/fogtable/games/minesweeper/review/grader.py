"""What the player could have known, the verdicts that follow, and why a move was a mistake.

What could be known is worked out only as far as each move needs.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import fsum
from typing import TYPE_CHECKING, get_args

from fogtable.core.english import percent
from fogtable.core.game import Event
from fogtable.games.minesweeper.bots.dilemma import Dilemma, find_tosses
from fogtable.games.minesweeper.odds import Budget, Odds, OverBudget
from fogtable.games.minesweeper.odds.exact import as_float, settled_odds
from fogtable.games.minesweeper.odds.proof import name_cell, name_proof, prove
from fogtable.games.minesweeper.odds.settle import Settled, members
from fogtable.games.minesweeper.review.report import (
    BLUNDERS,
    GRADED,
    Grade,
    Place,
    Review,
    Summary,
    Verdict,
)
from fogtable.games.minesweeper.rules.board import COVERED, EXPLODED, FLAG, grid
from fogtable.games.minesweeper.rules.config import Config
from fogtable.games.minesweeper.rules.play import Action
from fogtable.games.minesweeper.view import View

if TYPE_CHECKING:
    from fogtable.core.match import Match

# For a whole game. They are apart so that simple logic goes on when counting has run out.
_LOGIC_STEPS = 8_000_000
_COUNTING_STEPS = 12_000_000


class Knowledge:
    """Follows a game. Anything but `show` may raise `OverBudget`."""

    def __init__(self, width: int, height: int, mines: int) -> None:
        self.shape, self.mines = grid(width, height), mines
        self.board = bytearray(COVERED * self.shape.size, "ascii")
        self.counting = Budget(_COUNTING_STEPS)
        self._logic = Budget(_LOGIC_STEPS)
        self._proven: dict[int, bool] = {}
        self._known_mines = self._known_safe = 0
        self._settled: tuple[View, Settled] | None = None
        self._odds: Odds | None = None
        self._too_hard = False

    def show(self, cell: int, symbol: str) -> None:
        self.board[cell] = ord(symbol)
        if symbol.isdigit():
            self._settled, self._odds, self._too_hard = None, None, False

    def is_mine(self, cell: int) -> bool | None:
        """None if the numbers leave it open. A proof holds for good, so most cost nothing."""
        if cell not in self._proven:
            self.settled()
        if cell not in self._proven and (risk := self.odds().risk(cell)) in (0, 1):
            return bool(risk)
        return self._proven.get(cell)

    def safe_cells(self) -> list[int]:
        """Of the cells that are certainly safe, those that are plainest to see."""
        cells = members(self.settled()[1].plainest_safe) or self.odds().safe_cells()
        self._logic.spend(len(cells) + self.shape.size // 32)
        return cells

    def settled(self) -> tuple[View, Settled]:
        if self._settled is None:
            shape = self.shape
            self._logic.spend(shape.size // 128)
            view = View(shape.width, shape.height, self.mines, self.board.decode())
            settled = Settled(shape, view.cells, self._logic, self._known_mines)
            self._proven.update(dict.fromkeys(members(settled.mines & ~self._known_mines), True))
            self._proven.update(dict.fromkeys(members(settled.safe & ~self._known_safe), False))
            self._known_mines, self._known_safe = settled.mines, settled.safe
            self._settled = view, settled
        return self._settled

    def odds(self) -> Odds:
        if self._too_hard:
            raise OverBudget
        if self._odds is None:
            try:
                self._odds = odds = settled_odds(*self.settled(), Budget(within=self.counting))
            except OverBudget:
                self._too_hard = True
                raise
            self._proven.update({cell: False for cell, risk in odds.frontier.items() if not risk})
        return self._odds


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
    reviewer = Reviewer(config)
    moves = [reviewer.grade(action, events) for action, events in played]
    return Review(moves=moves, summary=_summary(moves, reviewer.lost_by, reviewer.bad_luck))


class Reviewer:
    """Grades each action from the events before it. The mines themselves are never consulted."""

    def __init__(self, config: Config) -> None:
        self.lost_by: Verdict | None = None
        self.bad_luck = self._started = False
        self._known = Knowledge(config.width, config.height, config.mines)
        self._explaining = Budget(_EXPLAINING_STEPS)

    def grade(self, action: Action, events: Sequence[Event]) -> Grade:
        known, move = self._known, _plain(action, "ungraded")
        if not events:
            move["verdict"] = "no_effect"
        elif action.type == "open" and not self._started:
            move["verdict"], self._started = "opening", True
        else:
            with suppress(OverBudget):
                move = _grade(known, action, self._explaining)
        changes = [change for event in events for change in event["changed_cells"]]
        if any(change["value"] == EXPLODED for change in changes):
            self.lost_by, self.bad_luck = move["verdict"], _was_bad_luck(known, move)
            move["bad_luck"] = self.bad_luck
            if self.bad_luck and not _is_close_to_safest(move):
                move["toss"] = True
        for change in changes:
            known.show(change["y"] * known.shape.width + change["x"], change["value"])
        return move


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
        _explain(known, grade, targets, explaining)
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


def _is_close_to_safest(guess: Grade) -> bool:
    return (guess["excess_risk"] or 0) <= _CLOSE_TO_SAFEST


def _was_bad_luck(known: Knowledge, fatal: Grade) -> bool:
    if fatal["verdict"] != "forced_guess" or fatal["reckless"]:
        return fatal["verdict"] == "opening"
    if _is_close_to_safest(fatal):
        return True
    # A toss must be made sooner or later, so a safer cell elsewhere would only have put it off.
    with suppress(OverBudget):
        budget = Budget(within=known.counting)
        dilemma = Dilemma(known.odds(), budget)
        return fatal["y"] * known.shape.width + fatal["x"] in find_tosses(dilemma, budget).due(
            dilemma
        )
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


_PROOF_STEPS = 200_000


def _explain(known: Knowledge, grade: Grade, targets: list[int], budget: Budget) -> None:
    """Adds a sentence, a cell that was safe, and the numbers that prove it and any mine."""
    view, settled = known.settled()
    x, y = grade["x"], grade["y"]
    played = y * view.width + x

    def place(cell: int) -> Place:
        return {"x": cell % view.width, "y": cell // view.width}

    def fact(cell: int, is_mine: bool) -> tuple[str, list[Place] | None]:
        claim = f"{name_cell(view, cell)} was {'a certain mine' if is_mine else 'certainly safe'}"
        try:
            proof = prove(view, settled, cell, is_mine, Budget(_PROOF_STEPS, budget))
        except OverBudget:
            return claim, None
        return f"{claim}, given {name_proof(view, proof)}", list(map(place, proof.numbers))

    if grade["type"] == "flag":
        fault, safe = "The flag was wrong: ", [played]
    else:
        subject = "The chord" if grade["type"] == "chord" else name_cell(view, played)
        if mines := [cell for cell in targets if known.is_mine(cell)]:
            claim, proof = fact(mines[0], True)
            fault = f"{claim}; "
            if proof:
                grade["mine_proof"] = proof
        elif grade["verdict"] == "known_mine":
            fault = f"{subject} was certain to hit a mine; "
        else:
            fault = f"{subject} had a risk of {percent(grade['risk'] or 0)}; "
        safe = known.safe_cells()
    if safe:
        nearest = min(safe, key=lambda at: abs(at % view.width - x) + abs(at // view.width - y))
        instead, grade["proof"] = fact(nearest, False)
        grade["safe_cell"] = place(nearest)
    else:
        best = percent(grade["best_risk"] or 0)
        instead = f"no cell was certainly safe, and the best risk was {best}"
        grade["safe_cell"] = grade["proof"] = None
    grade["explanation"] = f"{fault}{instead}."
