"""Users and their tokens."""

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain

from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.names import is_visible
from fogtable.core.validation import checked_text, quote
from fogtable.service.ids import is_id, new_id
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import Conflict, Statement

MAX_NAME = 64

_LINE_BREAKING = ("Cc", "Zl", "Zp")
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class NewUser(TypedDict):
    """The only time that the token is shown."""

    slug: str
    name: str
    token: str


class Accounts:
    def __init__(self, store: Store) -> None:
        self._store = store
        # A fast player's token is read once a second, and not for every move.
        self._just_seen: dict[str, User] = {}
        self._this_second = 0

    async def add(
        self, name: object, *also: Statement, admin: bool = False, slug: str | None = None
    ) -> NewUser:
        user = User(slug or new_id("u"), read_name(name), "admin" if admin else "player")
        return await self._add(user, new_token(), also)

    async def adopt(self, token: str, name: str) -> None:
        """Makes an account for a token that the caller chose, unless it has one."""
        if not await self._store.accounts.by_token(_digest(token)):
            with suppress(Conflict):
                await self._add(User(new_id("u"), name), token, ())

    async def add_bots(self, names: Iterable[str]) -> None:
        """Bots have accounts, so that they can hold seats and standings, but no tokens."""
        accounts = self._store.accounts
        bots = [house_bot(name) for name in sorted(set(names))]
        if missing := [bot for bot in bots if not await accounts.by_slug(bot.slug)]:
            filed = chain.from_iterable(map(self._store.names.file, missing))
            await self._store.write(*map(accounts.add, missing), *filed)

    async def authenticate(self, token: str) -> User:
        digest, second = _digest(token), int(time.monotonic())
        if second != self._this_second:
            self._this_second, self._just_seen = second, {}
        seen = self._just_seen
        user = seen.get(digest) or await self._store.accounts.by_token(digest)
        if user is None:
            raise Rejected(
                "invalid_token", "This server does not know that token. Get one at /users/new."
            )
        if user.disabled:
            raise Rejected("forbidden", "An admin has disabled this account.")
        seen[digest] = user
        return user

    async def find(self, slug: str) -> User:
        if is_id(slug) and (user := await self._store.accounts.by_slug(slug)):
            return user
        raise Rejected("not_found", f"There is no user {quote(slug)}. A slug looks like u_….")

    async def set_disabled(self, slug: str, disabled: bool) -> User:
        store, user = self._store, (await self.find(slug))._replace(disabled=disabled)
        await store.write(store.accounts.set_disabled(slug, disabled), *store.names.file(user))
        self._just_seen = {}
        return user

    async def _add(self, user: User, token: str, also: Iterable[Statement]) -> NewUser:
        accounts, names = self._store.accounts, self._store.names
        await self._store.write(
            *also,
            accounts.add(user),
            *names.file(user),
            accounts.add_token(_digest(token), user.slug),
        )
        return NewUser(slug=user.slug, name=user.name, token=token)


def house_bot(name: str) -> User:
    return User(f"u_bot-{name}", name, "bot")


def new_token() -> str:
    return f"fog_{secrets.token_urlsafe(32)}"


def read_name(value: object) -> str:
    name = checked_text(value, "name", MAX_NAME).strip()
    if not is_visible(name):
        raise malformed("name must have a letter, a digit or a sign that can be seen.")
    if any(unicodedata.category(c) in _LINE_BREAKING or c in _DIRECTION_OVERRIDES for c in name):
        raise malformed("name must be one line, with no control characters.")
    return name


def _digest(token: str) -> str:
    # A token has 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
