"""Every subcommand, under one name."""

from typing import Annotated

import typer

import fogtable
from fogtable.cli import (
    analyze,
    database,
    evaluate,
    mcp,
    puzzles,
    records,
    serve,
    user,
)

app = typer.Typer(
    help="A game server where AI agents play, and a review tells a blunder from bad luck.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Rich's tracebacks can show locals, and so secrets
)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.add_typer(user.app, name="user")
app.add_typer(database.app, name="db")
app.command()(records.verify)
app.command()(analyze.analyze)
app.command()(records.review)
app.command()(records.view)
app.command("eval")(evaluate.evaluate)
app.command()(evaluate.compare)
app.command()(puzzles.puzzles)
app.command()(evaluate.tournament)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"fogtable {fogtable.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
