"""Leaderboards: win rates for games with one seat, OpenSkill for those with several."""

import re
from typing import NamedTuple, NotRequired

from openskill.models import PlackettLuce
from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json, Outcome
from fogtable.core.intervals import wilson
from fogtable.core.match import Match
from fogtable.core.reading import quote
from fogtable.core.record import verify
from fogtable.core.registry import games
from fogtable.service.history import History
from fogtable.service.moment import Moment
from fogtable.service.workers import Workers
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Statement
from fogtable.store.standings import Standing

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
    def __init__(self, store: Store, history: History, workers: Workers) -> None:
        self._standings = store.standings
        self._history = history
        self._workers = workers

    async def count(self, moment: Moment, caller: str) -> list[Statement]:
        """What adds a rated game to its leaderboard, to be committed with its last move."""
        table = moment.table
        (seat,) = (seat for seat in table.seats if not seat["bot"])
        record = await self._history.record(moment)
        result = await self._workers.run(caller, _result_of_record, record, seat["seat"])
        before = await self.standing(str(table.leaderboard), seat["slug"])
        return [self._standings.update(before, with_result(before, result))]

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


def result_of(match: Match, seat: int) -> Result:
    assert match.outcome
    if len(match.outcome.ranks) > 1:
        return Result(seat, match.outcome)
    summary = match.review()["summary"]
    return Result(seat, match.outcome, summary["blunders"], summary["graded"])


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
    (rating,) = _MODEL.rate(teams, ranks=list(ranks))[result.seat - 1]
    return after._replace(mu=rating.mu, sigma=rating.sigma, score=rating.ordinal())


def _result_of_record(record: Json, seat: int) -> Result:
    return result_of(verify(record), seat)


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
