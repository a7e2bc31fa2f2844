"""Finding a suite among those of the installed games."""

from functools import cache

from fogtable.core.errors import malformed, misconfigured
from fogtable.core.evaluation import Suite, evaluation_of
from fogtable.core.registry import games
from fogtable.core.validation import quote


@cache
def named_suites() -> tuple[Suite, ...]:
    return tuple(suite for game in games() for suite in evaluation_of(game).suites())


@cache
def suite_names() -> tuple[str, ...]:
    """All that `--suite` takes. A suite's name wins over a game's kind."""
    names = [suite.name for suite in named_suites()]
    taken = set(map(_plain, names))
    return (*dict.fromkeys(names), *(g.kind for g in games() if _plain(g.kind) not in taken))


@cache
def find_suite(name: str) -> Suite:
    asked = _plain(name)
    found = [suite for suite in named_suites() if _plain(suite.name) == asked] or [
        evaluation_of(game).plain_suite() for game in games() if _plain(game.kind) == asked
    ]
    if not found:
        raise malformed(f"The suite must be one of {', '.join(suite_names())}, not {quote(name)}.")
    if len(found) > 1:
        owners = " and ".join(suite.game.title for suite in found)
        raise misconfigured(f"{owners} each have a suite named {asked}. Uninstall one of them.")
    return found[0]


def _plain(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
