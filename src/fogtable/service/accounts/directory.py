"""Finding users by name, and telling apart those who share one."""

from collections.abc import Iterable
from typing import NamedTuple

from typing_extensions import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.names import folded
from fogtable.core.validation import checked_text
from fogtable.service.accounts.users import MAX_NAME
from fogtable.service.ids import is_id
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.names import Member

_FILED_AT_ONCE = 100


class Player(TypedDict):
    slug: str
    name: str
    bot: bool


class MemberPage(NamedTuple):
    members: list[Member]
    next_cursor: str | None


class Directory:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def search(self, name: str, cursor: str, limit: int) -> MemberPage:
        """The users whose name holds `name`. An empty one finds everybody."""
        part = checked_text(name.strip(), "name", MAX_NAME)
        after = await self._last_found(cursor, part) if cursor else None
        found = await self._store.names.search(part, after, limit + 1)
        return MemberPage(found[:limit], found[limit - 1].user.slug if len(found) > limit else None)

    async def namesakes(self, slugs: Iterable[str]) -> set[str]:
        """Those of these users whose name somebody else has too."""
        return await self._store.names.namesakes(set(slugs))

    async def catch_up(self) -> None:
        """Files the names that an earlier release stored."""
        names = self._store.names
        while users := await names.unfiled(_FILED_AT_ONCE):
            # In order, so that nodes which start together never wait for each other in a ring.
            await self._store.write(*(each for user in sorted(users) for each in names.file(user)))

    async def _last_found(self, cursor: str, part: str) -> User:
        user = await self._store.accounts.by_slug(cursor) if is_id(cursor) else None
        if user is None or folded(part) not in folded(user.name):
            raise malformed("cursor must be the next_cursor of an earlier page.")
        return user


def player_of(user: User) -> Player:
    return Player(slug=user.slug, name=user.name, bot=user.role == "bot")
