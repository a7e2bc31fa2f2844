"""The one place where bytes become text."""

import codecs

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def decode(raw: bytes) -> str:
    """UTF-8, or the UTF-16 or UTF-32 that a byte-order mark declares, as PowerShell's does.

    Anything else raises `UnicodeDecodeError`, which the caller words for its own users.
    """
    encoding = _MARKED.get(raw[:4]) or _MARKED.get(raw[:2], "utf-8")
    return raw.decode(encoding).removeprefix("\ufeff")
