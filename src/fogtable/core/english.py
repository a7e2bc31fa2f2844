"""Bits of English that the games, the pages and the reports all need."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float, *, keeps_zero: bool = False) -> str:
    """It never reads as 0% or 100% unless it is. With `keeps_zero`, a half is 50.0% and not 50%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    number = f"{100 * share:.1f}"
    return f"{number if keeps_zero else number.removesuffix('.0')}%"


def listed(words: Iterable[object], joiner: str = "and") -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} {joiner} {last}" if most else last
