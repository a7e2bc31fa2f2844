"""What OAuth must remember: clients, and the codes and tokens that a user's consent gives one.

A code or a refresh token is `FAMILY.SECRET`, and works once. All that descend from one consent
share a family, so an old one is recognised without a row of its own.
"""

import hmac
import secrets
from typing import NamedTuple

from fogtable.service.accounts import check_enabled, digest
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import SECOND, Conflict, now
from fogtable.store.oauth import Grant

_DAY = 24 * 3600 * SECOND

CODE_LIFE = 300 * SECOND
ACCESS_LIFE = 3600 * SECOND
REFRESH_LIFE = 90 * _DAY
UNUSED_CLIENT_LIFE = _DAY
RETRY_TIME = 60 * SECOND
"""A secret that comes again this soon is a host's retry or race. Later, it was stolen."""


class Tokens(NamedTuple):
    access: str
    refresh: str


class Grants:
    def __init__(self, store: Store, key: str) -> None:
        self._store, self._oauth = store, store.oauth
        self._key = hmac.digest(key.encode(), b"oauth", "sha256")

    def signature(self, text: str) -> str:
        """The same on every node."""
        return hmac.digest(self._key, text.encode(), "sha256").hex()

    async def register(self, client_id: str, metadata: str) -> None:
        until = now() + UNUSED_CLIENT_LIFE
        await self._store.write(self._oauth.add_client(client_id, metadata, until))

    async def client(self, client_id: str) -> str | None:
        # PostgreSQL cannot even search for a NUL.
        return await self._oauth.client(client_id) if client_id.isprintable() else None

    async def new_code(self, client_id: str, user: User, request: str) -> str:
        family = secrets.token_urlsafe(16)
        code, until = _new_secret(family), now() + CODE_LIFE
        grant = Grant(digest(family), client_id, user.slug, digest(code), request, until)
        await self._store.write(self._oauth.add_grant(grant))
        return code

    async def find(self, client_id: str, secret: str) -> Grant | None:
        """The grant for which this code or refresh token is the next. A stolen one ends it."""
        grant = await self._oauth.grant(digest(_family(secret)))
        if grant is None or grant.client_id != client_id:
            return None
        if grant.once == digest(secret):
            return grant
        is_retry = grant.spent == digest(secret) and now() < (grant.spent_at or 0) + RETRY_TIME
        if not is_retry:
            await self._store.write(self._oauth.revoke(grant))
        return None

    async def exchange(self, grant: Grant, secret: str) -> Tokens | None:
        """None if another request came first, or while the account is disabled."""
        user = await self._store.accounts.by_slug(grant.slug)
        if user is None or user.disabled:
            return None
        tokens = Tokens(secrets.token_urlsafe(32), _new_secret(_family(secret)))
        until = now() + REFRESH_LIFE
        try:
            await self._store.write(
                self._oauth.exchange(grant, digest(tokens.refresh), digest(tokens.access), until),
                self._oauth.keep_client(grant.client_id, until),
            )
        except Conflict:
            return None
        return tokens

    async def authenticate(self, access_token: str) -> User | None:
        slug = await self._oauth.holder(digest(access_token), now() - ACCESS_LIFE)
        user = await self._store.accounts.by_slug(slug) if slug else None
        return user and check_enabled(user)


def _new_secret(family: str) -> str:
    return f"{family}.{secrets.token_urlsafe(32)}"


def _family(secret: str) -> str:
    return secret.partition(".")[0]
