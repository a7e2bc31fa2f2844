"""A review for the player: its text, and the board round the worst mistake."""

from typing import TYPE_CHECKING

from fogtable.games.minesweeper.review.grades import BLUNDERS, Grade, Review
from fogtable.games.minesweeper.review.text import review_text
from fogtable.games.minesweeper.rules.board import COVERED, grid
from fogtable.games.minesweeper.text import labelled_board

if TYPE_CHECKING:
    from fogtable.core.match import Match

_LEAST_REACH, _MOST_REACH = 3, 8


def debrief(match: "Match", review: Review) -> str:
    worst = _worst_mistake(review)
    if worst is None:
        return review_text(review)
    move, config = review["moves"][worst], match.position.config
    reasons = [*filter(None, [move.get("safe_cell")]), *(move.get("proof") or ())]
    xs = _span(move["x"], [place["x"] for place in reasons], config.width)
    ys = _span(move["y"], [place["y"] for place in reasons], config.height)
    rows = grid(config.width, config.height).rows(_board_before(match, worst))
    cells = "".join(rows[y][xs.start : xs.stop] for y in ys)
    return (
        f"{review_text(review)}\n"
        f"The worst mistake was move {worst + 1}, {move['type']} (x={move['x']}, y={move['y']}). "
        f"The board round it, just before:\n"
        f"{labelled_board(cells, len(xs), len(ys), xs.start, ys.start)}"
    )


def _worst_mistake(review: Review) -> int | None:
    """The move that lost, unless by bad luck. Or else the greatest needless risk."""
    moves, summary = review["moves"], review["summary"]
    if summary["lost_by"] not in (None, "ungraded") and not summary["bad_luck"]:
        return len(moves) - 1
    mistakes = [index for index, move in enumerate(moves) if _is_mistake(move)]
    return max(mistakes, key=lambda index: moves[index]["excess_risk"] or 0, default=None)


def _is_mistake(move: Grade) -> bool:
    return move["reckless"] or move["verdict"] in (*BLUNDERS, "wrong_flag")


def _span(centre: int, reasons: list[int], size: int) -> range:
    """The columns or rows to show: those near the move, and beside each cell that it cites."""
    near = [at for at in reasons if abs(at - centre) < _MOST_REACH]
    first = min([centre - _LEAST_REACH, *(at - 1 for at in near)])
    last = max([centre + _LEAST_REACH, *(at + 1 for at in near)])
    return range(max(first, 0), min(last + 1, size))


def _board_before(match: "Match", action: int) -> str:
    width, height = match.position.config[:2]
    cells = [COVERED] * (width * height)
    for move in [move for move in match.moves if move.type == "action"][:action]:
        for change in (change for event in move.events for change in event["changed_cells"]):
            cells[change["y"] * width + change["x"]] = change["value"]
    return "".join(cells)
