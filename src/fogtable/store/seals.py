"""Moves in rated games that are stored and not yet played."""

from collections.abc import Sequence
from typing import NamedTuple

from fogtable.store.database import Database, Statement
from fogtable.store.matches import played_under
from fogtable.store.table import Table


class Seal(NamedTuple):
    match_id: str
    time: int
    request: str


class SealStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def of_game(self, match_id: str) -> Seal | None:
        sql = "SELECT match_id, sealed_at, request FROM sealed_moves WHERE match_id = $1"
        return next((Seal(*row) for row in await self._fetch(sql, match_id)), None)

    async def older_than(self, time: int, rules: Sequence[str]) -> list[str]:
        """The games that were sealed before `time`."""
        sql = f"""SELECT match_id FROM sealed_moves WHERE sealed_at < $1
            AND (SELECT {played_under(rules, first=2)} FROM matches WHERE id = match_id)"""
        return [row[0] for row in await self._fetch(sql, time, *rules)]

    def add(self, table: Table, seal: Seal) -> list[Statement]:
        """Seals a game, provided that it is still at this version and nobody else has."""
        hold = "UPDATE matches SET version = version WHERE id = $1 AND version = $2"
        add = "INSERT INTO sealed_moves VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
        return [
            Statement(hold, (table.public_id, table.version), guard=True),
            Statement(add, seal, guard=True),
        ]

    def remove(self, seal: Seal) -> Statement:
        sql = "DELETE FROM sealed_moves WHERE match_id = $1 AND sealed_at = $2 AND request = $3"
        return Statement(sql, seal, guard=True)

    def require_none(self, match_id: str) -> Statement:
        """Goes after the game's own update, which waits for any seal that is being added."""
        sql = """UPDATE matches SET version = version
            WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM sealed_moves WHERE match_id = $1)"""
        return Statement(sql, (match_id,), guard=True)
