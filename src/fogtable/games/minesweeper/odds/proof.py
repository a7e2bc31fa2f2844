"""The fewest numbers that show a thing: that a cell is safe, or that a position is impossible."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from fogtable.core.english import listed
from fogtable.games.minesweeper.odds.count import Budget, Clue, Count, OverBudget, Piece, split
from fogtable.games.minesweeper.odds.settle import Settled, members
from fogtable.games.minesweeper.rules.board import MINE, grid
from fogtable.games.minesweeper.view import View

_MOST_NAMED = 12


class Proof(NamedTuple):
    numbers: list[int]
    """Cells whose numbers, all together, show it. None of them can be left out."""
    mines_left: int | None = None
    """Set if it also takes the mine total: the mines that simple logic has not placed."""


def prove(view: View, settled: Settled, cell: int, is_mine: bool, budget: Budget) -> Proof:
    """Why a cell must be a mine, or must be safe. The caller knows that it must."""
    opposite: Clue = ((cell,), int(not is_mine))
    if numbers := _local_clash(view, [cell], [opposite], budget):
        return Proof(numbers)
    clues = dict(zip(settled.unfinished(), settled.clues(budget), strict=True))
    mines_left = view.mines - settled.mines.bit_count()

    def clash(numbers: list[int]) -> bool:
        groups = split([opposite, *(clues[number] for number in numbers)])
        pieces = [Piece(group, budget) for group in groups]
        return not Count(pieces, settled.unknown.bit_count(), mines_left, budget).total

    return Proof([] if clash([]) else _fewest(clash, [], list(clues)), mines_left)


def describe_clash(view: View, settled: Settled, count: Count | None) -> str:
    """Why no layout fits. `count` is None if simple logic has already broken a number."""
    if count is None:
        suspects = members(settled.broken)[:1]
    elif count.pieces and not count.pieces[0].tallies:
        suspects = list(count.pieces[0].cells)
    else:
        return _describe_total(view, count)
    try:
        numbers = _local_clash(view, suspects, [], Budget())
    except OverBudget:
        return f"No layout fits: the numbers around {name_cell(view, suspects[0])} disagree."
    if len(numbers) > 1:
        return f"No layout fits: {name_numbers(view, numbers)} cannot all be right."
    cells, need = _clue(view, numbers[0])
    problem = "too many mines" if need < 0 else f"room for only {len(cells)} more"
    return f"No layout fits: {name_numbers(view, numbers)} has {problem} around it."


def name_cell(view: View, cell: int) -> str:
    return f"(x={cell % view.width}, y={cell // view.width})"


def name_proof(view: View, proof: Proof) -> str:
    reasons = [name_numbers(view, proof.numbers)] if proof.numbers else []
    if proof.mines_left is not None:
        reasons.append(f"the mine total ({proof.mines_left} of {view.mines} still to find)")
    return " with ".join(reasons)


def name_numbers(view: View, numbers: Sequence[int]) -> str:
    names = [f"the {view.cells[cell]} at {name_cell(view, cell)}" for cell in numbers]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more numbers"]
    return listed(names)


def _describe_total(view: View, count: Count) -> str:
    fewest = view.mines - count.mines + sum(piece.fewest for piece in count.pieces)
    most = fewest + count.outside + sum(len(piece.tallies) - 1 for piece in count.pieces)
    if view.mines < fewest:
        problem = f"the board needs at least {fewest}"
    elif view.mines > most:
        problem = f"the board has room for at most {most}"
    else:
        problem = f"the numbers allow only some other totals from {fewest} to {most}"
    return f"No layout fits: the mine total is {view.mines}, but {problem}."


def _local_clash(view: View, near: list[int], assumed: list[Clue], budget: Budget) -> list[int]:
    """The fewest numbers around `near` that cannot hold with `assumed`, whatever the total."""
    clues: dict[int, Clue] = {}

    def clash(numbers: list[int]) -> bool:
        chosen = [*assumed, *(clues[number] for number in numbers)]
        if any(not 0 <= need <= len(cells) for cells, need in chosen):
            return True
        groups = split(clue for clue in chosen if clue[0])
        return not all(Piece(group, budget).tallies for group in groups)

    outward = _numbers_outward(view, near)
    while more := list(islice(outward, len(clues) or 8)):
        clues.update({number: _clue(view, number) for number in more})
        if clash(list(clues)):
            return sorted(_fewest(clash, [], list(clues)))
    return []


def _fewest(clash: Callable[[list[int]], bool], kept: list[int], rest: list[int]) -> list[int]:
    """A part of `rest` that clashes with `kept` and has none to spare, favouring early ones.

    `kept` alone must not clash, and all together must. This is Junker's QuickXplain.
    """
    if len(rest) <= 1:
        return rest
    early, late = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    if clash(kept + early):
        return _fewest(clash, kept, early)
    late = _fewest(clash, kept + early, late)
    return late if clash(kept + late) else _fewest(clash, kept + late, early) + late


def _numbers_outward(view: View, starts: Iterable[int]) -> Iterator[int]:
    """The numbers that are linked to `starts` through covered cells, nearest first."""
    shape, cells = grid(view.width, view.height), view.cells
    queue = list(starts)
    seen = set(queue)
    for cell in queue:
        if is_number := cells[cell].isdigit():
            yield cell
        for near in shape.neighbours(cell):
            if near not in seen and cells[near].isdigit() != is_number:
                seen.add(near)
                queue.append(near)


def _clue(view: View, number: int) -> Clue:
    cells, around = view.cells, grid(view.width, view.height).neighbours(number)
    covered = tuple(near for near in around if not cells[near].isdigit() and cells[near] != MINE)
    return covered, int(cells[number]) - sum(cells[near] == MINE for near in around)
