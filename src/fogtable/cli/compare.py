"""`fogtable compare`."""

from pathlib import Path
from typing import Annotated

import typer

from fogtable.cli.files import AsJson, print_json
from fogtable.core.errors import malformed


def compare(
    first: Annotated[Path, typer.Argument(help="A run's folder.")],
    second: Annotated[Path, typer.Argument(help="A run with the same suite and seed.")],
    as_json: AsJson = False,
) -> None:
    """Say whether one run is better than another: first minus second, paired by deal."""
    from fogtable.evals.report.comparison import comparison_text
    from fogtable.evals.runs.run import Run
    from fogtable.evals.statistics.compare import compare_runs

    try:
        comparison = compare_runs(Run(first), Run(second))
    except OSError as error:
        raise malformed(f"Cannot read {error.filename}: {error.strerror}.") from None
    if as_json:
        print_json(comparison)
    else:
        print(comparison_text(comparison, str(first), str(second)))
