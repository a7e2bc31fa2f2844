"""Players' names as the eye takes them."""

import re
import unicodedata

_MAX_FOLDED = 128
"""One ligature can stand for 18 letters, so what a name folds to needs a limit of its own."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
"""A phone's keyboard types the curly ones."""
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufff8\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
"""Fillers, selectors and empty symbols, which draw nothing and are not classed as formatting."""


def is_visible(name: str) -> bool:
    """Spaces do not count, nor marks with no letter to sit on."""
    return any(unicodedata.category(each)[0] not in "ZM" for each in _drawn(name))


def folded(name: str) -> str:
    """The same for all the ways to write a name: in any case, width, spacing or accents."""
    # By way of capitals, since the Turkish dotless i has no other path to i.
    caseless = unicodedata.normalize("NFKD", _drawn(name)).upper().casefold()
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", caseless))
    return " ".join(plain.translate(_STRAIGHT_QUOTES).split())[:_MAX_FOLDED]


def _drawn(name: str) -> str:
    return "".join(each for each in _BLANKS.sub("", name) if unicodedata.category(each) != "Cf")
