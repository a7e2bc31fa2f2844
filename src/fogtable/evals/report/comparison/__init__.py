"""A comparison for people: in the terminal, and as one page."""

from pathlib import Path

from fogtable.evals.report.comparison import plots, words
from fogtable.evals.report.comparison.ranking import Ranking
from fogtable.evals.report.comparison.table import as_latex, as_text, columns
from fogtable.evals.report.pages import write_page
from fogtable.evals.statistics.compare import Comparison


def comparison_text(comparison: Comparison) -> str:
    ranking = Ranking(comparison, by_folder=True)
    failures = (
        f"{row.name}: {' '.join(sentences)}"
        for row in ranking.rows
        if (sentences := list(words.failures(row.standing)))
    )
    parts = [
        words.opening(ranking),
        [*as_text(columns(ranking)), *words.table_notes(ranking)],
        words.neighbours(ranking) if len(ranking.rows) > 2 else [],
        failures,
        comparison["warnings"],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def write_comparison(comparison: Comparison, path: Path) -> None:
    ranking = Ranking(comparison)
    table = columns(ranking)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_page(
        path,
        "comparison/page.html",
        ranking=ranking,
        table=table,
        latex=as_latex(table),
        words=words,
        scores=plots.scores(ranking),
        leads=plots.leads(ranking),
        costs=list(plots.costs(ranking)),
    )
