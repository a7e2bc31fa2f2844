"""Finds games through the `fogtable.games` entry points, ours and plug-ins alike."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from fogtable.core.errors import malformed, unsupported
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


def find_rules(kind: str, rules_version: int) -> AnyGame:
    """The rules under which a stored game was played."""
    if kind not in _entry_points():
        raise unsupported(f"This is a game of {quote(kind)}, whose plug-in is not installed.")
    return as_of(_load(kind), rules_version)


@cache
def as_of(game: AnyGame, rules_version: int) -> AnyGame:
    if game.rules_version == rules_version:
        return game
    for earlier in game.earlier_rules:
        if earlier.rules_version == rules_version:
            return earlier()
    raise unsupported(
        f"The game was played under version {rules_version} of the rules of {game.title}, and "
        f"this Fogtable has version {game.rules_version} only."
    )


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="fogtable.games")}


@cache
def _load(kind: str) -> AnyGame:
    game: AnyGame = _entry_points()[kind].load()()
    return game
