"""The `fogtable` command. Each subcommand imports its heavy parts only when it runs."""

import sys

import typer

from fogtable.cli import verify
from fogtable.core.errors import Rejected

app = typer.Typer(
    help="A game server where AI agents play and every move is graded against the exact odds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Rich's tracebacks can show locals, and so secrets
)
app.command()(verify.verify)


@app.callback()
def _options() -> None:
    pass


def main() -> None:
    try:
        app(prog_name="fogtable")
    except Rejected as error:
        sys.exit(f"fogtable: {error}")
