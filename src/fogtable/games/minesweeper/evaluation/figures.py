"""What one game says about its player, and what a run of them does."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from fogtable.core.english import count
from fogtable.core.errors import Rejected
from fogtable.core.evaluation import Figures, Measure, Mistake, Refused
from fogtable.core.game import Json
from fogtable.core.intervals import wilson
from fogtable.core.match import Match
from fogtable.games.minesweeper.evaluation.drawing import CellMistake
from fogtable.games.minesweeper.odds import OverBudget
from fogtable.games.minesweeper.review import review_match
from fogtable.games.minesweeper.review.grader import Knowledge
from fogtable.games.minesweeper.review.report import BLUNDERS
from fogtable.games.minesweeper.rules.board import COVERED
from fogtable.games.minesweeper.rules.play import Action, read_action

MEASURES = (
    Measure("cleared", "Board cleared", "share"),
    # Two mines' worth is a very bad game, which a short run may not have met.
    Measure("excess_risk", "Excess risk", "mean", "lower", span=(0, 2), unit="mines a game"),
    Measure("reckless", "Reckless guesses", "total", "lower", unit="more likely a mine than not"),
    Measure("swaps", "Likely x/y swaps", "total", "lower", unit="bad moves; some are chance"),
)
_SWAPS_BY_CHANCE = 0.5
"""By chance alone, the mirrored cell is safe for up to a third of a player's bad moves."""


def figures_of(match: Match, refused: Sequence[Refused]) -> Figures:
    assert match.outcome
    view, review = match.view(None), review_match(match)
    mistakes = [
        CellMistake(
            action=number,
            verdict=move["verdict"],
            cost=move["excess_risk"] or 0,
            explanation=move["explanation"],
            safe_cell=(safe["x"], safe["y"]) if (safe := move["safe_cell"]) else None,
        )
        for number, move in enumerate(review["moves"], 1)
        if move["verdict"] in BLUNDERS
    ]
    summary = review["summary"]
    return Figures(
        ending=match.outcome.reason,
        lost_by=summary["lost_by"],
        blunders=summary["blunders"],
        graded=summary["graded"],
        worst_mistake=max(mistakes, key=lambda mistake: mistake.cost, default=None),
    ).plus(
        cleared=sum(map(str.isdigit, view.cells)) / (len(view.cells) - view.mines),
        reckless=summary["reckless"],
        excess_risk=summary["excess_risk"],
        swaps=_count_swaps(match, mistakes, refused),
    )


def likely_swap(summary: Json) -> str | None:
    """With 95% confidence, over half of its bad moves were meant for the mirrored cell."""
    bad_moves = summary["blunders"]["count"] + summary["illegal_moves"]
    swaps = min(summary["swaps"] or 0, bad_moves)
    if wilson(swaps, bad_moves)[0] <= _SWAPS_BY_CHANCE:
        return None
    return (
        f"It probably swaps x and y: in {swaps:,} of {count(bad_moves, 'bad move')}, "
        "the mirrored cell was certainly safe."
    )


def _count_swaps(match: Match, mistakes: Sequence[Mistake], refused: Sequence[Refused]) -> int:
    """Bad opens whose mirrored cell was certainly safe."""
    played = [move for move in match.moves if move.type == "action"]
    suspects = defaultdict(list)
    for mistake in mistakes:
        suspects[mistake.action - 1].append(played[mistake.action - 1].action)
    for after, sent in refused:
        with suppress(Rejected):
            suspects[after].append(read_action(sent))
    width, height, mines = match.position.config[:3]
    known, swaps, shown = Knowledge(width, height, mines), 0, 0
    for after in sorted(suspects):
        for event in (event for move in played[shown:after] for event in move.events):
            for change in event["changed_cells"]:
                known.show(change["y"] * width + change["x"], change["value"])
        shown = after
        swaps += sum(_is_safe_mirrored(known, action) for action in suspects[after])
    return swaps


def _is_safe_mirrored(known: Knowledge, action: Action) -> bool:
    if action.type != "open" or not known.shape.contains(action.y, action.x):
        return False
    mirrored = action.x * known.shape.width + action.y
    try:
        return known.board[mirrored] == ord(COVERED) and known.is_mine(mirrored) is False
    except OverBudget:
        return False
