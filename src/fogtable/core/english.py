"""Bits of English that the games, the pages and the reports all need."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[object], joiner: str = "and") -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} {joiner} {last}" if most else last
