"""`fogtable compare`."""

from pathlib import Path
from typing import Annotated

import typer

from fogtable.cli.files import AsJson, for_terminal, print_json
from fogtable.core.errors import malformed


def compare(
    first: Annotated[Path, typer.Argument(help="A run's folder.")],
    second: Annotated[Path, typer.Argument(help="A run with the same suite, seed and config.")],
    more: Annotated[list[Path] | None, typer.Argument(help="Any further such runs.")] = None,
    measure: Annotated[
        str | None,
        typer.Option(
            help="win_rate, luck_free, cleared, blunder_rate, excess_risk or reward.",
            show_default="luck_free if all have it, reward for puzzles, else win_rate",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with tables and plots.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank runs, and say which differences are real: paired by deal, with their cost."""
    from fogtable.evals.report.comparison import comparison_text, write_comparison
    from fogtable.evals.runs.run import Run
    from fogtable.evals.statistics.compare import MAX_RUNS, compare_runs
    from fogtable.evals.statistics.measures import find_measure

    folders = [first, second, *(more or ())]
    if len(folders) > MAX_RUNS:
        raise malformed(f"compare takes from 2 to {MAX_RUNS} runs, not {len(folders):,}.")
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise malformed(f"--out takes a file whose name ends in .html, not {out}.")
    asked = None if measure is None else find_measure(measure)
    try:
        comparison = compare_runs([Run(folder) for folder in folders], asked)
    except OSError as error:
        raise malformed(f"Cannot read {error.filename}: {error.strerror}.") from None
    if out:
        try:
            write_comparison(comparison, out)
        except OSError as error:
            raise malformed(f"Cannot write {out}: {error.strerror}.") from None
    if as_json:
        print_json(comparison)
    else:
        print(for_terminal(comparison_text(comparison) + (f"\nPage: {out}" if out else "")))
