"""A tournament for people: a page, and a few lines for the terminal."""

from collections.abc import Iterator
from itertools import islice

from fogtable.core.english import count
from fogtable.evals.report.pages import write_page
from fogtable.evals.report.plots import Bar, Score
from fogtable.evals.report.text import percent, spaced, span
from fogtable.evals.report.transcripts import write_transcript
from fogtable.evals.tournament.folder import Tournament
from fogtable.evals.tournament.standings import Standing, Summary, summarise

_LISTED = 200
_LABEL_LENGTH = 16


def write_reports(tournament: Tournament) -> Summary:
    summary = summarise(tournament)
    tournament.write_summary(summary)
    title, names = f"{tournament.game.title} tournament", _names(summary)
    for table in tournament.results():
        if table.is_paid:
            write_transcript(tournament.files(table.index), f"{title}, game {table.index}")
    write_page(
        tournament.path / "report.html",
        "tournament.html",
        title=title,
        settings=tournament.entrants[0],
        summary=summary,
        names=names,
        cautions=list(_cautions(summary)),
        scores=[
            Score(_label(each, names), each["win_rate"] or 0, each["interval"], False)
            for each in summary["ranking"]
        ],
        endings=_endings,
        tables=list(islice(tournament.results(), _LISTED)),
    )
    return summary


def summary_text(summary: Summary) -> str:
    names = _names(summary)
    width = max(map(len, names.values()))
    lines = [f"{count(summary['games'], 'game')}, seed {summary['seed']} (95% intervals)"]
    for each in summary["ranking"]:
        rate, won = percent(each["win_rate"] or 0), count(each["wins"], "win")
        lines.append(
            f"  {names[each['entrant']]:{width}}{rate:>8}  {span(each['interval'])}; {won}"
        )
        if losses := [f"{times:,} {spaced(how)}" for how, times in each["losses"].items()]:
            lines.append(f"  {'':{width + 8}}  Losses: {', '.join(losses)}")
    return "\n".join([*lines, *_cautions(summary)])


def _names(summary: Summary) -> dict[int, str]:
    """By entrant. An agent that entered twice is told apart by its number."""
    agents = [each["agent"] for each in summary["ranking"]]
    return {
        each["entrant"]: each["agent"] + f" #{each['entrant']}" * (agents.count(each["agent"]) > 1)
        for each in summary["ranking"]
    }


def _label(standing: Standing, names: dict[int, str]) -> str:
    name = names[standing["entrant"]]
    return name if len(name) <= _LABEL_LENGTH else f"Agent {standing['entrant']}"


def _cautions(summary: Summary) -> Iterator[str]:
    if unfinished := summary["unfinished"]:
        yield f"Unfinished, and counted for nobody: {count(unfinished, 'game')}."
    if cut_off := sum(each["cut_off"] for each in summary["ranking"]):
        yield f"Replies cut off at their length limit: {cut_off:,}. Raise -G max_tokens."


def _endings(standing: Standing) -> list[Bar]:
    losses = (Bar(spaced(how), times) for how, times in standing["losses"].items())
    return [Bar("won", standing["wins"], "good"), *losses]
