"""Users and their tokens, the sign-up form, and finding users by name."""

import hashlib
import hmac
import re
import secrets
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from typing_extensions import TypedDict

from fogtable.core.errors import Rejected, malformed
from fogtable.core.names import folded, is_visible
from fogtable.core.validation import checked_text, quote
from fogtable.store import Store
from fogtable.store.accounts import Member, User
from fogtable.store.database import SECOND, Conflict, Statement, is_id, new_id, now

MAX_NAME = 64
MAX_SEARCH = 100
"""Room for the longest name with its tag."""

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
        if not await self._store.accounts.by_token(digest(token)):
            with suppress(Conflict):
                await self._add(User(new_id("u"), name), token, ())

    async def add_bots(self, names: Iterable[str]) -> None:
        """Bots have accounts, so that they can hold seats and standings, but no tokens."""
        accounts = self._store.accounts
        bots = [house_bot(name) for name in sorted(set(names))]
        if missing := [bot for bot in bots if not await accounts.by_slug(bot.slug)]:
            await self._store.write(*map(accounts.add, missing))

    async def authenticate(self, token: str) -> User:
        second = int(time.monotonic())
        if second != self._this_second:
            self._this_second, self._just_seen = second, {}
        seen = self._just_seen
        user = seen.get(token) or await self._store.accounts.by_token(digest(token))
        if user is None:
            raise Rejected(
                "invalid_token", "This server does not know that token. Get one at /users/new."
            )
        seen[token] = check_enabled(user)
        return user

    async def find(self, slug: str) -> User:
        if is_id(slug) and (user := await self._store.accounts.by_slug(slug)):
            return user
        raise Rejected("not_found", f"There is no user {quote(slug)}. A slug looks like u_….")

    async def set_disabled(self, slug: str, disabled: bool) -> User:
        user = (await self.find(slug))._replace(disabled=disabled)
        await self._store.write(self._store.accounts.set_disabled(slug, disabled))
        self._just_seen = {}
        return user

    async def _add(self, user: User, token: str, also: Iterable[Statement]) -> NewUser:
        accounts = self._store.accounts
        await self._store.write(
            *also, accounts.add(user), accounts.add_token(digest(token), user.slug)
        )
        return NewUser(slug=user.slug, name=user.name, token=token)


def check_enabled(user: User) -> User:
    if user.disabled:
        raise Rejected("forbidden", "An admin has disabled this account.")
    return user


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


def digest(token: str) -> str:
    # A token has 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


MIN_AGE = 3 * SECOND
MAX_AGE = 3600 * SECOND


class AccountExists(Rejected):
    """The same form came again, as it does when a browser reloads the page with the token."""

    def __init__(self, user: User) -> None:
        super().__init__(
            "invalid_signup",
            f"This form was already used, and made the account {user.slug}. "
            "For another account, get a new form at /users/new.",
        )
        self.user = user


class SignUp:
    """The form has two traps for spam: a honeypot field and a minimum age.

    Form tokens are signed, not stored, so handing them out costs no write.
    """

    def __init__(self, store: Store, accounts: Accounts, key: str) -> None:
        self._store = store
        self._accounts = accounts
        self._key = key.encode()

    def form_token(self) -> str:
        return self._signed(f"{now()}.{secrets.token_hex(8)}")

    async def submit(self, name: object, form_token: object, website: object) -> NewUser:
        age, nonce = self._read(form_token, website)
        # The form decides the slug, so that a repeat finds its account however late it comes.
        slug = f"u_{self._signature(nonce)[:16]}"
        if MIN_AGE <= age <= MAX_AGE:
            with suppress(Conflict):
                spend = self._store.accounts.spend_form_token(nonce)
                return await self._accounts.add(name, spend, slug=slug)
        if user := await self._store.accounts.by_slug(slug):
            raise AccountExists(user)
        raise _untimely(age)

    async def sign_in(self, token: str, form_token: object, website: object) -> User:
        """An account that exists, behind the same traps."""
        age, _ = self._read(form_token, website)
        if not MIN_AGE <= age <= MAX_AGE:
            raise _untimely(age)
        return await self._accounts.authenticate(token)

    def _read(self, form_token: object, website: object) -> tuple[int, str]:
        """A token's age and nonce."""
        if website not in (None, ""):
            raise _refusal("Leave the website field empty.")
        token = form_token if isinstance(form_token, str) and form_token.isascii() else ""
        claim = token.rpartition(".")[0]
        if not hmac.compare_digest(token, self._signed(claim)):
            raise _refusal("form_token is missing or not ours. Get one at /users/new.")
        issued, nonce = claim.split(".")
        return now() - int(issued), nonce

    def _signed(self, claim: str) -> str:
        return f"{claim}.{self._signature(claim)}"

    def _signature(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256").hex()


def _untimely(age: int) -> Rejected:
    if age < MIN_AGE:
        return _refusal(f"Too quick. Send the form when it is {MIN_AGE // SECOND} seconds old.")
    return _refusal("This form has expired. Send a new one.")


def _refusal(message: str) -> Rejected:
    return Rejected("invalid_signup", message)


_FOLDED_AT_ONCE = 100


# The OpenAPI file, and so each generated client, knows it as Player.
PublicUser = TypedDict(  # type: ignore[name-match]  # noqa: UP013
    "Player", {"slug": str, "name": str, "bot": bool}
)


class MemberPage(NamedTuple):
    members: list[Member]
    next_cursor: str | None


class Directory:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def search(self, name: str, cursor: str, limit: int) -> MemberPage:
        """The users whose name holds `name`. An empty one finds everybody."""
        return await self._by_name(checked_text(name.strip(), "name", MAX_NAME), cursor, limit)

    async def look_up(self, text: str, cursor: str, limit: int) -> MemberPage:
        """As `search`, after those whom the site shows so: "Ada #3fa9", "solver bot" or a slug."""
        text = checked_text(text.strip(), "name", MAX_SEARCH)
        named, next_cursor = await self._by_name(text, cursor, limit)
        shown = None if cursor else _as_shown(text)
        meant = await self._store.accounts.tagged(*shown, limit) if shown else []
        return MemberPage(list(dict.fromkeys([*meant, *named])), next_cursor)

    async def _by_name(self, part: str, cursor: str, limit: int) -> MemberPage:
        after = await self._last_found(cursor, part) if cursor else None
        found = await self._store.accounts.search(part, after, limit + 1)
        return MemberPage(found[:limit], found[limit - 1].user.slug if len(found) > limit else None)

    async def namesakes(self, slugs: Iterable[str]) -> set[str]:
        """Those of these users whose name somebody else has too."""
        return await self._store.accounts.namesakes(set(slugs))

    async def catch_up(self) -> None:
        """Folds the names that an earlier release stored."""
        accounts = self._store.accounts
        while users := await accounts.unfolded(_FOLDED_AT_ONCE):
            # In order, so that nodes which start together never wait for each other in a ring.
            await self._store.write(*map(accounts.fold, sorted(users)))

    async def _last_found(self, cursor: str, part: str) -> User:
        user = await self._store.accounts.by_slug(cursor) if is_id(cursor) else None
        if user is None or folded(part) not in folded(user.name):
            raise malformed("cursor must be the next_cursor of an earlier page.")
        return user


def _as_shown(text: str) -> tuple[str, str] | None:
    """Part of a name and the start of a slug, if the text has a slug, a tag or a bot's mark."""
    if found := re.fullmatch(r"[Uu]_(\S+)", text):
        return "", f"u_{found[1]}"
    if found := re.fullmatch("(.*)#([0-9a-f]{4})", folded(text)):
        return found[1], f"u_{found[2]}"
    if found := re.fullmatch("(.+) bot", folded(text)):
        return found[1], house_bot("").slug
    return None


def player_of(user: User) -> PublicUser:
    return PublicUser(slug=user.slug, name=user.name, bot=user.role == "bot")
