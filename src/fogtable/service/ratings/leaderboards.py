"""Leaderboards: win rates for games with one seat, OpenSkill for those with several."""

import re
from contextlib import suppress
from typing import NamedTuple, NotRequired

import orjson
from openskill.models import PlackettLuce
from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json, Outcome
from fogtable.core.intervals import wilson
from fogtable.core.registry import games
from fogtable.core.validation import quote
from fogtable.service.live.analyses import Analyses
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement
from fogtable.store.standings import Standing, Ungraded
from fogtable.store.table import Table

_MODEL = PlackettLuce()
_OPPONENT_SIGMA = 1.0
"""The opponents are fixed bots, so their rating is fixed too, and the scale never drifts."""


class Result(NamedTuple):
    """One seat's finished game, as a leaderboard counts it."""

    seat: int
    outcome: Outcome
    blunders: int = 0
    graded: int = 0


class Entry(TypedDict):
    """A player's place. `score` is the lower end of `interval`, or else mu - 3 sigma."""

    rank: NotRequired[int]
    slug: str
    name: str
    bot: bool
    score: float
    games: int
    wins: int
    win_rate: float
    interval: list[float]
    blunder_rate: float | None
    mu: float | None
    sigma: float | None


class Ratings:
    """A result commits with the game's last move, and its blunders are added afterwards.

    Grading first would make a fatal move slower than a safe one, and so refusable in ways that
    a safe one is not. A player could then test for mines at no risk.
    """

    def __init__(self, store: Store, analyses: Analyses) -> None:
        self._write = store.write
        self._standings = store.standings
        self._analyses = analyses

    async def count(self, table: Table, outcome: Outcome) -> list[Statement]:
        """What adds a rated game to its leaderboard."""
        game, seat = _entrant(table)
        before = await self.standing(game.leaderboard, game.slug)
        update = self._standings.update(before, with_result(before, Result(seat, outcome)))
        return [update, self._standings.add_ungraded(game)] if table.size == 1 else [update]

    async def grade(self, table: Table) -> None:
        """Adds the blunders of a game that has just been counted. `catch_up` covers a failure."""
        if table.size == 1:
            await self._grade(_entrant(table)[0])

    async def catch_up(self) -> None:
        for game in await self._standings.ungraded(limit=20):
            await self._grade(game)

    async def _grade(self, game: Ungraded) -> None:
        with suppress(Conflict, Rejected):
            summary = orjson.loads(await self._analyses.review(game.match_id, game.slug))["summary"]
            grades = self._standings.add_grades(game, summary["blunders"], summary["graded"])
            await self._write(*grades)

    async def standing(self, leaderboard: str, slug: str) -> Standing:
        return (await self._standings.of_user(slug)).get(leaderboard, Standing(leaderboard, slug))

    async def leaderboard(self, name: str, cursor: str | None, limit: int) -> Json:
        if name not in (names := leaderboards()):
            raise Rejected(
                "not_found", f"There is no leaderboard {quote(name)}. Try {', '.join(names)}."
            )
        if cursor and not re.fullmatch("[0-9]{1,9}", cursor):
            raise malformed("cursor must be the next_cursor of an earlier page.")
        skip = int(cursor or 0)
        rows = await self._standings.best(name, skip, limit + 1)
        ranked = enumerate(rows[:limit], skip + 1)
        return {
            "entries": [{"rank": rank, **_entry(*row)} for rank, row in ranked],
            "next_cursor": str(skip + limit) if len(rows) > limit else None,
        }

    async def of_user(self, user: User) -> dict[str, Entry]:
        mine = await self._standings.of_user(user.slug)
        return {name: _entry(mine[name], user) for name in leaderboards() if name in mine}


def leaderboards() -> list[str]:
    return [name for game in games() for name in game.leaderboards]


def with_result(standing: Standing, result: Result) -> Standing:
    ranks = result.outcome.ranks
    after = standing._replace(
        games=standing.games + 1,
        wins=standing.wins + (result.outcome.winner == result.seat),
        blunders=standing.blunders + result.blunders,
        graded=standing.graded + result.graded,
    )
    if len(ranks) == 1:
        return after._replace(score=wilson(after.wins, after.games)[0])
    teams = [[_MODEL.rating(sigma=_OPPONENT_SIGMA)] for _ in ranks]
    teams[result.seat - 1] = [_MODEL.rating(standing.mu, standing.sigma)]
    # Only winning counts. By finishing places, a player that hides and never wins would rank high.
    places = [1.0 if seat == result.outcome.winner else 2.0 for seat in range(1, len(ranks) + 1)]
    (rating,) = _MODEL.rate(teams, ranks=places)[result.seat - 1]
    return after._replace(mu=rating.mu, sigma=rating.sigma, score=rating.ordinal())


def _entrant(table: Table) -> tuple[Ungraded, int]:
    """A rated table has one user. Gives whose game it is, and their seat."""
    (seat,) = (seat for seat in table.seats if not seat["bot"])
    return Ungraded(table.public_id, str(table.leaderboard), seat["slug"]), seat["seat"]


def _entry(standing: Standing, user: User) -> Entry:
    return Entry(
        slug=user.slug,
        name=user.name,
        bot=user.role == "bot",
        score=standing.score,
        games=standing.games,
        wins=standing.wins,
        win_rate=standing.wins / standing.games,
        interval=list(wilson(standing.wins, standing.games)),
        blunder_rate=standing.blunders / standing.graded if standing.graded else None,
        mu=standing.mu,
        sigma=standing.sigma,
    )
