"""Finds games through the `fogtable.games` entry points, ours and plug-ins alike."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame
from fogtable.core.validation import quote


def kinds() -> list[str]:
    return sorted(_entry_points())


def games() -> list[AnyGame]:
    return [_load(kind) for kind in kinds()]


def find_game(kind: str) -> AnyGame:
    """The game of this kind. "Spy Alley" and "spy-alley" both find `spy_alley`."""
    if kind in _entry_points():
        return _load(kind)
    name = "_".join(str(kind).lower().replace("-", " ").split())
    if name not in _entry_points():
        raise malformed(f"kind must be one of {', '.join(kinds())}, not {quote(kind)}.")
    return _load(name)


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="fogtable.games")}


@cache
def _load(kind: str) -> AnyGame:
    game: AnyGame = _entry_points()[kind].load()()
    return game
