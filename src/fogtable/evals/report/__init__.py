"""The files that a run leaves for people and spreadsheets. All are made from games.jsonl."""

import csv
import json
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from fogtable.core.game import Json
from fogtable.evals.report import mistakes, plots, text
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_reports(run: Run, summary: Json) -> None:
    (run.path / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", "utf-8")
    _write_csv(run, run.path / "games.csv")
    (run.path / "report.html").write_text(_page(run, summary), "utf-8")


def _page(run: Run, summary: Json) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=text.percent, span=text.span, spaced=text.spaced)
    return templates.get_template("report.html").render(
        settings=run.settings,
        summary=summary,
        figures=list(text.figures(summary)),
        cautions=list(text.cautions(summary)),
        scores=list(plots.scores(summary)),
        running=plots.running_win_rate(run),
        endings=plots.endings(run),
        cleared=plots.cleared(run),
        mistakes=mistakes.worst(run),
        refusals=mistakes.refusals(run),
    )


def _write_csv(run: Run, path: Path) -> None:
    columns = [name for name in Result.model_fields if name != "worst_mistake"]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(columns)
        table.writerows([_cell(getattr(row, name)) for name in columns] for row in run.results())


def _cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless a quote comes first."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value
