"""Making a whole game small. `static/watch/saved.js` undoes both steps."""

import gzip
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

Patch = list[Any] | dict[str, Any]
"""`[value]` replaces a value, and `{key: patch}` changes parts of an object or a list."""


def patches(documents: Iterable[Any]) -> Iterator[Patch]:
    """Each document as a change to the one before. Most of a large board stays as it was."""
    before = None
    for document in documents:
        yield _patch(before, document)
        before = document


def pack(document: object) -> str:
    encoded = orjson.dumps(document, option=orjson.OPT_NON_STR_KEYS)
    return b64encode(gzip.compress(encoded, compresslevel=6, mtime=0)).decode()


def _patch(old: Any, new: Any) -> Patch:
    keys: Iterable[Any]
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        keys = new
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        keys = range(len(new))
    else:
        return [new]
    return {str(key): _patch(old[key], new[key]) for key in keys if old[key] != new[key]}
