"""Checks on what a caller hands to any of the environments."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from fogtable.core.errors import malformed
from fogtable.core.validation import quote


def action_number(action: Any, actions: int) -> int:
    number = action if type(action) is int else _integer(action)
    if number is None or not 0 <= number < actions:
        shown = quote(action if number is None else number)
        raise malformed(f"An action must be an integer from 0 to {actions - 1}, not {shown}.")
    return number


def step_limit(max_steps: Any) -> int:
    number = _integer(max_steps)
    if number is None or number < 1:
        raise malformed(f"max_steps must be an integer of at least 1, not {quote(max_steps)}.")
    return number


def checked_render_mode(mode: str | None, modes: Sequence[str]) -> str | None:
    if mode is not None and mode not in modes:
        raise malformed(f"render_mode must be one of {', '.join(modes)}, not {quote(mode)}.")
    return mode


def match_seed(seed: int | None, generator: np.random.Generator) -> str:
    """A given seed deals the game that `new_match` deals for it. Later resets follow from it."""
    return str(generator.bit_generator.random_raw() if seed is None else seed)


def _integer(value: Any) -> int | None:
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None
