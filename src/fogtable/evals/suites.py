"""Finding a suite among those of the installed games.

A suite's full name is KIND/NAME. A built-in game's suite goes by its bare name, which no plug-in
can take from it.
"""

from functools import cache

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.evaluation import Suite, evaluation_of
from fogtable.core.game import AnyGame
from fogtable.core.hosting import ships_with_fogtable
from fogtable.core.registry import games
from fogtable.core.validation import quote


@cache
def find_suite(name: str) -> Suite:
    game, bare = _locate(name)
    return _suites(game)[bare] or evaluation_of(game).plain_suite()


def stored_name(name: str) -> str:
    """One that will mean this suite whatever is installed later."""
    game, _ = _locate(name)
    return _qualified(game, find_suite(name).name)


def short_name(name: str) -> str:
    """The bare name, if that is enough to find the suite."""
    game, bare = _locate(name)
    return find_suite(name).name if _owners(bare) == [game] else stored_name(name)


def suite_names() -> list[str]:
    """All that `--suite` takes."""
    return [
        name if _owners(bare) == [game] else _qualified(game, name)
        for game in games()
        for bare, suite in _suites(game).items()
        for name in [suite.name if suite else game.kind]
    ]


def _locate(name: str) -> tuple[AnyGame, str]:
    kind, _, bare = _plain(name).rpartition("/")
    named = (game for game in games() if _plain(game.kind) == kind and bare in _suites(game))
    owners = list(named) if kind else _owners(bare)
    if not owners:
        raise malformed(f"The suite must be one of {', '.join(suite_names())}, not {quote(name)}.")
    if len(owners) > 1:
        names = listed((f"{game.kind}/{bare}" for game in owners), "or")
        raise malformed(f"Several games have a suite named {bare}. Ask for {names}.")
    return owners[0], bare


def _owners(bare: str) -> list[AnyGame]:
    # Plug-ins are not even asked about a built-in name, so a faulty one cannot spoil it.
    built_in = [game for game in games() if ships_with_fogtable(game) and bare in _suites(game)]
    return built_in or [game for game in games() if bare in _suites(game)]


@cache
def _suites(game: AnyGame) -> dict[str, Suite | None]:
    """None is the plain suite, which is named after the game and made only when it is asked for."""
    suites: dict[str, Suite | None] = {_plain(s.name): s for s in evaluation_of(game).suites()}
    suites.setdefault(_plain(game.kind), None)
    return suites


def _qualified(game: AnyGame, name: str) -> str:
    return name if ships_with_fogtable(game) else f"{game.kind}/{name}"


def _plain(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
