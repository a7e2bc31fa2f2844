"""`fogtable view`."""

from pathlib import Path
from typing import Annotated

import typer

from fogtable.cli.files import read_json
from fogtable.core.errors import malformed


def view(
    record: Annotated[Path, typer.Argument(help="A game record, or - for standard input.")],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write the page.")],
) -> None:
    """Write a game's replay, with its review and odds, as one HTML file that needs no server."""
    from fogtable.site.replay import replay_html

    if out.resolve() == record.resolve():
        raise malformed(f"{out} is the record itself. Give --out another name.")
    page = replay_html(read_json(record))
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(page, "utf-8")
    except OSError as error:
        raise malformed(f"Cannot write {out}: {error.strerror}.") from None
    print(f"Open {out.resolve().as_uri()}")
