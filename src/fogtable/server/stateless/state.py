"""The text that a client keeps: a header, a seed, and a pair of digits for each cell."""

import re
from itertools import islice
from typing import NamedTuple

from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.games.minesweeper.rules.board import COVERED, FLAG
from fogtable.runtime.text import decode

MAX_CELLS = 250_000
MAX_BODY = 2 * 2**20
MAX_SEED = 500_000
"""In bytes. It leaves room in a body for the tallest board, even with CRLF line ends."""

REVEALED, REVEALED_FLAG = "O", "B"
_MARKS = {"00": COVERED, "01": FLAG, "10": REVEALED, "11": REVEALED_FLAG}
_REVEALED_DIGIT = str.maketrans({mark: pair[0] for pair, mark in _MARKS.items()})
_FLAGGED_DIGIT = str.maketrans({mark: pair[1] for pair, mark in _MARKS.items()})

# Unicode's White_Space. Python's own idea of a space adds U+001C to U+001F, which a seed may hold.
_SPACES = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
_WORD = re.compile(f"[^{_SPACES}]+")
_HEADER = re.compile(f"[{_SPACES}]*+([^{_SPACES}]++)" * 3)
_NUMBER = re.compile(r"\+?[0-9]+")
_LINE_BREAK = re.compile("[\r\n]")
_MOST_DIGITS = 12


class Dimensions(NamedTuple):
    width: int
    height: int
    mines: int

    @property
    def size(self) -> int:
        return self.width * self.height

    def checked(self) -> "Dimensions":
        if not self.size:
            raise malformed("The width and the height must be at least 1.")
        if self.size > MAX_CELLS:
            raise malformed(f"The board is too large: the limit is {MAX_CELLS} cells.")
        if self.mines > self.size:
            raise malformed(f"There are more mines than the board's {self.size} cells.")
        return self


class KeptGame(NamedTuple):
    header: Dimensions
    seed: str
    cells: str
    """One mark a cell, row by row: `COVERED`, `FLAG`, `REVEALED` or `REVEALED_FLAG`."""

    def __str__(self) -> str:
        width, height, mines = self.header
        pairs = bytearray(b" ") * (3 * len(self.cells))
        pairs[0::3] = self.cells.translate(_REVEALED_DIGIT).encode()
        pairs[1::3] = self.cells.translate(_FLAGGED_DIGIT).encode()
        return f"{width} {height} {mines}\n{self.seed}\n{lines(pairs.decode(), 3 * width)}"


def lines(text: str, length: int) -> str:
    return "\n".join([text[start : start + length] for start in range(0, len(text), length)]) + "\n"


def new_state(header: Dimensions, seed: str) -> KeptGame:
    return KeptGame(header, seed, COVERED * header.size)


def read_number(word: str) -> int | None:
    """None for a word that is not a number. One beyond every limit is cut short, but stays so."""
    if not _NUMBER.fullmatch(word):
        return None
    return int(word.lstrip("+0")[:_MOST_DIGITS] or "0")


def read_seed(text: str) -> str:
    """The seed as a state can carry it, which may be empty."""
    if len(text.encode()) > MAX_SEED:
        raise malformed(f"The seed is too long: the limit is {MAX_SEED} bytes.")
    seed = text.strip(_SPACES)
    if _LINE_BREAK.search(seed):
        raise malformed("A seed cannot hold a line break.")
    return seed


def read_header(body: bytes) -> tuple[Dimensions, str]:
    """A state's header, within the limits, and the text after it. This much is always quick."""
    try:
        text = decode(body)
    except UnicodeDecodeError:
        raise malformed("The state is not UTF-8 text. Save it as UTF-8.") from None
    found = _HEADER.match(text)
    if not found:
        raise malformed("The body must be a state, starting with width, height, mines and a seed.")
    numbers = []
    for name, word in zip(Dimensions._fields, found.groups(), strict=True):
        if (number := read_number(word)) is None:
            raise malformed(f"The state's {name} must be a whole number, not {quote(word[:40])}.")
        numbers.append(number)
    return Dimensions(*numbers).checked(), text[found.end() :]


def read_state(header: Dimensions, text: str) -> KeptGame:
    """The state whose seed and cells are in `text`.

    A seed of several words can be told from the cells only if every cell is there. After a seed
    of one word, cells that are left out are covered.
    """
    words = _WORD.findall(text)
    if not words:
        raise malformed("The state has no seed after its width, height and mines.")
    seed_words = max(1, len(words) - header.size)
    pairs = words[seed_words:]
    try:
        cells = "".join([_MARKS[pair] for pair in pairs])
    except KeyError as error:
        word = quote(error.args[0][:40])
        raise malformed(f"Each cell must be 00, 01, 10 or 11, not {word}.") from None
    seed = words[0] if seed_words == 1 else _long_seed(header, text, seed_words)
    return KeptGame(header, read_seed(seed), cells.ljust(header.size, COVERED))


def _long_seed(header: Dimensions, text: str, words: int) -> str:
    last, first_cell = islice(_WORD.finditer(text), words - 1, words + 1)
    seed = text[: last.end()].lstrip(_SPACES)
    runs_into_cells = not _LINE_BREAK.search(text, last.end(), first_cell.start())
    if _LINE_BREAK.search(seed) or (runs_into_cells and last.group() in _MARKS):
        raise malformed(
            f"The state has too many cells: a {header.width}x{header.height} board has "
            f"{header.size}, after a seed on one line."
        )
    return seed
