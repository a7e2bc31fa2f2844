"""Keeping keys out of the run's folder, although a provider may echo them."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

_HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"(key|token|secret|password|headers|query)$", re.IGNORECASE)
_RANDOM_RUN = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}", re.IGNORECASE)
_SHORTEST_KEY = 8
"""A shorter one, such as "none", may well be a word of a reply."""


class Secrets:
    def __init__(self, *options: dict[str, Any], keys: Sequence[str] = ()) -> None:
        """Takes the values that are named like secrets, in the options and the environment."""
        self._given = {*keys, *(key for each in options for key in _secrets_in(each) if key)}
        known = {*self._given, *_secrets_in(dict(os.environ))}
        real = sorted((key for key in known if len(key) >= _SHORTEST_KEY), key=len, reverse=True)
        self._pattern = re.compile("|".join([*map(re.escape, real), r"(?<=://)[^/@\s]+(?=@)"]))

    def hide(self, said: Any) -> Any:
        """The same data with no key, and with nothing that JSON or UTF-8 cannot hold."""
        if isinstance(said, dict):
            return {self.hide(str(name)): self.hide(each) for name, each in said.items()}
        if isinstance(said, list | tuple):
            return [self.hide(each) for each in said]
        if said is None or isinstance(said, int | float):
            return said
        return self._pattern.sub(_HIDDEN, str(said)).encode(errors="replace").decode()

    def hide_in_error(self, error: str) -> str:
        """Here a short key is hidden too."""
        text: str = self.hide(error)
        for key in self._given:
            text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", _HIDDEN, text)
        return text


def keys_in_words(words: Sequence[str]) -> list[str]:
    """Those of a command line: what follows a name like a secret's, and what looks like a key."""
    parts = ["", *(part for word in words for part in re.findall(r"[^\s=&?:,'\"{}]+", word))]
    return [
        part
        for before, part in pairwise(parts)
        if _SECRET_NAME.search(before) or before == "Bearer" or _RANDOM_RUN.search(part)
    ]


def _secrets_in(options: dict[str, Any], all_of_them: bool = False) -> Iterator[str]:
    for name, value in options.items():
        is_secret = all_of_them or bool(_SECRET_NAME.search(name))
        if isinstance(value, dict):
            yield from _secrets_in(value, is_secret)
        elif is_secret and value:
            yield str(value).strip().removeprefix("Bearer ")
