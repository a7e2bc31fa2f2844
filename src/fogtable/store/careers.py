"""Each player's results, their totals on each board, and the games that wait for a review.

A result is counted by the write that ends its game, and the review is added later.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson

from fogtable.core.game import Json
from fogtable.core.lessons import Lesson, Repeated
from fogtable.store.database import Database, Statement, placeholders
from fogtable.store.table import Seat, Table


class Terms(NamedTuple):
    """A board or table, as one seat meets it: all that makes two games fit to be added up."""

    kind: str
    config: Json
    size: int
    bots: Sequence[str]
    """The house bots in the other seats."""
    seeded: bool = False


class Tally(NamedTuple):
    board: str
    """A leaderboard's name, or for unrated games a digest of the terms."""
    terms: Terms
    games: int
    wins: int
    blunders: int
    graded: int


class Results(NamedTuple):
    """Games on one board, the oldest first. In columns, since a page adds up hundreds."""

    public_ids: Sequence[str] = ()
    wins: Sequence[int] = ()
    causes: Sequence[str | None] = ()
    """None until the review."""
    blunders: Sequence[int] = ()
    graded: Sequence[int] = ()


class GradedGame(NamedTuple):
    finished_at: int
    public_id: str
    kind: str
    mistakes: list[Repeated]


class Unreviewed(NamedTuple):
    table: Table
    owes_blunders: bool
    """Whether a standing still lacks them."""


_TALLIES = "SELECT board, terms, games, wins, blunders, graded FROM tallies WHERE slug = $1"
_UNREVIEWED = """SELECT (SELECT facts FROM matches WHERE id = match_id), owes_blunders
    FROM unreviewed_games"""


class CareerStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def last_boards(self, slug: str, rated: bool, limit: int) -> list[Tally]:
        sql = f"{_TALLIES} AND rated = $2 ORDER BY played_at DESC LIMIT {limit:d}"
        return _tallies(await self._fetch(sql, slug, int(rated)))

    async def on_boards(self, slug: str, boards: Sequence[str]) -> list[Tally]:
        sql = f"{_TALLIES} AND board IN ({placeholders(len(boards), first=2)})"
        return _tallies(await self._fetch(sql, slug, *boards)) if boards else []

    async def with_a_record(self, slugs: Sequence[str]) -> set[str]:
        sql = f"""SELECT slug FROM users WHERE slug IN ({placeholders(len(slugs))}) AND coalesce(
            (SELECT games FROM tallies WHERE slug = users.slug LIMIT 1),
            (SELECT games FROM standings WHERE slug = users.slug LIMIT 1)) > 0"""
        return {row[0] for row in await self._fetch(sql, *slugs)} if slugs else set()

    async def last_results(self, slug: str, board: str, limit: int) -> Results:
        sql = f"""SELECT match_id, won, cause, blunders, graded FROM results
            WHERE slug = $1 AND board = $2 ORDER BY finished_at DESC LIMIT {limit:d}"""
        return Results(*zip(*reversed(await self._fetch(sql, slug, board)), strict=True))

    async def last_graded(self, slug: str, rated: bool, limit: int) -> list[GradedGame]:
        sql = f"""SELECT finished_at, match_id, kind, mistakes FROM results
            WHERE slug = $1 AND rated = $2 AND mistakes IS NOT NULL
            ORDER BY finished_at DESC LIMIT {limit:d}"""
        return [
            GradedGame(at, public_id, kind, [Repeated(*each) for each in orjson.loads(mistakes)])
            for at, public_id, kind, mistakes in await self._fetch(sql, slug, int(rated))
        ]

    async def losses(self, slug: str, public_ids: Sequence[str]) -> dict[str, str | None]:
        """The cause of each of these games that the player lost."""
        # By the games alone, or a database may choose to read all of the player's results.
        sql = f"""SELECT match_id, slug, won, cause FROM results
            WHERE match_id IN ({placeholders(len(public_ids))})"""
        rows = await self._fetch(sql, *public_ids) if public_ids else []
        won = {row[0] for row in rows if row[1] == slug and row[2]}  # a bot can have two seats
        return {row[0]: row[3] for row in rows if row[1] == slug and row[0] not in won}

    async def waiting(self, slug: str, limit: int) -> list[tuple[str, int]]:
        """The player's last games that are not reviewed yet, each with its number of moves."""
        sql = f"""SELECT match_id, moves FROM results WHERE slug = $1 AND cause IS NULL
            ORDER BY finished_at DESC LIMIT {limit:d}"""
        return [(row[0], row[1]) for row in await self._fetch(sql, slug)]

    async def unreviewed(self, public_id: str) -> Unreviewed | None:
        return _unreviewed(await self._fetch(f"{_UNREVIEWED} WHERE match_id = $1", public_id))

    async def next_unreviewed(self, after: str) -> Unreviewed | None:
        """The latest game of the first host whose slug comes after this one."""
        sql = f"{_UNREVIEWED} WHERE host > $1 ORDER BY host, finished_at DESC LIMIT 1"
        return _unreviewed(await self._fetch(sql, after))

    async def uncounted(self, limit: int) -> list[Table]:
        """Games that an earlier release finished."""
        sql = f"{_UNREVIEWED} WHERE host IS NULL ORDER BY host, finished_at DESC LIMIT $1"
        return [Table(**orjson.loads(row[0])) for row in await self._fetch(sql, limit)]

    def count_late(self, table: Table) -> list[Statement]:
        """Counts one of the `uncounted`, provided that nobody else has."""
        claim = "UPDATE unreviewed_games SET host = $2 WHERE match_id = $1 AND host IS NULL"
        return [Statement(claim, (table.public_id, table.host), guard=True), *_count(table)]

    def add_review(self, table: Table, lessons: Sequence[Lesson]) -> list[Statement]:
        """Saves each seat's lesson, provided that nobody else has."""
        claim = "DELETE FROM unreviewed_games WHERE match_id = $1"
        save = """UPDATE results SET cause = $3, blunders = $4, graded = $5, mistakes = $6
            WHERE match_id = $1 AND seat = $2"""
        add = """UPDATE tallies SET blunders = blunders + $3, graded = graded + $4
            WHERE slug = $1 AND board = $2"""
        statements = [Statement(claim, (table.public_id,), guard=True)]
        for slug, board, seat, _, _ in _entries(table):
            cause, blunders, graded, mistakes = lessons[seat - 1]
            text = None if mistakes is None else _text(list(map(tuple, mistakes)))
            statements += [
                Statement(save, (table.public_id, seat, cause, blunders, graded, text)),
                Statement(add, (slug, board, blunders, graded)),
            ]
        return statements


def count_finished(table: Table) -> list[Statement]:
    """For the write that ends a game. A table that never filled was no game."""
    if len(table.seats) < table.size:
        return []
    queue = "INSERT INTO unreviewed_games VALUES ($1, $2, $3, $4)"
    owes_blunders = int(table.leaderboard is not None and table.size == 1)
    row = (table.public_id, table.host, table.finished_at, owes_blunders)
    return [Statement(queue, row), *_count(table)]


def _count(table: Table) -> list[Statement]:
    assert table.outcome
    result = f"""INSERT INTO results (match_id, seat, slug, rated, board, kind, finished_at, moves,
        won) VALUES ({placeholders(9)})"""
    tally = """INSERT INTO tallies (slug, board, rated, terms, played_at, games, wins)
        VALUES ($1, $2, $3, $4, $5, 1, $6) ON CONFLICT (slug, board) DO UPDATE
        SET games = tallies.games + 1, wins = tallies.wins + excluded.wins,
        played_at = CASE WHEN tallies.played_at > $5 THEN tallies.played_at ELSE $5 END"""
    game, statements = (table.kind, table.finished_at, table.last_action_id), []
    for slug, board, seat, rated, terms in _entries(table):
        won = int(table.outcome["winner"] == seat)
        statements += [
            Statement(result, (table.public_id, seat, slug, rated, board, *game, won)),
            Statement(tally, (slug, board, rated, terms, table.finished_at, won)),
        ]
    return statements


class _Entry(NamedTuple):
    slug: str
    board: str
    seat: int
    rated: int
    terms: str


def _entries(table: Table) -> list[_Entry]:
    """In order, so that two writes never wait for each other's tallies."""
    return sorted(_entry(table, seat) for seat in table.seats)


def _entry(table: Table, seat: Seat) -> _Entry:
    bots = sorted(other["name"] for other in table.seats if other["bot"] and other != seat)
    terms = _text(tuple(Terms(table.kind, table.config, table.size, bots, table.seeded)))
    leaderboard = None if seat["bot"] else table.leaderboard  # a game is rated for its visitor
    board = leaderboard or hashlib.blake2b(terms.encode(), digest_size=8).hexdigest()
    return _Entry(seat["slug"], board, seat["seat"], int(bool(leaderboard)), terms)


def _tallies(rows: Sequence[Sequence[Any]]) -> list[Tally]:
    return [Tally(board, Terms(*orjson.loads(terms)), *totals) for board, terms, *totals in rows]


def _unreviewed(rows: Sequence[Sequence[Any]]) -> Unreviewed | None:
    for facts, owes_blunders in rows:
        return Unreviewed(Table(**orjson.loads(facts)), bool(owes_blunders))
    return None


def _text(data: object) -> str:
    return orjson.dumps(data, option=orjson.OPT_SORT_KEYS).decode()
