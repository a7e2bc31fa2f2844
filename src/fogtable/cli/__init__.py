"""The `fogtable` command. Each subcommand imports its heavy parts only when it runs."""

import sys
from io import TextIOWrapper

import typer

from fogtable.core.errors import Rejected


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a console may lack the letters of a name or a path
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if sys.argv[1:2] == ["mcp"]:  # a host may not wait for the other commands to load
            from fogtable.cli.mcp import mcp

            alone = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
            alone.command()(mcp)
            alone(sys.argv[2:], prog_name="fogtable mcp")
        else:
            from fogtable.cli.commands import app

            app(prog_name="fogtable")
    except Rejected as error:
        from fogtable.cli.files import for_terminal

        sys.exit(for_terminal(f"fogtable: {error}"))
