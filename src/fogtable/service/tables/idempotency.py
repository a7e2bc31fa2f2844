"""Idempotency keys."""

import hashlib
import json
from typing import NamedTuple

from fogtable.core.errors import malformed
from fogtable.store.database import SECOND
from fogtable.store.matches import Receipt
from fogtable.store.table import Table

MAX_KEY = 255
KEPT_FOR = 24 * 3600 * SECOND


class Retry(NamedTuple):
    """Identifies a write across repeats."""

    key_digest: str
    body_digest: str

    @classmethod
    def of(cls, key: str | None, slug: str, route: str, body: object) -> "Retry | None":
        if not key:
            return None
        if len(key) > MAX_KEY:
            raise malformed(f"Idempotency-Key has {len(key)} characters; the limit is {MAX_KEY}.")
        return cls(_digest([slug, route, key]), _digest(body))

    def receipt(self, table: Table, changes: int) -> Receipt:
        return Receipt(self.key_digest, self.body_digest, table.public_id, table.version, changes)


def _digest(data: object) -> str:
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=16).hexdigest()
