"""What the start, the end and the grades of a rated game do to a standing, and the leaderboards."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, NotRequired

from openskill.models import PlackettLuce
from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, is_passing, malformed
from fogtable.core.game import Json, Outcome
from fogtable.core.intervals import wilson
from fogtable.core.registry import leaderboards
from fogtable.core.validation import quote
from fogtable.runtime.tasks import Locks
from fogtable.service.analyses import Analyses
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement
from fogtable.store.standings import RANKED_GAMES, Standing, Ungraded
from fogtable.store.table import Table

log = logging.getLogger(__name__)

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
    """A result commits with the game's last move. Its blunders are slow, and are added after."""

    def __init__(self, store: Store, analyses: Analyses) -> None:
        self._write = store.write
        self._standings = store.standings
        self._analyses = analyses
        self._locks = Locks()

    async def write(
        self, before: Table | None, after: Table, statements: Sequence[Statement]
    ) -> None:
        """Commits a change to a rated game, with whatever it does to a standing."""
        more = after.is_at_stake - bool(before and before.is_at_stake)
        if not more:
            return await self._write(*statements)
        game, seat = _entrant(before or after)
        outcome = Outcome.from_json(after.outcome) if after.leaderboard and after.outcome else None
        if outcome and after.size == 1:
            statements = [*statements, self._standings.add_ungraded(game)]

        def counted(standing: Standing) -> Standing:
            standing = with_running(standing, more)
            return with_result(standing, Finish(seat, outcome)) if outcome else standing

        async with self._locks[game.slug]:
            standing = await self._standings.get(game.leaderboard, game.slug)
            # No limit on the attempts: each lost race is another of the player's games counted.
            while True:
                try:
                    update = self._standings.update(standing, counted(standing))
                    return await self._write(*statements, *update)
                except Conflict:
                    stale, standing = standing, await self._standings.get(*standing[:2])
                    if standing == stale:  # the race was for the game itself
                        raise

    async def grade(self, table: Table) -> None:
        """Adds the blunders of a rated game, if it has just ended. `catch_up` covers a failure."""
        if table.leaderboard and table.outcome and table.size == 1:
            await self._grade(_entrant(table)[0])

    async def catch_up(self) -> None:
        for game in await self._standings.ungraded(limit=20):
            await self._grade(game)

    async def _grade(self, game: Ungraded) -> None:
        blunders = graded = 0
        try:
            summary = (await self._analyses.review(game.public_id, game.slug)).json()["summary"]
            blunders, graded = summary["blunders"], summary["graded"]
        except Exception as error:
            if is_passing(error) or isinstance(error, OSError):
                return
            log.error("%s counts without its blunders: %r", game.public_id, error)
        with suppress(Conflict, Rejected):
            await self._write(*self._standings.add_grades(game, blunders, graded))


def _entrant(table: Table) -> tuple[Ungraded, int]:
    """A rated table has one user. Gives whose game it is, and their seat."""
    (seat,) = (seat for seat in table.seats if not seat["bot"])
    return Ungraded(table.public_id, str(table.leaderboard), seat["slug"]), seat["seat"]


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
        if name not in (names := leaderboards()):
            raise Rejected(
                "not_found", f"There is no leaderboard {quote(name)}. Try {', '.join(names)}."
            )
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
