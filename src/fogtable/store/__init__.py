"""Durable storage: one set of queries over SQLite or PostgreSQL. It never names a game."""

import re
from pathlib import Path

from platformdirs import user_data_path

from fogtable.core.errors import misconfigured
from fogtable.store.accounts import AccountStore, BudgetStore
from fogtable.store.careers import CareerStore
from fogtable.store.database import Database
from fogtable.store.lists import ListStore
from fogtable.store.matches import MatchStore, SealStore
from fogtable.store.oauth import OAuthStore
from fogtable.store.outages import OutageStore
from fogtable.store.standings import StandingStore


class Store:
    """Reads run at once. Writes are built as statements, and `write` commits them as one."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.write = database.write
        self.close = database.close
        self.accounts = AccountStore(database)
        self.oauth = OAuthStore(database)
        self.matches = MatchStore(database)
        self.lists = ListStore(database)
        self.seals = SealStore(database)
        self.standings = StandingStore(database)
        self.careers = CareerStore(database)
        self.outages = OutageStore(database)
        self.budgets = BudgetStore(database)


def default_location() -> str:
    return str(user_data_path("fogtable", appauthor=False) / "fogtable.db")


def is_postgres(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://"))


_CONNECTION = re.compile(r"""^[\s'"]*(?:[\w ]+=|[\w+]{2,}:)|://|password\s*=""", re.IGNORECASE)
_VARIABLE = re.compile(r"\$[{(A-Z_]|%[A-Z_]\w+%", re.IGNORECASE)


def sqlite_file(location: str) -> Path:
    """Refuses what was never meant as a file's name. It may hold a password, so is not repeated."""
    if location == ":memory:":
        raise misconfigured(
            "The database cannot be :memory:, as every move is stored. Name a file."
        )
    if not location.strip() or _VARIABLE.search(location):
        raise misconfigured(
            "The database's path is empty, or holds a variable such as ${NAME} that nothing "
            "expanded. Write the path out. If a file has such a name, rename it."
        )
    if _CONNECTION.search(location):
        raise misconfigured(
            "The database must be a file's path or a postgresql:// URL. Write a connection as "
            "postgresql://USER:PASSWORD@HOST:PORT/NAME, and a file with = or : in its name as "
            "./NAME."
        )
    return Path(location).expanduser()


async def open_store(location: str) -> Store:
    """Opens a SQLite file or a `postgresql://` URL, creating and migrating it as needed."""
    if not is_postgres(location):
        from fogtable.store.sqlite import Sqlite

        return Store(await Sqlite.open(sqlite_file(location)))
    try:
        from fogtable.store.postgres import Postgres
    except ModuleNotFoundError:
        raise misconfigured("PostgreSQL needs its extra: make install EXTRAS=postgres") from None
    return Store(await Postgres.open(location))
