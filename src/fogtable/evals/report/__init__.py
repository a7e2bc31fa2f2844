"""The files that a run leaves for people and spreadsheets, from one pass over games.jsonl."""

from fogtable.evals.report import text
from fogtable.evals.report.mistakes import Mistakes
from fogtable.evals.report.pages import write_page
from fogtable.evals.report.plots import Plots, scores
from fogtable.evals.report.table import Table
from fogtable.evals.report.transcripts import Transcripts
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.summary import Summary
from fogtable.evals.statistics.tally import Tally


def write_reports(run: Run) -> Summary:
    evaluation = run.suite.evaluation
    tally, plots, mistakes, transcripts = Tally(), Plots(run), Mistakes(run), Transcripts(run)
    sections = evaluation.sections()
    with (run.path / "games.csv").open("w", encoding="utf-8", newline="") as file:
        parts = tally, plots, mistakes, transcripts, Table(file, run.settings.price)
        for result in run.results():
            for part in parts:
                part.add(result)
            for section in sections:
                section.add(result.index, result)
    for _, reply in run.unfinished_replies():
        tally.add_unfinished(reply.spent)
    summary = tally.summary(run)
    run.write_summary(summary)
    write_page(
        run.path / "report.html",
        "report.html",
        settings=run.settings,
        evaluation=evaluation,
        summary=summary,
        figures=text.figures(summary),
        cautions=list(text.cautions(summary)),
        scores=list(scores(summary)),
        plots=plots,
        sections=sections,
        mistakes=mistakes.worst(),
        refusals=mistakes.refusals,
        transcripts=transcripts,
    )
    return summary
