"""A comparison for people: in the terminal, and as one page."""

from collections.abc import Iterator
from pathlib import Path

from fogtable.core.english import count, listed
from fogtable.core.evaluation import Evaluation
from fogtable.core.game import Json
from fogtable.core.validation import printable
from fogtable.evals.measures import GENERAL, own_measures
from fogtable.evals.report.comparison import plots
from fogtable.evals.report.comparison.ranking import (
    MARK,
    Lead,
    Ranking,
    as_latex,
    as_text,
    columns,
    is_fault,
)
from fogtable.evals.report.numbers import gap_span, gap_unit, percent, show_gap
from fogtable.evals.report.pages import write_page
from fogtable.evals.report.text import spaced
from fogtable.evals.statistics.compare import MOST_ABANDONED, Comparison


def comparison_text(evaluation: Evaluation, comparison: Comparison) -> str:
    ranking = Ranking(evaluation, comparison, by_folder=True)
    failures = (
        f"{row.name}: {' '.join(sentences)}"
        for row in ranking.rows
        if (sentences := list(_failures(evaluation, row.standing)))
    )
    parts = [
        [ranking.verdict],
        [f"{_heading(ranking)}:"],
        [*as_text(columns(ranking)), *_table_notes(ranking)],
        _neighbours(ranking),
        failures,
        comparison["warnings"],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def write_comparison(evaluation: Evaluation, comparison: Comparison, path: Path) -> None:
    ranking = Ranking(evaluation, comparison, by_folder=False)
    table = columns(ranking)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_page(
        path,
        "comparison/page.html",
        ranking=ranking,
        heading=_heading(ranking),
        table=table,
        notes=_table_notes(ranking),
        latex=as_latex(table),
        scores=plots.scores(ranking),
        leads=plots.leads(ranking),
        costs=list(plots.costs(ranking)),
        neighbours=_neighbours(ranking),
        failures=[list(_failures(evaluation, row.standing)) for row in ranking.rows],
    )


def _heading(ranking: Ranking) -> str:
    plural = "s" * (ranking.measure.name in GENERAL)
    return f"{ranking.measure.label}{plural} on the same {count(ranking.games, 'deal')}"


def _neighbours(ranking: Ranking) -> Iterator[str]:
    for lead in ranking.leads:
        if lead.second.place == lead.first.place + 1:
            names = f"{lead.first.name} minus {lead.second.name}"
            yield f"{names}: {_difference(ranking, lead)}. {_verdict(ranking, lead)}"


def _table_notes(ranking: Ranking) -> Iterator[str]:
    allowing = f", allowing for {pairs:,} pairs" if (pairs := len(ranking.pairs)) > 1 else ""
    yield f"Beats: the # of each run that it is shown to be ahead of{allowing}."
    if any(row.standing["marked"] for row in ranking.rows):
        yield f"{MARK} Ranked last, since it abandoned over {MOST_ABANDONED:.0%} of its games."
    if ranking.measure.better == "lower":
        yield f"{ranking.measure.label}: lowest is best. Having few faults is not strength."


def _failures(evaluation: Evaluation, standing: Json) -> Iterator[str]:
    run, losses = standing["summary"], standing["losses"]
    if losses and evaluation.is_puzzle:
        yield f"Missed {sum(losses.values()):,} of {count(run['games'], 'puzzle')}."
        levels = run["levels"].items()
        if earned := [f"{percent(each['mean'])} at {printable(name)}" for name, each in levels]:
            yield f"Reward by level: {listed(earned)}."
    elif losses:
        causes = ", ".join(f"{games:,} {printable(spaced(why))}" for why, games in losses.items())
        yield f"Lost {sum(losses.values()):,} of {count(run['games'], 'game')}: {causes}."
    yield from filter(None, (find(run) for find in evaluation.findings.values()))
    if illegal := run["illegal_moves"]:
        yield f"Illegal moves: {illegal:,}, beside {count(run['moves'], 'legal one')}."
        if cut_off := run["cut_off"]:
            yield f"Replies cut off: {cut_off:,}."
    for measure in filter(is_fault, own_measures(evaluation)):
        if total := run[measure.name]:
            yield f"{measure.label}: {total:,.10g}."


def _difference(ranking: Ranking, lead: Lead) -> str:
    measure = ranking.measure
    interval = gap_span(measure, lead.interval)
    return f"{show_gap(measure, lead.difference)} {gap_unit(measure)} (95% interval {interval})"


def _verdict(ranking: Ranking, lead: Lead) -> str:
    leader, more = lead.first.name, lead.more_games
    if lead.is_marked:
        return f"No verdict, since {lead.second.name} abandons too many games."
    if lead.settled:
        return f"{leader} is {'lower' if ranking.measure.better == 'lower' else 'better'}."
    if more is None:
        return "No difference was seen. More games would narrow the interval."
    return (
        f"Too close to call. If {leader}'s lead is real, about {more:,} more games each "
        f"(--games {ranking.games + more}) would show it four times in five."
    )
