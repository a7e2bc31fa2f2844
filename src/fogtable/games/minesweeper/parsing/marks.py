"""Cutting a line into the marks that stand for its cells."""

import re
import unicodedata

from fogtable.core.errors import malformed
from fogtable.games.minesweeper.parsing.table import BLANK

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
