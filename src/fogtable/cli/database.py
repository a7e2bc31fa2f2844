"""The `--db` option, and `fogtable db`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from fogtable.cli.files import AsJson, print_json
from fogtable.core.errors import malformed

app = typer.Typer(help="Back up or move the database.", no_args_is_help=True)

Db = Annotated[
    str | None,
    typer.Option(
        envvar="FOGTABLE_DB",
        metavar="PATH|URL",
        help="A SQLite file or a postgresql:// URL.",
        show_default="a file in your data folder",
    ),
]


def location(db: str | None) -> str:
    from fogtable.store import default_location

    return default_location() if db is None else db


@app.command()
def backup(target: Path, db: Db = None, as_json: AsJson = False) -> None:
    """Write a snapshot of a SQLite database to a new file. The server may keep running."""
    from fogtable.store.transfer import back_up

    back_up(_sqlite_file(db), target)
    if as_json:
        print_json({"backup": str(target)})
    else:
        print(f"Backed up to {target}.")


@app.command()
def copy(target: str, db: Db = None, as_json: AsJson = False) -> None:
    """Copy a SQLite database, with every token and game, to an empty PostgreSQL database."""
    from fogtable.store import is_postgres
    from fogtable.store.transfer import copy_to_postgres

    if not is_postgres(target):
        raise malformed("The target must be a postgresql:// URL.")
    rows = asyncio.run(copy_to_postgres(_sqlite_file(db), target))
    if as_json:
        print_json({"rows": rows})
    else:
        print(f"Copied {rows['tokens']} accounts and {rows['matches']} games.")


def _sqlite_file(db: str | None) -> Path:
    from fogtable.store import is_postgres, sqlite_file

    if is_postgres(location(db)):
        raise malformed("--db must be a SQLite file here. For PostgreSQL, use pg_dump.")
    return sqlite_file(location(db))
