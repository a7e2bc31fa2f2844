from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogtable import Chance, Rejected
from fogtable.games.minesweeper.odds import Budget, OverBudget, exact_odds
from fogtable.games.minesweeper.odds.exact import as_float
from fogtable.games.minesweeper.rules.board import grid
from fogtable.games.minesweeper.view import View
from tests.games.minesweeper.odds.brute_force import covered, layouts, position, positions
from tests.shared_data import reference_lines


def scattered(side, share_open, seed="scattered"):
    """Numbers strewn over a board, which no player would open and no sweep can merge."""
    chance, size = Chance(seed), side * side
    mines = chance.shuffled(range(size))[: size // 5]
    truth = grid(side, side).layout(mines)
    cells = [each if each != "*" and chance.below(100) < share_open else "#" for each in truth]
    return View(side, side, len(mines), "".join(cells))


def test_the_reference_positions_agree():
    lines = reference_lines("minesweeper/positions.jsonl")
    assert len(lines) == 120
    for line in lines:
        odds = exact_odds(position(line["mines"], *line["rows"]))
        assert odds.probabilities() == pytest.approx(line["probabilities"], abs=1e-9)


@settings(max_examples=300)
@given(positions(), st.data())
def test_the_odds_agree_with_listing_every_layout(view, data):
    odds, every = exact_odds(view), layouts(view)
    risks = {at: Fraction(sum(at in each for each in every), len(every)) for at in covered(view)}
    assert odds.layouts == len(every)
    assert {cell: odds.risk(cell) for cell in risks} == risks
    assert odds.best_risk() == min(risks.values())
    assert odds.safe_cells() == [cell for cell, risk in risks.items() if not risk]
    assert tuple(odds.draw(Chance("draw"))) in every
    chord = data.draw(st.sets(st.sampled_from(covered(view)), max_size=4))
    hits = sum(not chord.isdisjoint(each) for each in every)
    assert odds.risk_of_any(chord) == Fraction(hits, len(every))


@settings(max_examples=200)
@given(positions(), st.data())
def test_a_position_is_refused_exactly_when_no_layout_fits(view, data):
    cell = data.draw(st.integers(0, len(view.cells) - 1))
    cells = view.cells[:cell] + data.draw(st.sampled_from("012348")) + view.cells[cell + 1 :]
    view = view._replace(cells=cells)
    if every := layouts(view):
        assert exact_odds(view).layouts == len(every)
    else:
        with pytest.raises(Rejected, match="No layout fits"):
            exact_odds(view)


@pytest.mark.parametrize(
    ("view", "clash"),
    [
        (position(3, "3#", "1#"), "the 3 at (x=0, y=0) has room for only 2 more"),
        (position(2, "1*", "*#"), "the 1 at (x=0, y=0) has too many mines"),
        (position(2, "#1##2#0"), "the 2 at (x=4, y=0) and the 0 at (x=6, y=0) cannot"),
        (position(6, "####", "#16#", "####"), "the 1 at (x=1, y=1) and the 6"),
        (position(1, "#2#", "###"), "the mine total is 1, but the board needs at least 2"),
        (position(4, "1##", "###"), "the board has room for at most 3"),
    ],
)
def test_an_impossible_position_names_the_clash(view, clash):
    with pytest.raises(Rejected) as refusal:
        exact_odds(view)
    assert clash in str(refusal.value)


def test_the_mine_total_settles_what_the_numbers_cannot():
    assert exact_odds(position(1, "#1#1#")).probabilities() == [0, None, 1, None, 0]
    assert exact_odds(position(2, "#1#1#")).probabilities() == [1, None, 0, None, 1]


def test_a_near_certainty_is_not_rounded_to_one():
    assert 0 < as_float(1, 10**400) < as_float(10**400 - 1, 10**400) < 1


@pytest.mark.parametrize("safe", [[], [0], [11]])
def test_every_layout_is_drawn_equally_often(safe):
    # Two pieces whose totals vary, boxes of several cells, and cells outside the frontier.
    view = position(4, "#1#1###2#", "#########")
    every = [each for each in layouts(view) if not set(safe) & set(each)]
    odds, chance, rounds = exact_odds(view).given_safe(safe), Chance("uniform"), 40
    drawn = Counter(tuple(odds.draw(chance)) for _ in range(rounds * len(every)))
    assert set(drawn) == set(every)
    chi_squared = sum((times - rounds) ** 2 / rounds for times in drawn.values())
    freedom = len(every) - 1
    assert abs(chi_squared - freedom) < 3.5 * (2 * freedom) ** 0.5


def test_no_layout_spares_a_known_mine():
    with pytest.raises(Rejected):
        exact_odds(position(1, "1#")).given_safe([1])


def test_the_largest_board_is_counted_exactly():
    view = View(256, 256, 30_000, "2" + "#" * 65_535)
    odds = exact_odds(view)
    assert odds.layouts == 3 * comb(65_532, 29_998)
    assert (odds.risk(1), odds.risk(2)) == (Fraction(2, 3), Fraction(29_998, 65_532))


def test_past_the_budget_there_is_no_answer():
    with pytest.raises(OverBudget):
        exact_odds(scattered(256, 25))


def test_the_same_position_always_costs_the_same():
    view, budget = scattered(12, 25), Budget(10**6)
    exact_odds(view, budget)
    cost = 10**6 - budget.left
    exact_odds(view, Budget(cost))
    with pytest.raises(OverBudget):
        exact_odds(view, Budget(cost - 1))
