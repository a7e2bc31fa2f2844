"""Leaderboards, and a player's place on each."""

import re
from typing import NotRequired

from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.registry import leaderboards
from fogtable.core.validation import quote
from fogtable.service.ratings.scores import interval
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.standings import Standing


class Entry(TypedDict):
    """A player's place. Equal scores share a rank, and a disabled account has none.

    `score` is the lower end of `interval`. Both count the `running` games as not won, while
    `games` and `win_rate` leave them out. `mu` and `sigma` do not rank.
    """

    rank: NotRequired[int]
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
        if skip and rows:  # the first may tie with the page before
            first = rows[0][0]
            ranks[first.score] = await self._standings.rank(first)
        entries = [
            {"rank": ranks.setdefault(standing.score, place), **_entry(standing, user)}
            for place, (standing, user) in enumerate(rows[:limit], skip + 1)
        ]
        return {"entries": entries, "next_cursor": str(skip + limit) if len(rows) > limit else None}

    async def of_user(self, user: User) -> dict[str, Entry]:
        mine, entries = await self._standings.of_user(user.slug), {}
        for name in leaderboards():
            if name in mine and mine[name].games:
                entries[name] = _entry(mine[name], user)
                if not user.disabled:
                    entries[name]["rank"] = await self._standings.rank(mine[name])
        return entries


def _entry(standing: Standing, user: User) -> Entry:
    return Entry(
        slug=user.slug,
        name=user.name,
        bot=user.role == "bot",
        score=standing.score,
        games=standing.games,
        running=standing.running,
        wins=standing.wins,
        win_rate=standing.wins / standing.games,
        interval=list(interval(standing)),
        blunder_rate=standing.blunders / standing.graded if standing.graded else None,
        mu=standing.mu,
        sigma=standing.sigma,
    )
