"""The ranking's table, which the terminal, the page and LaTeX all show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fogtable.evals.report.comparison.ranking import Ranking, Row
from fogtable.evals.report.text import dollars, percent
from fogtable.evals.runs.summary import Summary

UNKNOWN = "–"
MARK = "*"

_LATEX = str.maketrans(
    {each: "\\" + each for each in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "–": "--"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class Column(NamedTuple):
    title: str
    cells: list[str]
    is_text: bool = False


def columns(ranking: Ranking) -> list[Column]:
    rows, measure = ranking.rows, ranking.measure
    scores = [_cell(row.standing["score"], ranking.score) for row in rows]
    return [
        Column("#", [str(row.place) for row in rows]),
        Column("Agent", [row.name + MARK * row.standing["marked"] for row in rows], is_text=True),
        Column(measure.title, scores),
        Column("95% interval", [_interval(ranking, row) for row in rows]),
        Column("Beats", [_ranges(_beaten(ranking, row)) or "none" for row in rows]),
        *(
            column
            for column in _figures([row.standing["summary"] for row in rows])
            if column.title != measure.title and set(column.cells) != {UNKNOWN}
        ),
    ]


def as_text(table: Sequence[Column]) -> Iterator[str]:
    padded = []
    for title, cells, is_text in table:
        width, pad = max(map(len, [title, *cells])), str.ljust if is_text else str.rjust
        padded.append([pad(cell, width) for cell in (title, *cells)])
    return map("  ".join, zip(*padded, strict=True))


def as_latex(table: Sequence[Column]) -> str:
    lines = zip(*([column.title, *column.cells] for column in table), strict=True)
    head, *body = (" & ".join(cell.translate(_LATEX) for cell in line) + r" \\" for line in lines)
    sides = "".join("l" if column.is_text else "r" for column in table)
    rows = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{sides}}}", *rows, r"\end{tabular}"])


def _figures(runs: Sequence[Summary]) -> Iterator[Column]:
    if not runs[0]["reward"]:
        yield Column("Win rate", [_cell(run["win_rate"], percent) for run in runs])
    yield Column("Blunder rate", [_cell(run["blunders"]["rate"], percent) for run in runs])
    yield Column("Excess risk", [_cell(_excess_risk(run), "{:.2f}".format) for run in runs])
    yield Column("Abandoned", [_cell(run["abandoned"]) for run in runs])
    yield Column("Calls", [_cell(run["calls"]) for run in runs])
    if any(map(tokens, runs)):
        yield Column("Tokens", [_cell(tokens(run)) for run in runs])
    yield Column("Cost", [_cell(run["cost"], dollars) for run in runs])


def tokens(run: Summary) -> int:
    return run["tokens"]["input"] + run["tokens"]["output"]


def _excess_risk(run: Summary) -> float | None:
    """The mean of some of the games would not be of the same deals as the other runs'."""
    risk = run["excess_risk"]
    return risk["mean"] if risk and risk["games"] == run["games"] else None


def _cell(value: float | None, show: Callable[[float], str] = "{:,}".format) -> str:
    return UNKNOWN if value is None else show(value)


def _interval(ranking: Ranking, row: Row) -> str:
    ends = map(ranking.score, row.standing["interval"])
    return UNKNOWN if row.standing["score"] is None else " to ".join(ends)


def _beaten(ranking: Ranking, row: Row) -> Iterator[int]:
    for lead in ranking.leads:
        if lead.first is row and lead.settled and not lead.is_marked:
            yield lead.second.place


def _ranges(places: Iterable[int]) -> str:
    """2, 4, 5 and 6 are "2, 4–6"."""
    runs = groupby(enumerate(places), key=lambda each: each[1] - each[0])
    spans = ([place for _, place in run] for _, run in runs)
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)
