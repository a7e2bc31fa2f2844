"""Hosted games: their public facts, secrets and logs, sealed moves, and receipts for retries."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import orjson

from fogtable.core.game import Json
from fogtable.store.careers import count_finished
from fogtable.store.database import Database, Statement, now, placeholders
from fogtable.store.table import LogEntry, Table

CHECKPOINT_VERSIONS = 500
"""A game's state is kept once in this many versions, so that no replay is much longer."""

_ENTRIES_AT_ONCE = 16


class Saved(NamedTuple):
    table: Table
    seed: str
    state: Json


class Receipt(NamedTuple):
    """What came of a write that carried an idempotency key."""

    key_digest: str
    body_digest: str
    public_id: str
    version: int
    changes: int
    """How many versions the write made, up to this one."""


class MatchStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def load(self, public_id: str) -> Saved | None:
        sql = """SELECT facts, seed, state FROM matches JOIN match_secrets ON match_id = id
            WHERE id = $1"""
        return _saved(await self._fetch(sql, public_id))

    async def checkpoint(self, public_id: str, before: int) -> Saved | None:
        sql = """SELECT facts, seed, match_checkpoints.state
            FROM match_checkpoints JOIN match_secrets USING (match_id)
            WHERE match_id = $1 AND version < $2 ORDER BY version DESC LIMIT 1"""
        return _saved(await self._fetch(sql, public_id, before))

    async def entries(self, public_id: str, after: int, until: int) -> list[str]:
        """Part of a game's log, as JSON text."""
        sql = """SELECT entry FROM match_log WHERE match_id = $1 AND version > $2 AND version <= $3
            ORDER BY version"""
        return [row[0] for row in await self._fetch(sql, public_id, after, until)]

    async def versions(self, public_ids: Sequence[str]) -> dict[str, int]:
        found: dict[str, int] = {}
        for start in range(0, len(public_ids), 100):
            some = public_ids[start : start + 100]
            sql = f"SELECT id, version FROM matches WHERE id IN ({placeholders(len(some))})"
            found.update((row[0], row[1]) for row in await self._fetch(sql, *some))
        return found

    async def count_running(self, slug: str, rules: Sequence[str]) -> int:
        sql = f"""SELECT count(*) FROM seats WHERE slug = $1 AND running = 1
            AND (SELECT {played_under(rules, first=2)} FROM matches WHERE id = match_id)"""
        return int((await self._fetch(sql, slug, *rules))[0][0])

    async def due(self, rules: Sequence[str], limit: int, by: int) -> list[str]:
        """The games in which a bot or a deadline may be due by a time, the soonest first."""
        sql = f"""SELECT id FROM matches WHERE due_at <= $1 AND {played_under(rules, first=3)}
            ORDER BY due_at LIMIT $2"""
        return [row[0] for row in await self._fetch(sql, by, limit, *rules)]

    async def running_demos(self) -> set[tuple[str, int]]:
        sql = """SELECT kind, demo_slot FROM matches
            WHERE demo_slot IS NOT NULL AND finished_at IS NULL"""
        return {(row[0], row[1]) for row in await self._fetch(sql)}

    async def receipt(self, key_digest: str) -> Receipt | None:
        sql = "SELECT body_digest, match_id, version, changed FROM receipts WHERE key_digest = $1"
        for row in await self._fetch(sql, key_digest):
            return Receipt(key_digest, *row)
        return None

    def add(self, saved: Saved, entry: LogEntry) -> list[Statement]:
        table = saved.table
        match = """INSERT INTO matches (id, kind, status, version, created_at, due_at, demo_slot,
            bots_only, facts) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING"""
        columns = (table.public_id, table.kind, table.status, table.version, table.created_at)
        more = (table.due_at, table.demo_slot, int(table.is_bots_only), _facts(table))
        secrets = "INSERT INTO match_secrets VALUES ($1, $2, $3)"
        return [
            Statement(match, (*columns, *more), guard=True),
            Statement(secrets, (table.public_id, saved.seed, _text(saved.state))),
            *_append(table.public_id, [entry]),
            *_seat(table),
        ]

    def update(self, before: Table, saved: Saved, entries: Sequence[LogEntry]) -> list[Statement]:
        """Saves the next versions, provided that `before` is still the current one."""
        table, public_id = saved.table, before.public_id
        swap = "UPDATE matches SET version = $3, facts = $4 WHERE id = $1 AND version = $2"
        save = "UPDATE match_secrets SET state = $2 WHERE match_id = $1"
        statements = [
            Statement(swap, (public_id, before.version, table.version, _facts(table)), True),
            Statement(save, (public_id, _text(saved.state))),
            *_append(public_id, entries),
        ]
        if table.version // CHECKPOINT_VERSIONS > before.version // CHECKPOINT_VERSIONS:
            statements.append(self.add_checkpoint(saved))
        # Most moves only put a deadline off. Its index is left early, and mended when it comes up.
        if not (
            before.due_at and table.due_at and table.updated_at < before.due_at <= table.due_at
        ):
            statements.append(self.reschedule(table))
        # Apart from the swap, so that an ordinary move touches none of these indexes.
        if table.status != before.status or table.seats != before.seats:
            statements += _relist(before, table)
        if table.outcome and not before.outcome:
            statements += count_finished(table)
        return statements

    def add_checkpoint(self, saved: Saved) -> Statement:
        sql = "INSERT INTO match_checkpoints VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
        table = saved.table
        return Statement(sql, (table.public_id, table.version, _facts(table), _text(saved.state)))

    def reschedule(self, table: Table) -> Statement:
        sql = "UPDATE matches SET due_at = $3 WHERE id = $1 AND version = $2"
        return Statement(sql, (table.public_id, table.version, table.due_at))

    def add_receipt(self, receipt: Receipt) -> Statement:
        sql = "INSERT INTO receipts VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING"
        return Statement(sql, (*receipt, now()), guard=True)

    def forget_receipts(self, before: int, limit: int) -> Statement:
        sql = """DELETE FROM receipts WHERE key_digest IN
            (SELECT key_digest FROM receipts WHERE created_at < $1 LIMIT $2)"""
        return Statement(sql, (before, limit))

    def forget_stranded_demos(self, rules: Sequence[str]) -> Statement:
        """Frees the slots of the demos that can never finish."""
        sql = f"""DELETE FROM matches WHERE demo_slot IS NOT NULL AND finished_at IS NULL
            AND NOT {played_under(rules, first=1)}"""
        return Statement(sql, tuple(rules))

    def forget_demos(self, keep: int) -> Statement:
        sql = """DELETE FROM matches WHERE id IN
            (SELECT id FROM matches WHERE demo_slot IS NOT NULL AND finished_at IS NOT NULL
            ORDER BY finished_at DESC LIMIT 20 OFFSET $1)"""
        return Statement(sql, (keep,))


def rules_name(kind: str, rules_version: int) -> str:
    return f"{kind} {rules_version}"


def played_under(rules: Sequence[str], first: int) -> str:
    """A condition on a row of `matches`. Its parameters, from `first` on, are `rules_name`s."""
    name = "kind || ' ' || (json(facts) ->> 'rules_version')"
    return f"{name} IN ({placeholders(len(rules), first)})"


def _append(public_id: str, entries: Sequence[LogEntry]) -> list[Statement]:
    if len(entries) > _ENTRIES_AT_ONCE:
        first, rest = entries[:_ENTRIES_AT_ONCE], entries[_ENTRIES_AT_ONCE:]
        return _append(public_id, first) + _append(public_id, rest)
    values: tuple[str | int, ...] = (public_id,)
    for entry in entries:
        values += (entry.version, entry.encode())
    return [Statement(_insert_entries(len(entries)), values)]


@cache
def _insert_entries(count: int) -> str:
    rows = (f"($1, {placeholders(2, first=2 + 2 * row)})" for row in range(count))
    return f"INSERT INTO match_log VALUES {', '.join(rows)}"


def _relist(before: Table, table: Table) -> list[Statement]:
    """Keeps what lists filter by in step with the facts."""
    public_id, status = table.public_id, table.status
    sql = """UPDATE matches SET status = $2, finished_at = $3, bots_only = $4, unplayed = $5
        WHERE id = $1"""
    flags = (int(table.is_bots_only), int(status == "ended" and len(table.seats) < table.size))
    mark = Statement(sql, (public_id, status, table.finished_at, *flags))
    if table.seats != before.seats:
        vacate = Statement("DELETE FROM seats WHERE match_id = $1", (public_id,))
        return [mark, vacate, *_seat(table)]
    sql = """UPDATE seats SET status = $2, running = $3, won = CASE slug WHEN $4 THEN 1 ELSE 0 END
        WHERE match_id = $1"""
    return [mark, Statement(sql, (public_id, status, int(table.outcome is None), table.winner))]


def _seat(table: Table) -> list[Statement]:
    sql = """INSERT INTO seats (match_id, created_at, kind, status, running, bots_only, slug, won)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)"""
    game = (table.public_id, table.created_at, table.kind, table.status)
    flags = (int(table.outcome is None), int(table.is_bots_only))
    slugs = sorted({seat["slug"] for seat in table.seats})
    return [Statement(sql, (*game, *flags, slug, int(slug == table.winner))) for slug in slugs]


def _saved(rows: Sequence[Sequence[Any]]) -> Saved | None:
    for facts, seed, state in rows:
        return Saved(Table(**orjson.loads(facts)), seed, orjson.loads(state))
    return None


def _facts(table: Table) -> str:
    return _text(table._asdict())


def _text(data: Json) -> str:
    return orjson.dumps(data).decode()


class Seal(NamedTuple):
    """Moves in a rated game that are stored and not yet played."""

    public_id: str
    time: int
    request: str


class SealStore:
    def __init__(self, database: Database) -> None:
        self._fetch = database.fetch

    async def of_game(self, public_id: str) -> Seal | None:
        sql = "SELECT match_id, sealed_at, request FROM sealed_moves WHERE match_id = $1"
        return next((Seal(*row) for row in await self._fetch(sql, public_id)), None)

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

    def require_none(self, public_id: str) -> Statement:
        """Goes after the game's own update, which waits for any seal that is being added."""
        sql = """UPDATE matches SET version = version
            WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM sealed_moves WHERE match_id = $1)"""
        return Statement(sql, (public_id,), guard=True)
