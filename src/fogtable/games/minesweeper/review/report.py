"""What a review holds, its text, and the debrief, which adds the board round the worst mistake."""

from typing import TYPE_CHECKING, Literal, NotRequired

from typing_extensions import TypedDict

from fogtable.core.english import percent
from fogtable.games.minesweeper.rules.board import COVERED, grid
from fogtable.games.minesweeper.rules.play import ActionType
from fogtable.games.minesweeper.view import labelled_board

if TYPE_CHECKING:
    from fogtable.core.match import Match

Verdict = Literal[
    "opening",
    "safe",
    "forced_guess",
    "needless_guess",
    "known_mine",
    "proven_flag",
    "wrong_flag",
    "unproven_flag",
    "unflag",
    "ungraded",
    "no_effect",
]

BLUNDERS: tuple[Verdict, ...] = ("needless_guess", "known_mine")
GRADED: tuple[Verdict, ...] = ("safe", "forced_guess", *BLUNDERS)


class Place(TypedDict):
    x: int
    y: int


class Grade(Place):
    """One move. The risks are None unless it is a graded open or chord."""

    type: ActionType
    verdict: Verdict
    risk: float | None
    best_risk: float | None
    excess_risk: float | None
    reckless: bool
    """A forced guess that was more likely a mine than not, when a safer cell existed."""
    explanation: NotRequired[str]
    safe_cell: NotRequired[Place | None]
    proof: NotRequired[list[Place] | None]
    mine_proof: NotRequired[list[Place]]
    """The numbers that showed a certain mine, where the explanation names them."""
    bad_luck: NotRequired[bool]
    """Only on the move that hit a mine."""
    toss: NotRequired[bool]
    """Only on a guess that is bad luck though a cell was much safer: it could not be avoided."""


class Summary(TypedDict):
    blunders: int
    graded: int
    blunder_rate: float | None
    excess_risk: float
    reckless: int
    verdicts: dict[Verdict, int]
    lost_by: Verdict | None
    bad_luck: bool
    """The game was lost on a guess that was close to the safest, or on an unavoidable toss."""


class Review(TypedDict):
    moves: list[Grade]
    summary: Summary


_DEATHS = {
    "opening": "Bad luck: the first move hit a mine.",
    "needless_guess": "Lost by a blunder: a guess while a cell was certainly safe.",
    "known_mine": "Lost by a blunder: the numbers proved that the move would hit a mine.",
    "ungraded": "Lost on a move that could not be graded.",
}


def review_text(review: Review, most_listed: int = 20) -> str:
    """The summary, then the guesses and mistakes. If there are too many, the last of them."""
    summary = review["summary"]
    rate = f" ({percent(summary['blunder_rate'])})" if summary["blunder_rate"] is not None else ""
    counts = [f"{count} {verdict}" for verdict, count in summary["verdicts"].items() if count]
    lines = [
        f"Blunders: {summary['blunders']} of {summary['graded']} graded opens and chords{rate}.",
        f"Moves: {', '.join(counts) or 'none'}.",
    ]
    if summary["lost_by"] == "forced_guess":
        lines.append(_lost_guess(review["moves"][-1], summary["bad_luck"]))
    elif summary["lost_by"]:
        lines.append(_DEATHS[summary["lost_by"]])
    notes = [
        f"Move {number}, {move['type']} (x={move['x']}, y={move['y']}), {move['verdict']}: {note}"
        for number, move in enumerate(review["moves"], 1)
        if (note := _note(move))
    ]
    if len(notes) > most_listed:
        lines.append(f"The last {most_listed} of {len(notes)} guesses and mistakes:")
    return "\n".join(lines + notes[-most_listed:])


def _lost_guess(fatal: Grade, bad_luck: bool) -> str:
    if bad_luck:
        return "Bad luck: lost on a forced guess."
    risk, best = _risks(fatal)
    guess = "a reckless guess" if fatal["reckless"] else "a guess"
    return f"Lost on {guess} with a risk of {risk}, when the safest cell had {best}."


def _risks(guess: Grade) -> tuple[str, str]:
    return percent(guess["risk"] or 0), percent(guess["best_risk"] or 0)


def _note(move: Grade) -> str | None:
    if move["verdict"] == "forced_guess":
        risk, best = _risks(move)
        return f"{'reckless, with ' * move['reckless']}risk {risk}, lowest possible {best}."
    return move.get("explanation")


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
