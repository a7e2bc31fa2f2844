"""The levels, against their definitions worked out the slow and obvious way."""

from fractions import Fraction
from itertools import combinations

import pytest

from fogtable.core.chance import Chance
from fogtable.games.minesweeper.odds import Budget, exact_odds
from fogtable.games.minesweeper.odds.count import Piece, split
from fogtable.games.minesweeper.puzzles.built import Search, cells_of, each
from fogtable.games.minesweeper.puzzles.levels import LEVELS, StudiedBoard
from fogtable.games.minesweeper.rules.board import grid
from fogtable.games.minesweeper.view import View
from tests.games.minesweeper.puzzles.sample import sample


def gap(view, one, other):
    (y, x), (other_y, other_x) = divmod(one, view.width), divmod(other, view.width)
    return max(abs(x - other_x), abs(y - other_y))


def clues_of(view):
    covered = [cell for cell, shown in enumerate(view.cells) if shown == "#"]
    return {
        number: (frozenset(cell for cell in covered if gap(view, number, cell) == 1), int(shown))
        for number, shown in enumerate(view.cells)
        if shown != "#"
    }


def brute_force(view):
    """The level and its cells, from every way to fill the cells that are not found mines."""
    covered, clues = [cell for cell, shown in enumerate(view.cells) if shown == "#"], clues_of(view)
    found = {cell for near, mines in clues.values() if len(near) == mines for cell in near}
    rest = [cell for cell in covered if cell not in found]
    fillings = [found.union(more) for n in range(len(rest) + 1) for more in combinations(rest, n)]
    met = [{at for at, (near, mines) in clues.items() if len(near & f) == mines} for f in fillings]

    def safe_by(numbers):
        return set(covered).difference(
            *(filling for filling, kept in zip(fillings, met, strict=True) if kept >= set(numbers))
        )

    layouts = [
        filling
        for filling, kept in zip(fillings, met, strict=True)
        if len(kept) == len(clues) and len(filling) == view.mines
    ]
    counts = {cell: sum(cell in layout for layout in layouts) for cell in covered}
    safe = {
        "single": lambda: set().union(*map(safe_by, combinations(clues, 1))),
        "pair": lambda: set().union(*map(safe_by, combinations(clues, 2))),
        "chain": lambda: {
            cell for cell in rest if cell in safe_by([n for n in clues if gap(view, n, cell) <= 4])
        },
        "deep": lambda: safe_by(clues),
        "count": lambda: {cell for cell in covered if not counts[cell]},
        "guess": lambda: {cell for cell in covered if counts[cell] == min(counts.values())},
    }
    return next((level, cells) for level in LEVELS if (cells := safe[level]()))


def small_positions():
    """Boards so narrow that a short proof can reach a long way, with about ten cells covered."""
    chance = Chance("small")
    while True:
        shape = grid(*chance.choice([(8, 2), (2, 8), (4, 4), (5, 3), (15, 1)]))
        deck, mines = chance.shuffled(range(shape.size)), 3 + chance.below(3)
        layout = shape.layout(deck[:mines])
        cells, _ = shape.spread(layout, "#" * shape.size, deck[-6 - chance.below(2) :])
        if cells.count("#") > mines:
            yield StudiedBoard(View(shape.width, shape.height, mines, cells))


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_is_what_its_definition_says(level):
    chosen = (position for position in small_positions() if position.has_level(level))
    for _ in range(4 if level == "deep" else 15):
        position = next(chosen)
        assert brute_force(position.view) == (level, position.answers(level))
        assert [each for each in LEVELS if position.has_level(each)] == [level]


def can_be_mine(cell, clues):
    chosen = [((cell,), 1), *((tuple(near), mines) for near, mines in clues if near)]
    return all(Piece(group, Budget()).tallies for group in split(chosen))


def test_the_search_finds_a_layout_exactly_when_there_is_one():
    shape, chance, outcomes = grid(8, 8), Chance("search"), set()
    for _ in range(12):
        deck = chance.shuffled(range(shape.size))
        layout, opened = shape.layout(deck[:18]), deck[18:40]
        view = View(8, 8, 18, "".join(layout[at] if at in opened else "#" for at in range(64)))
        search, clues = Search(shape, cells_of(deck[:18])), clues_of(view)
        for cell in deck[40:]:
            found, reasons = search.with_mine(cell, cells_of(opened), cells_of(opened))
            outcomes.add(bool(found))
            if found:
                assert cell in each(found)
                assert all(shape.layout(each(found))[at] == layout[at] for at in opened)
            else:
                assert not can_be_mine(cell, [clues[number] for number in each(reasons)])
    assert outcomes == {True, False}


def test_every_proof_of_a_deep_puzzle_takes_twelve_numbers():
    for puzzle in sample("deep")[:1]:
        (x, y), clues = puzzle.best[0], clues_of(puzzle.view)
        cell = 12 * y + x
        assert not can_be_mine(cell, clues.values())
        without = ([clues[other] for other in clues if other != number] for number in clues)
        assert sum(can_be_mine(cell, rest) for rest in without) >= 12


@pytest.mark.parametrize("task", ["safest", "odds"])
@pytest.mark.parametrize("level", LEVELS)
def test_a_puzzle_has_its_level_and_the_exact_answers(level, task):
    for puzzle in sample(level, task):
        view = puzzle.view
        odds = exact_odds(view)
        risks = {
            (cell % view.width, cell // view.width): odds.risk(cell)
            for cell, shown in enumerate(view.cells)
            if shown == "#"
        }
        lowest, second = sorted(set(risks.values()))[:2]
        assert puzzle.level == level
        assert StudiedBoard(view).has_level(level)
        assert sorted(puzzle.best) == sorted(at for at in risks if risks[at] == lowest)
        assert puzzle.chances == [float(risks[place]) for place in puzzle.asked]
        if (level, task) == ("guess", "safest"):
            assert second - lowest >= Fraction(1, 100)
