"""Each player's running totals on each leaderboard, so that reading one never scans games."""

from typing import NamedTuple

from fogtable.store.accounts import User
from fogtable.store.database import Database, Statement, placeholders
from fogtable.store.table import Table

_COLUMNS = "leaderboard, slug, games, wins, blunders, graded, mu, sigma, score, running"
_BANDS = 256
"""As `score_bands` was first filled."""
RANKED_GAMES = 30
"""With fewer, the luckiest of a player's spare accounts could take first place."""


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
    """What the leaderboard is sorted by, from 0 to 1."""
    running: int = 0

    @property
    def is_ranked(self) -> bool:
        return self.games >= RANKED_GAMES


class StandingStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def of_user(self, slug: str) -> dict[str, Standing]:
        rows = await self._fetch(f"SELECT {_COLUMNS} FROM standings WHERE slug = $1", slug)
        return {row[0]: Standing(*row) for row in rows}

    async def get(self, leaderboard: str, slug: str) -> Standing:
        return (await self.of_user(slug)).get(leaderboard, Standing(leaderboard, slug))

    async def rank(self, standing: Standing) -> int:
        """One more than the number of ranked players with a higher score."""
        sql = """SELECT 1
            + (SELECT coalesce(sum(players), 0) FROM score_bands
                WHERE leaderboard = $1 AND band > $3)
            + (SELECT count(*) FROM standings
                WHERE leaderboard = $1 AND ranked = 1 AND score > $2 AND score < $4)
            - (SELECT count(*) FROM users WHERE disabled = 1 AND $2 < (SELECT score FROM standings
                WHERE leaderboard = $1 AND ranked = 1 AND slug = users.slug))"""
        band = _band(standing)
        arguments = (standing.leaderboard, standing.score, band, (band + 1) / _BANDS)
        return int((await self._fetch(sql, *arguments))[0][0])

    async def best(self, leaderboard: str, skip: int, limit: int) -> list[tuple[Standing, User]]:
        sql = f"""SELECT {_COLUMNS}, name, role FROM standings JOIN users USING (slug)
            WHERE leaderboard = $1 AND games > 0 AND disabled = 0
            ORDER BY ranked DESC, score DESC, standings.slug DESC LIMIT $2 OFFSET $3"""
        rows = await self._fetch(sql, leaderboard, limit, skip)
        return [(Standing(*row[:-2]), User(row[1], row[-2], row[-1])) for row in rows]

    async def ahead_of(self, standing: Standing) -> int:
        """How many players `best` lists before this one. Unlike `rank`, it counts them all."""
        sql = """SELECT count(*) FROM standings JOIN users USING (slug)
            WHERE leaderboard = $1 AND games > 0 AND disabled = 0
            AND (ranked, score, standings.slug) > ($2, $3, $4)"""
        place = (int(standing.is_ranked), standing.score, standing.slug)
        return int((await self._fetch(sql, standing.leaderboard, *place))[0][0])

    def update(self, before: Standing, after: Standing) -> list[Statement]:
        """Saves `after`, provided that no game has been counted since `before`."""
        save = f"""INSERT INTO standings ({_COLUMNS}, ranked) VALUES ({placeholders(11)})
            ON CONFLICT (slug, leaderboard) DO UPDATE SET games = $3, wins = $4,
            blunders = standings.blunders + $5, graded = standings.graded + $6,
            mu = $7, sigma = $8, score = $9, running = $10, ranked = $11
            WHERE standings.games = $12 AND standings.running = $13"""
        count = """INSERT INTO score_bands VALUES ($1, $2, $3) ON CONFLICT (leaderboard, band)
            DO UPDATE SET players = score_bands.players + $3"""
        added = after._replace(
            blunders=after.blunders - before.blunders, graded=after.graded - before.graded
        )
        row = (*added, int(after.is_ranked))
        statements = [Statement(save, (*row, before.games, before.running), guard=True)]
        if _band(before) != _band(after):
            # In order, so that two players who swap bands never wait for each other.
            for band, more in sorted([(_band(before), -1), (_band(after), 1)]):
                if band:
                    statements.append(Statement(count, (after.leaderboard, band, more)))
        return statements

    def add_grades(self, table: Table, blunders: int, graded: int) -> Statement:
        sql = """UPDATE standings SET blunders = blunders + $3, graded = graded + $4
            WHERE leaderboard = $1 AND slug = $2"""
        return Statement(sql, (table.leaderboard, table.host, blunders, graded))


def _band(standing: Standing) -> int:
    return int(standing.score * _BANDS) if standing.is_ranked else 0
