"""Finds games through the `fogtable.games` entry points, ours and plug-ins alike."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from fogtable.core.errors import Rejected, malformed, misconfigured, unsupported
from fogtable.core.game import AnyGame
from fogtable.core.hosting import hosting_faults, leaderboard_fault
from fogtable.core.validation import quote


def kinds() -> list[str]:
    return [game.kind for game in games()]


@cache
def games() -> tuple[AnyGame, ...]:
    """The games that load. `faults` speaks of the others."""
    loaded = []
    for kind in sorted(_entry_points()):
        with suppress(Rejected):
            loaded.append(_load(kind))
    return tuple(loaded)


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
    for game in games():
        if game.kind == kind:
            return as_of(game, rules_version)
    raise unsupported(f"This is a game of {quote(kind)}, whose plug-in is not installed.")


def as_of(game: AnyGame, rules_version: int) -> AnyGame:
    if game.rules_version == rules_version:
        return game
    for earlier in game.earlier_rules:
        if earlier.rules_version == rules_version:
            return _instance(earlier)
    raise unsupported(
        f"The game was played under version {rules_version} of the rules of {game.title}, and "
        f"this Fogtable has version {game.rules_version}."
    )


@cache
def leaderboards() -> Mapping[str, AnyGame]:
    """Each leaderboard on which games can be rated, with its game."""
    return {
        name: game
        for game in games()
        for name in game.leaderboards
        if not leaderboard_fault(game, name, games())
    }


def faults() -> Iterator[str]:
    """What is wrong with the plug-ins. A server says so once, and does without those parts."""
    for kind in sorted(_entry_points()):
        try:
            game = _load(kind)
            if game.kind != kind:
                yield f"The plug-in {kind}: its entry point must be named {game.kind}, as its kind."
            yield from (f"The plug-in {kind}: {fault}." for fault in hosting_faults(game, games()))
        except Rejected as error:
            yield error.message
        except Exception as error:
            yield f"The plug-in {kind} raised {type(error).__name__} when it was dealt: {error}"


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="fogtable.games")}


@cache
def _load(kind: str) -> AnyGame:
    try:
        return _instance(_entry_points()[kind].load())
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise misconfigured(f"The plug-in {kind} cannot be loaded: {problem}") from error


@cache
def _instance(game_class: type[AnyGame]) -> AnyGame:
    return game_class()
