"""Positions from play, written down as other people and programs would."""

import json
from string import ascii_uppercase

import numpy as np

from fogtable.games.minesweeper.rules.board import find, grid
from fogtable.games.minesweeper.view import View

SHAPES = [(5, 5, 4), (8, 8, 10), (9, 9, 10), (12, 7, 15), (16, 16, 40)]
EMPTIES = "000.·-_□⬜⬛🟩"
COVERS = "#.·-_?xX*H■□⬜⬛🟦"


def mid_game(random):
    """Some safe cells opened, a fifth to four fifths of them where the spread allows."""
    width, height, mines = random.choice(SHAPES)
    shape = grid(width, height)
    layout = shape.layout(random.sample(range(shape.size), mines))
    safe = [cell for cell in range(shape.size) if layout[cell] != "*"]
    random.shuffle(safe)
    cells, wanted = "#" * shape.size, random.uniform(0.2, 0.8) * len(safe)
    while shape.size - cells.count("#") < wanted:
        cells, _ = shape.spread(layout, cells, [safe.pop()])
    if cells.count("#") == mines:
        return mid_game(random)
    flags = random.sample(find(layout, "*"), random.choice([0, mines // 2]))
    cells = "".join("F" if cell in flags else shown for cell, shown in enumerate(cells))
    return View(width, height, mines, cells)


def write(view, random):
    return random.choice([_typed, _typed, _typed, _framed, _sheet, _numeric, _mine_file])(
        view, random
    )


def _marked(view, marks):
    return [[marks.get(cell, cell) for cell in row] for row in view.rows]


def _typed(view, random):
    empty = random.choice(EMPTIES)
    marks = {"0": empty, "#": random.choice(COVERS.replace(empty, "")), "F": random.choice("Ff🚩")}
    if random.random() < 0.2:
        marks |= {number: number + "\ufe0f\u20e3" for number in "12345678"}
    rows, gap = _marked(view, marks), random.choice(["", " ", "  ", ",", "\t", " | ", None])
    if gap is None:
        return random.choice([repr, json.dumps])(random.choice([rows, list(map("".join, rows))]))
    if gap and random.random() < 0.5:
        rows = _labelled(rows, random)
    lines = [gap.join(row) for row in rows]
    if "|" in gap:
        lines = [f"| {line} |" for line in lines]
        lines.insert(1, "|---" * len(rows[0]) + "|")
    title = random.choice(["", "Puzzle 7\n", "Remaining mines: 2\n\n", "My board\n========\n"])
    fence = random.choice(["", "```\n"])
    return title + fence + "\n".join(lines) + "\n" + fence


def _framed(view, random):
    empty, covered = random.choice([" #", " #", " .", " ■", "0#", "0 ", ". "])
    gap, padding = random.choice(["", "", " ", "  "]), random.choice(["", "", " "])
    rows = [padding + gap.join(row) + padding for row in _marked(view, {"0": empty, "#": covered})]
    side, rule, corner = random.choice(["|-+", "│─┼", "║═╬"])
    edge = corner + rule * len(rows[0]) + corner
    lines = [edge, *(side + row + side for row in rows), edge]
    if random.random() < 0.3:
        labels = ["", *range(view.height), ""]
        lines = [f"{label:>2} {line}" for label, line in zip(labels, lines, strict=True)]
    return "\n".join(lines)


def _labelled(rows, random):
    first = random.choice([0, 1])
    columns = random.choice([ascii_uppercase, [str(x) for x in range(first, 99)]])
    header = ["", *columns[: len(rows[0])]]
    return [header, *([str(y), *row] for y, row in enumerate(rows, first))]


def _sheet(view, random):
    empty, covered = random.choice([("", "#"), ("0", ""), ("0", "?"), ("0.0", "-1.0"), ("", "x")])
    rows = _marked(view, {"0": empty, "#": covered})
    if random.random() < 0.5:
        rows = _labelled(rows, random)
    rows += [[""] * len(rows[0])] * random.choice([0, 0, 2])
    return "\r\n".join(map(random.choice(",;\t").join, rows))


def _numeric(view, random):
    covered = random.choice([-1, None, 9])
    rows = [[int(cell) if cell.isdigit() else covered for cell in row] for row in view.rows]
    array = np.array(rows, float if covered is None else int)
    return random.choice([json.dumps(rows), repr(rows), str(array), repr(array)])


def _mine_file(view, random):
    rows = (row.replace("#", "H") for row in view.rows)
    return "\n".join([f"{view.width}x{view.height}x{view.mines}", *rows, ""])
