"""`fogtable user`. It works on the database directly, beside any running server."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from fogtable.cli.database import Db, location
from fogtable.cli.files import AsJson, print_json

if TYPE_CHECKING:
    from fogtable.service.accounts import Accounts

T = TypeVar("T")

app = typer.Typer(help="Manage accounts.", no_args_is_help=True)


@app.command()
def add(
    name: str,
    admin: Annotated[bool, typer.Option("--admin", help="May act for any seat to move.")] = False,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """Make an account, and print its token. The token is never shown again."""
    print_json(_with_accounts(db, lambda accounts: accounts.add(name, admin=admin)))
    if not as_json:
        typer.echo("Keep the token now: only its digest is stored.", err=True)


@app.command()
def disable(slug: str, db: Db = None, as_json: AsJson = False) -> None:
    """Stop an account's token working, and take it off the leaderboards."""
    _set_disabled(slug, True, db, as_json)


@app.command()
def enable(slug: str, db: Db = None, as_json: AsJson = False) -> None:
    """Undo `disable`."""
    _set_disabled(slug, False, db, as_json)


def _set_disabled(slug: str, disabled: bool, db: str | None, as_json: bool) -> None:
    user = _with_accounts(db, lambda accounts: accounts.set_disabled(slug, disabled))
    if as_json:
        print_json({"slug": user.slug, "name": user.name, "disabled": disabled})
    else:
        print(f"{user.name} is {'disabled' if disabled else 'enabled'}.")


def _with_accounts(db: str | None, work: Callable[["Accounts"], Awaitable[T]]) -> T:
    from fogtable.service.accounts import Accounts
    from fogtable.store import open_store

    async def run() -> T:
        store = await open_store(location(db))
        try:
            return await work(Accounts(store))
        finally:
            await store.close()

    return asyncio.run(run())
