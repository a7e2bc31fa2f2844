"""A mistake on its board, in SVG. Marks go round cells, so that they hide nothing."""

from collections.abc import Iterator

from fogtable.core.evaluation import Drawing, Mistake, Scene
from fogtable.games.minesweeper.rules.board import COVERED, FLAG, grid
from fogtable.games.minesweeper.view import View

CSS = """
.board text { text-anchor: middle; }
.board text:not(.axis) { font-weight: 600; }
.board .covered { fill: var(--covered); }
.board .open { fill: var(--page); }
.board .n1 { fill: var(--accent); }
.board .unseen { opacity: 0.45; }
.board .mark { fill: none; stroke: currentColor; stroke-width: 2.2; }
.board .swept { stroke-dasharray: 3 2; }
"""
_SIDE = 20


class CellMistake(Mistake):
    safe_cell: tuple[int, int] | None = None


def safe_cell(scene: Scene) -> tuple[int, int] | None:
    """A run's folder gives a mistake back in its general form."""
    return CellMistake(**dict(scene.mistake)).safe_cell


def draw(scene: Scene) -> Drawing:
    view, (kind, x, y, _) = scene.view, scene.action
    marks = [mark(x, y, "bad")]
    caption = f"The red square is its {kind} at (x={x}, y={y})"
    if kind == "chord":
        shape = grid(view.width, view.height)
        around = shape.neighbours(y * view.width + x)
        marks += [mark(*shape.xy(c), "bad swept") for c in around if view.cells[c] == COVERED]
        caption += ", which opened the dashed cells"
    if safe := safe_cell(scene):
        marks.append(mark(*safe, "good", is_round=True))
        caption += ". The green ring is a cell that was certainly safe"
    if scene.faced.cells != view.cells:
        caption += ". Pale symbols came from earlier moves of the same batch, which it had not seen"
    return Drawing(board(scene.faced, "".join(marks), later=view), f"{caption}.")


def board(view: View, marks: str, later: View | None = None) -> str:
    width, height = _SIDE * view.width, _SIDE * view.height
    columns = (_text(x, -0.95, x, "axis") for x in range(view.width))
    rows = (_text(-1.1, y, y, "axis") for y in range(view.height))
    return (
        f'<svg class="board" viewBox="-22 -20 {width + 25} {height + 23}" role="img" '
        f'style="max-width: {1.4 * (width + 25):.0f}px" aria-label="The board before the move">'
        f'{"".join([*columns, *rows])}<rect class="open" width="{width}" height="{height}"/>'
        f"{''.join(_cells(view, later or view))}{marks}</svg>"
    )


def mark(x: int, y: int, classes: str, is_round: bool = False) -> str:
    return (
        f'<rect class="mark {classes}" x="{_SIDE * x}" y="{_SIDE * y}" width="{_SIDE}" '
        f'height="{_SIDE}" rx="{_SIDE // 2 if is_round else 2}"/>'
    )


def _cells(view: View, later: View) -> Iterator[str]:
    for cell, (shown, unseen) in enumerate(zip(view.cells, later.cells, strict=True)):
        y, x = divmod(cell, view.width)
        if shown in (COVERED, FLAG):
            yield (
                f'<rect class="covered" x="{_SIDE * x + 1}" y="{_SIDE * y + 1}" '
                f'width="{_SIDE - 2}" height="{_SIDE - 2}"/>'
            )
        if shown not in (COVERED, "0"):
            yield _text(x, y, shown, f"n{shown}")
        elif unseen != shown:
            yield _text(x, y, unseen, "unseen")


def _text(x: float, y: float, text: object, classes: str) -> str:
    return f'<text class="{classes}" x="{_SIDE * x + 10:g}" y="{_SIDE * y + 14.5:g}">{text}</text>'
