"""What the start and the end of a rated game do to a standing, and the leaderboards."""

import re
from collections.abc import Sequence
from typing import NamedTuple, NotRequired

from openskill.models import PlackettLuce
from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json, Outcome
from fogtable.core.intervals import wilson
from fogtable.core.registry import leaderboards
from fogtable.core.validation import quote
from fogtable.runtime.tasks import Locks
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement
from fogtable.store.standings import RANKED_GAMES, Standing
from fogtable.store.table import Table

_MODEL = PlackettLuce()
_OPPONENT_SIGMA = 1.0
"""The opponents are fixed bots, so their rating is fixed too, and the scale never drifts."""


class Finish(NamedTuple):
    """One seat's finished game, as a leaderboard counts it."""

    seat: int
    outcome: Outcome
    blunders: int = 0
    graded: int = 0


def interval(standing: Standing) -> tuple[float, float]:
    """A running game counts as not won, or a player could leave the doubtful ones unfinished."""
    return wilson(standing.wins, standing.games + standing.running)


def with_running(standing: Standing, more: int) -> Standing:
    return _scored(standing._replace(running=standing.running + more))


def with_result(standing: Standing, result: Finish) -> Standing:
    after = standing._replace(
        games=standing.games + 1,
        wins=standing.wins + (result.outcome.winner == result.seat),
        blunders=standing.blunders + result.blunders,
        graded=standing.graded + result.graded,
    )
    return _scored(_rated(after, result) if len(result.outcome.ranks) > 1 else after)


def _scored(standing: Standing) -> Standing:
    return standing._replace(score=interval(standing)[0])


def _rated(standing: Standing, result: Finish) -> Standing:
    """OpenSkill's rating is shown, but does not rank: a run of losses raises mu - 3 sigma."""
    seats = range(1, len(result.outcome.ranks) + 1)
    teams = [[_MODEL.rating(sigma=_OPPONENT_SIGMA)] for _ in seats]
    teams[result.seat - 1] = [_MODEL.rating(standing.mu, standing.sigma)]
    # Only winning counts. By finishing places, a player that hides and never wins would rate high.
    places = [1.0 if seat == result.outcome.winner else 2.0 for seat in seats]
    (rating,) = _MODEL.rate(teams, ranks=places)[result.seat - 1]
    return standing._replace(mu=rating.mu, sigma=rating.sigma)


class Results:
    """A result commits with the game's last move. Its blunders are slow: `Reviews` adds them."""

    def __init__(self, store: Store) -> None:
        self._write = store.write
        self._standings = store.standings
        self._locks = Locks()

    async def write(
        self, before: Table | None, after: Table, statements: Sequence[Statement]
    ) -> None:
        """Commits a change to a rated game, with whatever it does to a standing."""
        more = after.is_at_stake - bool(before and before.is_at_stake)
        if not more:
            return await self._write(*statements)
        table = before or after
        (entrant,) = (seat for seat in table.seats if not seat["bot"])  # a rated table has one user
        slug, seat = entrant["slug"], entrant["seat"]
        outcome = Outcome.from_json(after.outcome) if after.leaderboard and after.outcome else None

        def counted(standing: Standing) -> Standing:
            standing = with_running(standing, more)
            return with_result(standing, Finish(seat, outcome)) if outcome else standing

        async with self._locks[slug]:
            standing = await self._standings.get(str(table.leaderboard), slug)
            # No limit on the attempts: each lost race is another of the player's games counted.
            while True:
                try:
                    update = self._standings.update(standing, counted(standing))
                    return await self._write(*statements, *update)
                except Conflict:
                    stale, standing = standing, await self._standings.get(*standing[:2])
                    if standing == stale:  # the race was for the game itself
                        raise


class Entry(TypedDict):
    """A player's place. Equal scores share a rank, and a disabled account has none.

    `rank` is null until `games_to_rank` more games are finished.

    `score` is the lower end of `interval`. Both count the `running` games as not won, while
    `games` and `win_rate` leave them out. `mu` and `sigma` do not rank.
    """

    rank: NotRequired[int | None]
    games_to_rank: int
    slug: str
    name: str
    bot: bool
    score: float
    games: int
    running: int
    wins: int
    win_rate: float
    interval: list[float]
    blunder_rate: float | None
    mu: float | None
    sigma: float | None


class Ratings:
    def __init__(self, store: Store) -> None:
        self._standings = store.standings

    async def leaderboard(self, name: str, cursor: str | None, limit: int) -> Json:
        _check_exists(name)
        if cursor and not re.fullmatch("[0-9]{1,9}", cursor):
            raise malformed("cursor must be the next_cursor of an earlier page.")
        skip = int(cursor or 0)
        rows = await self._standings.best(name, skip, limit + 1)
        ranks: dict[float, int] = {}
        if skip and rows and rows[0][0].is_ranked:  # the first may tie with the page before
            first = rows[0][0]
            ranks[first.score] = await self._standings.rank(first)
        entries = [
            {
                "rank": ranks.setdefault(standing.score, place) if standing.is_ranked else None,
                **_entry(standing, user),
            }
            for place, (standing, user) in enumerate(rows[:limit], skip + 1)
        ]
        return {"entries": entries, "next_cursor": str(skip + limit) if len(rows) > limit else None}

    async def of_user(self, user: User) -> dict[str, Entry]:
        mine, entries = await self._standings.of_user(user.slug), {}
        for name in leaderboards():
            if (standing := mine.get(name)) and standing.games:
                entries[name] = _entry(standing, user)
                if not user.disabled:
                    rank = await self._standings.rank(standing) if standing.is_ranked else None
                    entries[name]["rank"] = rank
        return entries

    async def ahead_of(self, user: User, name: str) -> int:
        """How many entries of a leaderboard come before the user's, or 0 if they have none."""
        _check_exists(name)
        standing = await self._standings.get(name, user.slug)
        is_listed = standing.games and not user.disabled
        return await self._standings.ahead_of(standing) if is_listed else 0


def _check_exists(leaderboard: str) -> None:
    if leaderboard not in (names := leaderboards()):
        raise Rejected(
            "not_found", f"There is no leaderboard {quote(leaderboard)}. Try {', '.join(names)}."
        )


def _entry(standing: Standing, user: User) -> Entry:
    return Entry(
        slug=user.slug,
        name=user.name,
        bot=user.role == "bot",
        score=standing.score,
        games=standing.games,
        games_to_rank=max(RANKED_GAMES - standing.games, 0),
        running=standing.running,
        wins=standing.wins,
        win_rate=standing.wins / standing.games,
        interval=list(interval(standing)),
        blunder_rate=standing.blunders / standing.graded if standing.graded else None,
        mu=standing.mu,
        sigma=standing.sigma,
    )
