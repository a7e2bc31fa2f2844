"""The one place where bytes become text."""

import json


def decode(raw: bytes) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes, or UTF-32, with or without a byte-order mark.

    Anything else raises `UnicodeDecodeError`, which the caller words for its own users.
    """
    return raw.decode(json.detect_encoding(raw))
