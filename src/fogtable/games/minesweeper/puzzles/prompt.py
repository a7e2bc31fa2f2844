"""What a model is asked. The wording is part of the puzzle, so it never changes either."""

from collections.abc import Sequence

from fogtable.games.minesweeper.view import View, labelled_board

_BOARD = """\
This Minesweeper board is {width} wide and {height} high, and holds {mines} mines in all.
# is an unopened cell. A number is an open cell, and counts the mines among the eight cells around \
it, diagonals included. Every layout of the mines that fits the numbers and the total is equally \
likely.
x is the column, counted from 0 at the left. y is the row, counted from 0 at the top.

{board}

"""
_ENDING = "Think first if you wish, then end your reply with one line in this form:\nANSWER: "
# Neither form is an answer as it stands, so a reply that repeats the question earns nothing.
_SAFEST = "Which unopened cell is least likely to be a mine? If several tie, name any one.\n"
_SAFEST_FORM = '{"x": <column>, "y": <row>}'
_ODDS = "What is the chance of a mine, from 0 to 1, in each of these five cells?\n"
_ODDS_FORM = '{"chances": [<first>, <second>, <third>, <fourth>, <fifth>]}'


def write_prompt(view: View, asked: Sequence[tuple[int, int]]) -> str:
    """With no cell `asked` about, the question is which is safest."""
    board = labelled_board(view.cells, view.width, view.height)
    position = _BOARD.format(width=view.width, height=view.height, mines=view.mines, board=board)
    if not asked:
        return position + _SAFEST + _ENDING + _SAFEST_FORM
    places = ", ".join(f"(x={x}, y={y})" for x, y in asked)
    return f"{position}{_ODDS}{places}\n{_ENDING}{_ODDS_FORM}"
