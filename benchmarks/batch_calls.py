"""How many calls `--batch` saves a player that opens every cell that is certainly safe.

The target is six times fewer, on intermediate and on expert.
"""

import argparse

import fogtable
from fogtable.evals.referee.dialogue import MAX_BATCH
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.view import View


def certain_cells(view: View) -> list[dict[str, object]]:
    """Or else the safest guess."""
    risks = exact_odds(view).probabilities()
    ranked = sorted((risk, cell) for cell, risk in enumerate(risks) if risk is not None)
    cells = [cell for risk, cell in ranked if risk == 0] or [ranked[0][1]]
    return [{"type": "open", "x": c % view.width, "y": c // view.width} for c in cells[:MAX_BATCH]]


def one_cell(view: View) -> dict[str, object]:
    return certain_cells(view)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60)
    games = parser.parse_args().games
    print(f"{games} games each   calls a game: single  batch  ratio   wins: single  batch")
    for suite in ("beginner", "intermediate", "expert"):
        single, batched = (
            fogtable.evaluate(player, suite, games, "benchmark", batch=batch, baseline=False)
            for player, batch in ((one_cell, False), (certain_cells, True))
        )
        assert single["illegal_moves"] == batched["illegal_moves"] == 0
        print(
            f"{suite:<32}{single['calls'] / games:6.1f} {batched['calls'] / games:6.1f} "
            f"{single['calls'] / batched['calls']:6.1f}{single['wins']:15} {batched['wins']:6}",
            flush=True,
        )


if __name__ == "__main__":
    main()
