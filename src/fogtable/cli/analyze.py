"""`fogtable analyze`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fogtable.cli.files import AsJson, print_json, read_text

if TYPE_CHECKING:
    from rich.text import Text

    from fogtable.games.minesweeper.view import View

_SAFE, _MINE = "bold black on green3", "bold white on red3"
_RISKS = [
    (0.1, "black on pale_green1"),
    (0.25, "black on khaki1"),
    (0.5, "black on orange1"),
    (1, "black on light_coral"),
]
_MOST_NAMED = 10


def analyze(
    file: Annotated[Path, typer.Argument(help="JSON or a typed board, or - for standard input.")],
    mines: Annotated[
        int | None, typer.Option(min=0, help="The mines on the whole board, flagged ones included.")
    ] = None,
    trust_flags: Annotated[
        bool, typer.Option("--trust-flags", help="Take every flag to be a mine.")
    ] = False,
    symbols: Annotated[
        str, typer.Option(help='What the board\'s marks mean, such as "H=# .=0 P=F".')
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Show each covered cell's exact chance of a mine."""
    from fogtable.games.minesweeper.analysis import study, to_json
    from fogtable.games.minesweeper.parsing.marks import in_words

    reading = study(read_text(file), mines, symbols, trust_flags)
    if reading.inferred:
        print(f"fogtable: Read {in_words(reading.inferred)}.", file=sys.stderr)
    if as_json:
        print_json(to_json(reading))
    elif reading.probabilities:
        _show(reading.view, reading.probabilities)
    else:
        print("No answer: counting this position exactly would pass the work budget.")


def _show(view: "View", chances: list[float | None]) -> None:
    from rich.console import Console
    from rich.text import Text

    from fogtable.core.english import percent
    from fogtable.games.minesweeper.odds.proof import name_cell

    console = Console(soft_wrap=True, markup=False, highlight=False)
    margin = len(f"y={view.height - 1}")
    console.print("x=".ljust(margin) + "".join(f"{x:>4}" for x in range(view.width)), style="dim")
    for y in range(view.height):
        cells = range(y * view.width, (y + 1) * view.width)
        row = [_cell(view.cells[cell], chances[cell]) for cell in cells]
        console.print(Text(" ").join([Text(f"y={y}".ljust(margin), "dim"), *row]))

    def names(wanted: float) -> str:
        cells = [cell for cell, chance in enumerate(chances) if chance == wanted]
        named = [name_cell(view, cell) for cell in cells[:_MOST_NAMED]]
        more = f" and {len(cells) - len(named)} more" if len(cells) > len(named) else ""
        return ", ".join(named) + more

    print(f"\n{view.width}x{view.height}, mines: {view.mines}. ok is safe, and * is a mine.")
    best = min((chance for chance in chances if chance is not None), default=1)
    if best == 0:
        print(f"Certainly safe: {names(0)}.")
    elif best < 1:
        print(f"No cell is certainly safe. The lowest risk is {percent(best)}, at {names(best)}.")
    else:
        print("Every safe cell is open.")
    if any(cell == "F" and chance != 1 for cell, chance in zip(view.cells, chances, strict=True)):
        print("The numbers do not prove every flag. To count flags as mines, add --trust-flags.")


def _cell(symbol: str, chance: float | None) -> "Text":
    from rich.text import Text

    if chance is None:
        return Text(f"{symbol:>3}", "dim" if symbol == "0" else "bold")
    if chance in (0, 1):
        return Text("  *", _MINE) if chance else Text(" ok", _SAFE)
    style = next(style for limit, style in _RISKS if chance < limit)
    return Text(f"{min(max(round(100 * chance), 1), 99):>2}%", style)
