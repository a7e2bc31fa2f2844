"""No rule that skips the reasoning earns much."""

from statistics import mean, median

import pytest

from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.rules.board import find, grid
from fogtable.puzzles import LEVELS
from tests.games.minesweeper.puzzles.sample import sample


def numbers_beside(view):
    """For each covered cell, its numbers, each as what it shows and how many cells it covers."""
    around = grid(view.width, view.height).neighbours
    return {
        cell: [
            (int(view.cells[number]), sum(view.cells[near] == "#" for near in around(number)))
            for number in around(cell)
            if view.cells[number] != "#"
        ]
        for cell in find(view.cells, "#")
    }


def blind_picks(view):
    """Each rule's cells, of which it takes any."""
    beside, odds = numbers_beside(view), exact_odds(view)
    frontier = [cell for cell, numbers in beside.items() if numbers]
    suspects = [cell for cell in frontier if odds.risk(cell) < 1]

    def lowest(value):
        least = min(value(beside[cell]) for cell in frontier)
        return [cell for cell in frontier if value(beside[cell]) == least]

    size = len(view.cells)
    return {
        "a corner": [at for at in (0, view.width - 1, size - view.width, size - 1) if at in beside],
        "the first frontier cell": frontier[:1],
        "the last frontier cell": frontier[-1:],
        "off the frontier": [cell for cell in beside if cell not in frontier],
        "any cell but a certain mine": suspects,
        "beside the lowest number": lowest(lambda numbers: min(numbers)[0]),
        "beside the most numbers": lowest(lambda numbers: -len(numbers)),
        "beside the fewest numbers": lowest(len),
        "the lowest mean share": lowest(lambda numbers: mean(n / room for n, room in numbers)),
    }


@pytest.mark.parametrize("level", LEVELS)
def test_no_blind_rule_finds_the_safest_cell(level):
    earned = {}
    for puzzle in sample(level):
        width = puzzle.view.width
        for rule, cells in blind_picks(puzzle.view).items():
            replies = [f'ANSWER: {{"x": {cell % width}, "y": {cell // width}}}' for cell in cells]
            earned.setdefault(rule, []).append(mean(map(puzzle.reward, replies or [""])))
    assert {rule: rewards for rule, rewards in earned.items() if mean(rewards) > 0.3} == {}
    assert max(earned["off the frontier"]) == 0
    assert max(earned["any cell but a certain mine"]) <= 0.2


@pytest.mark.parametrize("level", LEVELS)
def test_no_constant_density_or_glance_earns_much_for_odds(level):
    by_glance = []
    for puzzle in sample(level, "odds"):
        view, beside = puzzle.view, numbers_beside(puzzle.view)
        asked = [beside[y * view.width + x] for x, y in puzzle.asked]
        assert all(asked)
        assert len(set(puzzle.asked)) == 5
        assert sum(0 < chance < 1 for chance in puzzle.chances) >= 3
        densities = view.mines / len(view.cells), view.mines / len(beside)
        for constant in (0, 0.25, 0.5, 0.75, 1, median(puzzle.chances), *densities):
            assert puzzle.reward(f'ANSWER: {{"chances": {[constant] * 5}}}') <= 0.3
        shares = [mean(shown / room for shown, room in numbers) for numbers in asked]
        by_glance.append(puzzle.reward(f'ANSWER: {{"chances": {shares}}}'))
    assert mean(by_glance) <= 0.3


def test_the_order_of_the_asked_cells_says_nothing():
    chances = [puzzle.chances for level in LEVELS for puzzle in sample(level, "odds")]
    by_place = [mean(each) for each in zip(*chances, strict=True)]
    assert max(by_place) - min(by_place) < 0.15


@pytest.mark.parametrize("task", ["safest", "odds"])
def test_repeating_the_question_earns_nothing(task):
    assert {puzzle.reward(puzzle.prompt) for puzzle in sample("pair", task)} == {0}
