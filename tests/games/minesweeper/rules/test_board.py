from hypothesis import given
from hypothesis import strategies as st

from fogtable.games.minesweeper.rules.board import grid


@st.composite
def boards(draw):
    width, height = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    return width, height, draw(st.sets(st.integers(0, width * height - 1)))


@given(boards())
def test_neighbours_and_numbers_are_true_on_any_shape(board):
    width, height, mines = board
    shape = grid(width, height)
    layout = shape.layout(mines)
    assert len(layout) == width * height
    for cell in range(width * height):
        touching = [
            other
            for other in range(width * height)
            if max(abs(other % width - cell % width), abs(other // width - cell // width)) == 1
        ]
        assert shape.neighbours(cell) == touching
        assert layout[cell] == ("*" if cell in mines else str(len(mines & set(touching))))
