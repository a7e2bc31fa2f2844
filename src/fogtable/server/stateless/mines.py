"""From a seed to its mines, draw for draw as mineswepttd lays them.

Saved states depend on every constant here, so none of them may ever change.
"""

import struct
from collections.abc import Iterator
from itertools import islice

Words = tuple[int, int, int, int]
"""The four 64-bit words of SipHash."""

_WORD, _DRAW = 2**64 - 1, 2**32 - 1
_SALT = b"my_salty_salt\xff"
_UNKEYED = (0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573)


def lay_mines(size: int, mines: int, seed: str) -> list[int]:
    """The cells that hold the mines, on a board of fewer than 500,000 cells of any shape."""
    a, b, c, d = islice(_outputs(_absorb(seed)), 4)
    draws = _outputs((a, b, c, d))
    if mines >= 163:
        method = _swap if size < 270 * mines else _redraw
    elif mines >= 12 and 5 * size < mines * (50 + 8 * mines):
        method = _swap
    else:
        method = _floyd
    return method(draws, size, mines)


def _floyd(draws: Iterator[int], size: int, mines: int) -> list[int]:
    chosen: set[int] = set()
    for last in range(size - mines, size):
        cell = _below(draws, last + 1, _quick_limit(last + 1))
        chosen.add(last if cell in chosen else cell)
    return list(chosen)


def _swap(draws: Iterator[int], size: int, mines: int) -> list[int]:
    cells = list(range(size))
    for top in range(mines):
        pick = top + _below(draws, size - top, _quick_limit(size - top))
        cells[top], cells[pick] = cells[pick], cells[top]
    return cells[:mines]


def _redraw(draws: Iterator[int], size: int, mines: int) -> list[int]:
    chosen: set[int] = set()
    limit = 2**32 - 2**32 % size
    while len(chosen) < mines:
        chosen.add(_below(draws, size, limit))
    return list(chosen)


def _below(draws: Iterator[int], count: int, limit: int) -> int:
    """A number below `count`. The limit decides which draws are thrown away as biased."""
    while True:
        product = (next(draws) & _DRAW) * count
        if product & _DRAW < limit:
            return product >> 32


def _quick_limit(count: int) -> int:
    return count << (32 - count.bit_length())


def _absorb(seed: str) -> Words:
    """SipHash without its finalisation, which is why no library can do this."""
    message = seed.encode() + _SALT
    message += bytes(7 - len(message) % 8) + bytes([len(message) % 256])
    a, b, c, d = _UNKEYED
    for (word,) in struct.iter_unpack("<Q", message):
        a, b, c, d = _mix(a, b, c, d ^ word)
        a ^= word
    return _mix(a, b, c, d)


def _outputs(start: Words) -> Iterator[int]:
    a, b, c, d = start
    counter = 0x13
    while True:
        a, b, c, d = _mix(a, b, c ^ counter, d)
        counter = (counter - 0x11) & _WORD
        yield a ^ b ^ c ^ d


def _mix(a: int, b: int, c: int, d: int) -> Words:
    """Two SipHash rounds. Most of a move's time is spent here, so the rotations are inline."""
    for _ in (1, 2):
        a = (a + b) & _WORD
        b = ((b << 13) & _WORD | b >> 51) ^ a
        c = (c + d) & _WORD
        d = ((d << 16) & _WORD | d >> 48) ^ c
        a = ((a << 32 | a >> 32) + d) & _WORD
        d = ((d << 21) & _WORD | d >> 43) ^ a
        c = (c + b) & _WORD
        b = ((b << 17) & _WORD | b >> 47) ^ c
        c = (c << 32) & _WORD | c >> 32
    return a, b, c, d
