"""Small positions, and their layouts found the slow and obvious way."""

from itertools import combinations

from hypothesis import strategies as st

from fogtable.games.minesweeper.rules.board import grid
from fogtable.games.minesweeper.view import View


def position(mines, *rows):
    return View(len(rows[0]), len(rows), mines, "".join(rows))


def covered(view):
    return [cell for cell, symbol in enumerate(view.cells) if not symbol.isdigit()]


def fits(view, mines, numbers):
    def touch(one, other):
        (y, x), (other_y, other_x) = divmod(one, view.width), divmod(other, view.width)
        return abs(x - other_x) <= 1 and abs(y - other_y) <= 1

    return all(sum(touch(at, mine) for mine in mines) == int(view.cells[at]) for at in numbers)


def layouts(view):
    numbers = [cell for cell, symbol in enumerate(view.cells) if symbol.isdigit()]
    return [each for each in combinations(covered(view), view.mines) if fits(view, each, numbers)]


@st.composite
def positions(draw):
    """Any cells of a real layout may be open, so these are harder than the positions of play."""
    width = draw(st.integers(1, 6))
    height = draw(st.integers(1, 20 // width))
    cells = draw(st.permutations(range(width * height)))
    hidden = draw(st.integers(min(len(cells), 4), min(len(cells), 12)))
    mines = draw(st.integers(0, hidden))
    layout = grid(width, height).layout(cells[:mines])
    shown = [
        draw(st.sampled_from("##F")) if at in cells[:hidden] else layout[at]
        for at in range(len(cells))
    ]
    return View(width, height, mines, "".join(shown))
