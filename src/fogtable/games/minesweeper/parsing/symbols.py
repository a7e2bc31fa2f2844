"""What a mark may mean, and how a caller says what it does mean."""

import re
import shlex

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.games.minesweeper.parsing.marks import EMOJI_NAME, NOTHING, plain_mark, tidy
from fogtable.games.minesweeper.parsing.table import BLANK, Meanings
from fogtable.games.minesweeper.rules.board import COVERED, FLAG, MINE

EMPTY = "0"
CERTAIN = {
    **{symbol: symbol for symbol in "012345678" + COVERED},
    **dict.fromkeys([*"Ff!⚑⚐🚩🏴🏳⛳", ":triangular_flag_on_post:", ":flag:"], FLAG),
    **dict.fromkeys([*"M💣", ":bomb:"], MINE),
}
USUALLY_COVERED = set("#.·?x■□▢█⬛⬜")
"""On a board with just one of these, it is the covered cell and `*` is a mine, if that fits."""

_ONLY_COVERED = re.compile(r"[?❓❔HhUu]|-[2-9]|9|1[0-2]|99|:(?:grey_)?question:")
_COVERED_OR_MINE = {*"*xX\u00d7❌💥", "-1", ":x:", ":boom:"}
_BLANK_NAME = "blank"
_IN_WORDS = {EMPTY: "empty", COVERED: "covered", FLAG: "a flag", MINE: "a known mine"}
_OURS = [*"012345678", COVERED, FLAG, MINE]


def possible_meanings(mark: str) -> str:
    """Our symbols for what an uncertain mark could be. There are none if it is no cell at all."""
    if _ONLY_COVERED.fullmatch(mark):
        return COVERED
    if mark in _COVERED_OR_MINE:
        return COVERED + MINE
    is_symbol = len(mark) <= 1 and mark.isprintable() and not mark.isnumeric()
    return COVERED + EMPTY if is_symbol or mark in NOTHING or re.fullmatch(EMOJI_NAME, mark) else ""


def is_cell(mark: str) -> bool:
    return mark in CERTAIN or bool(possible_meanings(mark))


def read_meanings(symbols: str | Meanings) -> Meanings:
    """Such as "■=# □=0", or the same as a mapping."""
    if isinstance(symbols, str):
        pairs = [pair.removesuffix(",").rpartition("=")[::2] for pair in symbols.split()]
    else:
        pairs = [(str(mark) or _BLANK_NAME, str(meaning)) for mark, meaning in symbols.items()]
    meanings: dict[str, str] = {}
    for written, meaning in pairs:
        if not written or meaning not in _OURS:
            raise malformed(
                f'--symbols takes pairs such as "■=# □=0", not {quote(f"{written}={meaning}")}. '
                "After the = comes 0 to 8, # for covered, F for a flag or * for a known mine."
            )
        mark = {_BLANK_NAME: BLANK, "None": "null"}.get(written, plain_mark(tidy(written)))
        if meanings.setdefault(mark, meaning) != meaning:
            raise malformed(f"--symbols gives {name_mark(mark)} two meanings.")
    return meanings


def name_mark(mark: str) -> str:
    return quote(mark) if mark else "a blank"


def in_words(meanings: Meanings) -> str:
    """Such as: "□" as empty and "■" as covered."""
    return listed([f"{name_mark(mark)} as {_IN_WORDS[it]}" for mark, it in meanings.items()])


def as_option(meanings: Meanings) -> str:
    pairs = " ".join(f"{mark or _BLANK_NAME}={meaning}" for mark, meaning in meanings.items())
    return "--symbols " + (shlex.quote(pairs) if re.search(r'[$`"\\!]', pairs) else f'"{pairs}"')
