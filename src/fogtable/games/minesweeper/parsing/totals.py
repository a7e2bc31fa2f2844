"""Finding the mine total in the words round a board."""

import re
from collections.abc import Iterable, Iterator

from fogtable.core.english import listed
from fogtable.core.errors import malformed

_MINES = r"(?<![a-z])(?:mine|bomb)"
_NUMBER = r"([0-9]{1,2},[0-9]{3}|[0-9]{1,6})(?:\.0+)?(?![0-9a-z]|\.[0-9]| ?/| of | out of )"
# From the plainest way to say it to the loosest, which counts only if no plainer one is there.
_STATEMENTS = [
    re.compile(rf"{_MINES}s[ *\"']{{0,3}}[:=,;|\t][\s*\"']{{0,20}}{_NUMBER}"),
    re.compile(rf"(?<![\w.-]){_NUMBER} {_MINES}s?\b(?! ?[:=])"),
    re.compile(rf"{_MINES}s {_NUMBER}"),
]
_SOME = (
    "(?<![a-z])(?:left|remain|rest|more|other|still|yet|to go|to find|counter|(?:un)?"
    "(?:found|flagged|marked|known|discovered|placed)|around|adjacent|neighbo|touch|near|next to)"
)
_SOME_BEFORE = re.compile(rf"(?:{_SOME}|hidden|covered|unrevealed|missing)[^0-9.,;|]*$")
_SOME_AFTER = re.compile(rf"[ *(,\t]*(?:(?:are|is|were) )?{_SOME}[a-z]*+(?! ?[:=])")
_REACH = 40


def find_total(lines: Iterable[str]) -> int | None:
    """The total that the lines state. A count of only some mines, such as those left, is none."""
    lowered = [line.lower() for line in lines]
    for statement in _STATEMENTS:
        totals = {total for line in lowered for total in _totals(statement, line)}
        if len(totals) > 1:
            some = listed([str(total) for total in sorted(totals)[:3]])
            raise malformed(f"The text counts the mines as {some}. Give the total with `--mines`.")
        if totals:
            return totals.pop()
    return None


def _totals(statement: re.Pattern[str], line: str) -> Iterator[int]:
    for found in statement.finditer(line):
        start, end = found.span()
        before, after = line[max(0, start - _REACH) : start], line[end : end + _REACH]
        if not _SOME_BEFORE.search(before) and not _SOME_AFTER.match(after):
            yield int(found[1].replace(",", ""))
