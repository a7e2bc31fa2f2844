"""Checks on what a caller hands to any of the environments."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fogtable.core.errors import malformed
from fogtable.core.validation import quote, truth


def action_number(action: Any, actions: int) -> int:
    number = action if type(action) is int else _integer(action)
    if number is None or not 0 <= number < actions:
        shown = quote(action if number is None else number)
        raise malformed(f"An action must be an integer from 0 to {actions - 1}, not {shown}.")
    return number


def action_numbers(sent: Any, games: int, actions: int) -> NDArray[np.intp]:
    with suppress(ValueError):  # from a ragged list
        numbers = np.asarray(sent)
        is_one_each = numbers.shape == (games,) and numbers.dtype.kind in "iu"
        if is_one_each and numbers.min() >= 0 and numbers.max() < actions:
            return numbers.astype(np.intp, copy=False)
    raise malformed(f"The actions must be {games} integers, each from 0 to {actions - 1}.")


def positive(value: Any, name: str) -> int:
    number = _integer(value)
    if number is None or number < 1:
        raise malformed(f"{name} must be an integer of at least 1, not {quote(value)}.")
    return number


def checked_switch(value: Any, name: str) -> bool:
    """Any text is true to Python, even "false"."""
    try:
        return truth(value) if isinstance(value, str) else bool(value)
    except ValueError as error:
        raise malformed(f"{name} {error}.") from None


def refuse_options(options: Any) -> None:
    if options:
        raise malformed("reset takes no options. Give them when you make the environment.")


def require_reset(is_running: object) -> None:
    if not is_running:
        raise ResetNeeded("No game is running. Call reset() first.")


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
