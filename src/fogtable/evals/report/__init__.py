"""The files that a run leaves for people and spreadsheets, from one pass over games.jsonl."""

import csv
import json
from typing import IO

from fogtable.core.game import Json
from fogtable.core.validation import printable
from fogtable.evals.measures import PAYOFF, columns_of
from fogtable.evals.report import plots, text
from fogtable.evals.report.games import Games
from fogtable.evals.report.pages import write_page
from fogtable.evals.report.verdict import tournament_verdict
from fogtable.evals.results import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.settings import cost_of
from fogtable.evals.statistics.standings import tournament_summary
from fogtable.evals.statistics.tally import Tally, finest_measure

_COLUMNS = (
    *("index", "seat", "won", "ending", "lost_by", "stopped_by", "luck_free", "blunders", "graded"),
    *("moves", "illegal_moves", "input_tokens", "output_tokens", "baseline_won"),
    *("baseline_luck_free", "last_illegal_reply", "last_illegal_error", "abandoned", "level"),
    *("reward", "blind_reward", "calls", "cut_off", "cache_read_tokens", "cache_write_tokens"),
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_reports(run: Run) -> Json:
    """Gives the summary."""
    evaluation = run.suite.evaluation
    tallies = [Tally(evaluation, has_payoffs=run.has_payoffs) for _ in run.entrants]
    trends = [plots.Trends(run) for _ in run.entrants]
    games, sections = Games(run), () if run.is_tournament else evaluation.sections()
    with (run.path / "games.csv").open("w", encoding="utf-8", newline="") as file:
        spreadsheet = _Spreadsheet(file, run)
        for sheet in run.sheets():
            games.add(sheet)
            for entrant, result in sheet.seated:
                tallies[entrant].add(result)
                trends[entrant].add(result)
                spreadsheet.add(entrant, result)
                for section in sections:
                    section.add(result.index, result)
    for entrant, spent in run.unfinished_spending():
        tallies[entrant].add_unfinished(spent)
    summaries = [tally.summary(run, entrant) for entrant, tally in enumerate(tallies)]
    measure = finest_measure(evaluation, run.has_payoffs, run.settings.luck_free)
    summary, verdict = summaries[0], None
    if run.is_tournament:
        summary = tournament_summary(run, measure, summaries, [each.losses for each in trends])
        verdict = tournament_verdict(measure, summary, run.names)
    (run.path / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", "utf-8")
    write_page(
        run.path / "report.html",
        "tournament.html" if run.is_tournament else "report.html",
        run=run,
        evaluation=evaluation,
        measure=measure,
        summary=summary,
        verdict=verdict,
        cautions=list(text.cautions(summaries)),
        scores=plots.scores(run, measure, summary),
        trends=trends,
        sections=sections,
        games=games,
    )
    return summary


class _Spreadsheet:
    """games.csv: a row for each agent's part in each game."""

    def __init__(self, file: IO[str], run: Run) -> None:
        self._rows, self._run = csv.writer(file), run
        payoff = [PAYOFF.name] * run.has_payoffs
        self._columns = [*_COLUMNS, *payoff, *columns_of(run.suite.evaluation)]
        self._rows.writerow([*self._columns, "cost", *["entrant", "agent"] * run.is_tournament])

    def add(self, entrant: int, result: Result) -> None:
        settings = self._run.entrants[entrant]
        cost = cost_of(result.spent, settings.price)
        who = [entrant + 1, settings.agent] * self._run.is_tournament
        self._rows.writerow(map(_cell, [*map(result.figure, self._columns), cost, *who]))


def _cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless a quote comes first."""
    if isinstance(value, str):
        text = printable(value)  # and a terminal obeys escape codes
        return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
    return int(value) if isinstance(value, bool) else value
