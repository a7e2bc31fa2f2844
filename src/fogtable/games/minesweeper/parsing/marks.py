"""A board as it was written, before anyone knows what its marks mean.

A line is cut into the marks that stand for its cells. Each mark has a few possible meanings, and a
caller may say which it has.
"""

import re
import shlex
import unicodedata
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.games.minesweeper.rules.board import COVERED, FLAG, MINE
from fogtable.games.minesweeper.rules.config import MAX_SIDE

BLANK = ""
NO_BOARD = "There is no board here. Write one row a line, such as `01#`, with no notes beside it."

Meanings = Mapping[str, str]
"""For a mark as it was written, the symbol that our own notation has for it."""


class SheetRow(NamedTuple):
    name: str
    """Where it is, for an error message."""
    cells: list[str]
    may_be_rule: bool = False
    """Such as `-----`, which is a row of cells on one board and a border on another."""
    is_cut_off: bool = False
    """An empty line stands above it."""

    @property
    def is_blank(self) -> bool:
        return not any(self.cells)

    @property
    def may_be_spacing(self) -> bool:
        return self.is_blank or self.may_be_rule


class Size(NamedTuple):
    """What a heading or an axis says of the board's size."""

    claim: str
    width: int | None = None
    height: int | None = None

    def holds_for(self, rows: Sequence[SheetRow]) -> bool:
        return self.width in (None, len(rows[0].cells)) and self.height in (None, len(rows))


class Sheet(NamedTuple):
    rows: list[SheetRow]
    sizes: Sequence[Size] = ()
    mines: int | None = None
    meanings: Meanings = MappingProxyType({})
    """What the file's format settles."""


def marks_of(rows: Sequence[SheetRow]) -> list[str]:
    """Each different mark, in the order of reading."""
    return list(dict.fromkeys(cell for row in rows for cell in row.cells))


def check_side(length: int, what: str) -> None:
    if length > MAX_SIDE:
        raise malformed(f"The board has {length:,} {what}; the limit is {MAX_SIDE} a side.")


MAX_CHARACTERS = 1_000_000

EMOJI_NAME = r":[a-z][a-z0-9_]{0,40}:"
"""An emoji as Discord and Slack copy it."""
NOTHING = ("null", "None", "nan", "NaN", "NA")

_SPELLED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"]
_NAMED_DIGITS = {f":{name}:": str(number) for number, name in enumerate(_SPELLED)}
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\ufe0e\ufe0f\u20e3\x1a]|\x1b\\[[0-9;]*m")
_LOOKALIKES = {
    **dict.fromkeys("│┃║", "|"),
    **dict.fromkeys("\u2212\u2013", "-"),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
}
_WORD = re.compile(
    rf"""
    '(?P<single>[^']*)' | "(?P<double>[^"]*)" | \[\ +\]
    | (?P<bare>(?:{EMOJI_NAME}|[^\s\[\]"':)\u2500-\u257f])+)
    """,
    re.VERBOSE,
)
_MARK = re.compile(f"{EMOJI_NAME}|.", re.DOTALL)
_DECIMAL = re.compile(r"(-?[0-9]{1,2})(?:[.,]0*)?(?:[eE]\+?0+)?")
_MARKDOWN = re.compile(r"\*\*(.+)\*\*|`(.+)`|\\(.)")
_DECIMAL_COMMA = re.compile(r"(?<![^;\t])( ?\"?-?[0-9]),(?=0+\"?(?:[;\t]|$))")


def tidy(text: str) -> str:
    """The text without colours and invisible characters, and with keycaps and such made plain."""
    if len(text) > MAX_CHARACTERS:
        raise malformed(f"A typed board may have at most {MAX_CHARACTERS:,} characters.")
    text = _INVISIBLE.sub("", text)
    # One character at a time: on a whole text, NFKC sorts combining marks in quadratic time.
    plain = {each: unicodedata.normalize("NFKC", each) for each in set(text)}
    plain = {each: form for each, form in plain.items() if len(form) <= len("...")}
    return text.translate(str.maketrans(plain | _LOOKALIKES))


def split_words(line: str, tabbed: bool = False) -> list[str]:
    """What stands between spaces or separators. Between two separators, nothing is a blank."""
    if re.search("[;\t]", line.strip()):
        line = _DECIMAL_COMMA.sub(r"\1.", line)
    if re.search("[|;,]", line):
        inside = line.strip().removeprefix("|").removesuffix("|")
        fields = re.split("[|;,]", re.sub(r"\] ?[,;]$", "", inside))
    elif tabbed:
        fields = line.split("\t")
    else:
        return _words(line)
    return [word for field in fields for word in _words(field) or [BLANK]]


def split_cells(words: list[str]) -> list[str]:
    """Cells are all apart, or all together in one word."""
    return split_word(words[0]) if len(words) == 1 else [plain_mark(word) for word in words]


def split_word(word: str) -> list[str]:
    return [_NAMED_DIGITS.get(mark, mark.strip()) for mark in _MARK.findall(word)] or [BLANK]


def plain_mark(word: str) -> str:
    """A cell that stands apart, without Markdown's emphasis or a spreadsheet's decimals."""
    if dressed := _MARKDOWN.fullmatch(word):
        word = "".join(dressed.groups(""))
    if number := _DECIMAL.fullmatch(word):
        return number[1]
    return _NAMED_DIGITS.get(word, word)


def _words(field: str) -> list[str]:
    found = ("".join(groups) for groups in _WORD.findall(field))
    return [word for each in found for word in each.split() or [BLANK]]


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
