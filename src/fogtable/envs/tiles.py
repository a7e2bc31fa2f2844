"""A Minesweeper observation as pixels, with nothing but NumPy."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

SYMBOLS = "012345678#FXM!"
"""A cell's code in an observation is its symbol's place here."""

_OPEN, _COVERED, _ALARM, _LINES = (232, 232, 226), (150, 160, 175), (235, 90, 80), (95, 100, 110)
_BLACK, _RED = (20, 20, 20), (190, 20, 20)
_MINE = "#.#.# .###. ##### .###. #.#.#"
# For each symbol: its ground, its ink, and its five rows of five dots.
_FACES = {
    "0": (_OPEN, _OPEN, "..... ..... ..... ..... ....."),
    "1": (_OPEN, (20, 60, 220), "..#.. .##.. ..#.. ..#.. .###."),
    "2": (_OPEN, (20, 125, 40), ".###. ...#. .###. .#... .###."),
    "3": (_OPEN, _RED, ".###. ...#. .###. ...#. .###."),
    "4": (_OPEN, (30, 20, 125), ".#.#. .#.#. .###. ...#. ...#."),
    "5": (_OPEN, (125, 40, 20), ".###. .#... .###. ...#. .###."),
    "6": (_OPEN, (10, 125, 125), ".###. .#... .###. .#.#. .###."),
    "7": (_OPEN, _BLACK, ".###. ...#. ...#. ...#. ...#."),
    "8": (_OPEN, _LINES, ".###. .#.#. .###. .#.#. .###."),
    "#": (_COVERED, _COVERED, "..... ..... ..... ..... ....."),
    "F": (_COVERED, _RED, ".##.. .#### .##.. .#... .#..."),
    "X": (_ALARM, _BLACK, _MINE),
    "M": (_COVERED, _BLACK, _MINE),
    "!": (_COVERED, _RED, "#...# .#.#. ..#.. .#.#. #...#"),
}
_SIDE, _DOT, _MARGIN = 24, 3, 4


def picture(board: NDArray[np.int8]) -> Pixels:
    height, width = board.shape
    return _tiles()[board].swapaxes(1, 2).reshape(height * _SIDE, width * _SIDE, 3)


@cache
def _tiles() -> Pixels:
    tiles = np.full((len(SYMBOLS), _SIDE, _SIDE, 3), _LINES, np.uint8)
    for tile, symbol in zip(tiles, SYMBOLS, strict=True):
        ground, ink, face = _FACES[symbol]
        dots = np.array([[dot == "#" for dot in row] for row in face.split()])
        inside = slice(_MARGIN, _MARGIN + 5 * _DOT)
        tile[:-1, :-1] = ground
        tile[inside, inside][dots.repeat(_DOT, 0).repeat(_DOT, 1)] = ink
    return tiles
