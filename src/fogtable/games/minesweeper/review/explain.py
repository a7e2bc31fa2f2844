"""Why a move was a mistake, and what the player could have done instead."""

from fogtable.games.minesweeper.odds import Budget, OverBudget
from fogtable.games.minesweeper.odds.proof import name_cell, name_proof, prove
from fogtable.games.minesweeper.review.grades import Grade, Place
from fogtable.games.minesweeper.review.knowledge import Knowledge
from fogtable.games.minesweeper.review.text import percent

_PROOF_STEPS = 200_000


def explain(
    known: Knowledge, grade: Grade, targets: list[int], budget: Budget
) -> tuple[str, Place | None, list[Place] | None]:
    """A sentence, a cell that was safe, and the numbers that prove it."""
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
            fault = f"{fact(mines[0], True)[0]}; "
        elif grade["verdict"] == "known_mine":
            fault = f"{subject} was certain to hit a mine; "
        else:
            fault = f"{subject} had a risk of {percent(grade['risk'] or 0)}; "
        safe = known.safe_cells()
    if not safe:
        best = percent(grade["best_risk"] or 0)
        return f"{fault}no cell was certainly safe, and the best risk was {best}.", None, None
    nearest = min(safe, key=lambda cell: abs(cell % view.width - x) + abs(cell // view.width - y))
    instead, proof = fact(nearest, False)
    return f"{fault}{instead}.", place(nearest), proof
