"""Why a move was a mistake, and what the player could have done instead."""

from fogtable.core.game import Json
from fogtable.games.minesweeper.odds import Budget, OverBudget
from fogtable.games.minesweeper.odds.proof import name_cell, name_numbers, prove
from fogtable.games.minesweeper.review.knowledge import Knowledge
from fogtable.games.minesweeper.review.text import percent
from fogtable.games.minesweeper.rules.actions import Action

_PROOF_STEPS = 200_000


def explain(
    known: Knowledge, action: Action, targets: list[int], grade: Json, budget: Budget
) -> Json:
    """The `explanation` of a mistake, with its `safe_cell` and that cell's `proof` as data."""
    view, settled = known.settled()
    played = action.y * view.width + action.x

    def place(cell: int) -> Json:
        return {"x": cell % view.width, "y": cell // view.width}

    def fact(cell: int, is_mine: bool) -> tuple[str, list[Json] | None]:
        claim = f"{name_cell(view, cell)} was {'a certain mine' if is_mine else 'certainly safe'}"
        try:
            numbers, mines_left = prove(view, settled, cell, is_mine, Budget(_PROOF_STEPS, budget))
        except OverBudget:
            return claim, None
        reasons = [name_numbers(view, numbers)] if numbers else []
        if mines_left is not None:
            reasons.append(f"the mine total ({mines_left} of {view.mines} still to find)")
        return f"{claim}, given {' with '.join(reasons)}", list(map(place, numbers))

    if action.type == "flag":
        fault, safe = "The flag was wrong: ", [played]
    else:
        subject = "The chord" if action.type == "chord" else name_cell(view, played)
        if mines := [cell for cell in targets if known.is_mine(cell)]:
            fault = f"{fact(mines[0], True)[0]}; "
        elif grade["verdict"] == "known_mine":
            fault = f"{subject} was certain to hit a mine; "
        else:
            fault = f"{subject} had a risk of {percent(grade['risk'])}; "
        safe = known.safe_cells()
    if not safe:
        instead = f"no cell was certainly safe, and the best risk was {percent(grade['best_risk'])}"
        return {"explanation": f"{fault}{instead}.", "safe_cell": None, "proof": None}
    nearest = min(
        safe,
        key=lambda cell: abs(cell % view.width - action.x) + abs(cell // view.width - action.y),
    )
    instead, proof = fact(nearest, False)
    return {"explanation": f"{fault}{instead}.", "safe_cell": place(nearest), "proof": proof}
