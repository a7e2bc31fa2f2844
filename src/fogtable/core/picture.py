"""How the spectator site draws a game."""

from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple


class Picture(NamedTuple):
    """A game's art. Without one, the site shows `Game.text`."""

    folder: Path
    """Holds `picture.js`, `picture.css` and whatever they load."""
    caption: Callable[[dict[str, Any]], str]
    """A config in a word or two, such as "Expert"."""
    sketch: Callable[[Any], dict[str, Any]]
    """From a spectator's view, the little that the lobby's small board needs."""
    endings: Mapping[str, str] = MappingProxyType({})
    """Each outcome's reason, as words that follow "Ada won" or "Ada lost"."""
    data: Mapping[str, Any] = MappingProxyType({})
    """What never changes, such as the board's spaces. Modules import it as `./data.js`."""
    secrets: str = "hidden facts"
    """What a luck-free game deals again, in the plural."""
