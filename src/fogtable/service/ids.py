"""Ids that cannot be guessed."""

import re
import secrets

_ID = re.compile(r"[gu]_[\w.-]{1,64}", re.ASCII)


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(8)}"


def is_id(text: str) -> bool:
    """Whether the text is worth looking up. PostgreSQL cannot even search for a NUL."""
    return _ID.fullmatch(text) is not None
