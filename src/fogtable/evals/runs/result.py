"""What one game says about its player: a line of games.jsonl."""

from typing import Annotated, NamedTuple

import orjson
from pydantic import BaseModel, Field, NonNegativeInt

from fogtable.core.game import Json
from fogtable.evals.play.trial import Trial, excerpt
from fogtable.games.minesweeper.review import grades as minesweeper
from fogtable.games.spy_alley.review import grader as spy_alley

BLUNDERS = (*minesweeper.BLUNDERS, *spy_alley.BLUNDERS)

Share = Annotated[float, Field(ge=0, le=1)]


class Mistake(BaseModel):
    action: NonNegativeInt
    """Its place among the record's actions, from 1."""
    verdict: str
    cost: float
    """The risk taken, less the least on offer. In Spy Alley, 1 for a game thrown away, else 0."""
    explanation: str
    safe_cell: tuple[int, int] | None = None


class Result(BaseModel):
    """A luck-free game is won, graded and ended as if the first mine it met had gone off.

    Only `luck_free`, `stopped_by` and what was spent in moves and tokens, cover what came after.
    """

    index: NonNegativeInt
    seat: int
    won: bool
    ending: str
    lost_by: str | None = None
    """The verdict on the move that lost the game."""
    stopped_by: str | None = None
    """The limit that made the referee give the game up."""
    luck_free: Share | None = None
    cleared: Share | None = None
    blunders: NonNegativeInt
    graded: NonNegativeInt
    moves: NonNegativeInt
    illegal_moves: NonNegativeInt
    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    baseline_won: bool | None = None
    baseline_luck_free: Share | None = None
    last_illegal_reply: str | None = None
    last_illegal_error: str | None = None
    worst_mistake: Mistake | None = None


class Finished(NamedTuple):
    result: Result
    record: bytes


def finish(trial: Trial) -> Finished:
    """Grades a game that is over, and lets the suite's best bot play the same deal."""
    settings, suite = trial.settings, trial.suite
    result = Result(
        index=trial.index,
        seat=trial.seat,
        won=is_won(trial),
        stopped_by=trial.stopped_by,
        luck_free=luck_free_score(trial),
        moves=trial.moves,
        illegal_moves=trial.illegal_moves,
        input_tokens=trial.input_tokens,
        output_tokens=trial.output_tokens,
        **(_grade_minesweeper(trial) if suite.is_minesweeper else _grade_spy_alley(trial)),
    )
    if trial.last_refused:
        reply, error = trial.last_refused
        result.last_illegal_reply, result.last_illegal_error = reply.shown(), excerpt(error)
    if settings.baseline:
        # The baseline is the best play on the deal, so the agent's cap does not bind it.
        uncapped = settings.model_copy(update={"max_moves": suite.max_moves})
        is_same = settings.agent == suite.baseline and settings == uncapped
        best = trial if is_same else Trial(uncapped, trial.index, suite).play_bot(suite.baseline)
        result.baseline_won, result.baseline_luck_free = is_won(best), luck_free_score(best)
    return Finished(result, orjson.dumps(trial.match.record(), option=orjson.OPT_APPEND_NEWLINE))


def is_won(trial: Trial) -> bool:
    outcome = trial.plain.outcome
    return outcome is not None and outcome.winner == trial.seat


def luck_free_score(trial: Trial) -> float | None:
    if trial.luck is None:
        return None
    outcome = trial.match.outcome
    return trial.luck.weight if outcome and outcome.winner == trial.seat else 0.0


def _grade_minesweeper(trial: Trial) -> Json:
    match = trial.plain
    assert match.outcome
    view, review = match.view(None), match.review()
    mistakes = [
        Mistake(
            action=number,
            verdict=move["verdict"],
            cost=move["risk"] - move["best_risk"],
            explanation=move["explanation"],
            safe_cell=(safe["x"], safe["y"]) if (safe := move["safe_cell"]) else None,
        )
        for number, move in enumerate(review["moves"], 1)
        if move["verdict"] in minesweeper.BLUNDERS
    ]
    return {
        "ending": match.outcome.reason,
        "cleared": sum(map(str.isdigit, view.cells)) / (len(view.cells) - view.mines),
        "worst_mistake": _worst(mistakes),
        **{key: review["summary"][key] for key in ("lost_by", "blunders", "graded")},
    }


def _grade_spy_alley(trial: Trial) -> Json:
    match, seat = trial.match, trial.seat
    assert match.outcome
    ending = match.outcome.reason if match.outcome.winner in (seat, None) else "outrun"
    review, mistakes, lost_by = match.review(), [], None
    actions = (move for move in match.moves if move.type == "action")
    for number, (move, grade) in enumerate(zip(actions, review["moves"], strict=True), 1):
        is_fatal = any(event.get("eliminated_player_id") == seat for event in move.events)
        if move.seat != seat:
            ending = "unmasked" if is_fatal else ending
            continue
        if is_fatal:
            ending, lost_by = "wrong_accusation", grade["verdict"]
        if grade["verdict"] in spy_alley.BLUNDERS:
            cost = float(is_fatal or grade["verdict"] == "missed_win")
            mistakes.append(Mistake(action=number, cost=cost, **grade))
    totals = review["summary"]["seats"][seat - 1]
    return {
        "ending": trial.stopped_by or ending,
        "lost_by": lost_by,
        "worst_mistake": _worst(mistakes),
        **{key: totals[key] for key in ("blunders", "graded")},
    }


def _worst(mistakes: list[Mistake]) -> Mistake | None:
    return max(mistakes, key=lambda mistake: mistake.cost, default=None)
