"""Each player's running totals on each leaderboard, so that reading one never scans games."""

from typing import NamedTuple

from fogtable.store.accounts import User
from fogtable.store.database import Database, Statement, placeholders

_COLUMNS = "leaderboard, slug, games, wins, blunders, graded, mu, sigma, score"


class Standing(NamedTuple):
    leaderboard: str
    slug: str
    games: int = 0
    wins: int = 0
    blunders: int = 0
    graded: int = 0
    mu: float | None = None
    sigma: float | None = None
    score: float = 0.0
    """What the leaderboard is sorted by."""


class Ungraded(NamedTuple):
    match_id: str
    leaderboard: str
    slug: str


class StandingStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def of_user(self, slug: str) -> dict[str, Standing]:
        rows = await self._fetch(f"SELECT {_COLUMNS} FROM standings WHERE slug = $1", slug)
        return {row[0]: Standing(*row) for row in rows}

    async def best(self, leaderboard: str, skip: int, limit: int) -> list[tuple[Standing, User]]:
        sql = f"""SELECT {_COLUMNS}, name, role FROM standings JOIN users USING (slug)
            WHERE leaderboard = $1 AND disabled = 0
            ORDER BY score DESC, standings.slug DESC LIMIT $2 OFFSET $3"""
        rows = await self._fetch(sql, leaderboard, limit, skip)
        return [(Standing(*row[:-2]), User(row[1], row[-2], row[-1])) for row in rows]

    async def ungraded(self, limit: int) -> list[Ungraded]:
        sql = "SELECT match_id, leaderboard, slug FROM ungraded_games LIMIT $1"
        return [Ungraded(*row) for row in await self._fetch(sql, limit)]

    def update(self, before: Standing, after: Standing) -> Statement:
        """Saves `after`, provided that nothing has been counted since `before`."""
        sql = f"""INSERT INTO standings ({_COLUMNS}) VALUES ({placeholders(9)})
            ON CONFLICT (slug, leaderboard) DO UPDATE SET games = $3, wins = $4, blunders = $5,
            graded = $6, mu = $7, sigma = $8, score = $9
            WHERE standings.games = $10 AND standings.graded = $11"""
        return Statement(sql, (*after, before.games, before.graded), guard=True)

    def add_ungraded(self, game: Ungraded) -> Statement:
        return Statement("INSERT INTO ungraded_games VALUES ($1, $2, $3)", game)

    def add_grades(self, game: Ungraded, blunders: int, graded: int) -> list[Statement]:
        """Counts a game's blunders, provided that nobody else has."""
        add = """UPDATE standings SET blunders = blunders + $3, graded = graded + $4
            WHERE leaderboard = $1 AND slug = $2"""
        return [
            Statement("DELETE FROM ungraded_games WHERE match_id = $1", (game.match_id,), True),
            Statement(add, (game.leaderboard, game.slug, blunders, graded)),
        ]
