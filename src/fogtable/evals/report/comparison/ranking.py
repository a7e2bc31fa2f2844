"""A comparison as its reader meets it: short names, each pair with its leader first, and the
table that the terminal, the page and LaTeX all show.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, groupby
from typing import NamedTuple

from fogtable.core.english import count
from fogtable.core.evaluation import Evaluation, Measure
from fogtable.core.game import Json
from fogtable.core.validation import printable
from fogtable.evals.measures import LUCK_FREE, measures_of
from fogtable.evals.names import bare_name
from fogtable.evals.report.numbers import dollars, show
from fogtable.evals.report.text import known_for, shown_measures
from fogtable.evals.report.verdict import Contender, verdict
from fogtable.evals.statistics.compare import Comparison, Pair
from fogtable.evals.statistics.tally import score_in

UNKNOWN = "–"
MARK = "*"

_LATEX = str.maketrans(
    {each: "\\" + each for each in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "–": "--"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class Place(NamedTuple):
    place: int
    name: str
    standing: Json


class Lead(NamedTuple):
    """One run minus another."""

    first: Place
    second: Place
    difference: float
    interval: list[float]
    settled: bool
    more_games: int | None

    @property
    def is_marked(self) -> bool:
        return any(each.standing["marked"] for each in (self.first, self.second))

    def turned(self) -> "Lead":
        interval = [0 - end for end in reversed(self.interval)]
        return Lead(self.second, self.first, 0 - self.difference, interval, *self[-2:])


class Ranking:
    def __init__(self, evaluation: Evaluation, comparison: Comparison, by_folder: bool) -> None:
        self.evaluation, self.games = evaluation, comparison["games"]
        self.measure = measures_of(evaluation)[comparison["measure"]]
        self.score = partial(show, self.measure)
        self.pairs, self.warnings = comparison["pairs"], comparison["warnings"]
        standings = comparison["ranking"]
        names = [each["run"] for each in standings] if by_folder else _short_names(standings)
        self.rows = [
            Place(place, printable(name), standing)
            for place, (name, standing) in enumerate(zip(names, standings, strict=True), 1)
        ]
        self._leads = {(pair["first"], pair["second"]): pair for pair in self.pairs}
        self.leads = [lead for pair in combinations(self.rows, 2) if (lead := self.lead(*pair))]
        """In each, the run that ranks higher is first."""
        self.verdict = self._verdict(comparison)

    def lead(self, first: Place, second: Place) -> Lead | None:
        """None if either has no score."""
        runs = first.standing["run"], second.standing["run"]
        if pair := self._leads.get(runs):
            return _lead(first, second, pair)
        lead = _lead(second, first, self._leads[runs[::-1]])
        return lead and lead.turned()

    def _verdict(self, comparison: Comparison) -> str:
        beaten, contenders, unranked = set(_beaten(self, self.rows[0])), [], []
        for place, name, standing in self.rows:
            if standing["marked"] or standing["score"] is None:
                unranked.append(name)
            else:
                contenders.append(Contender(name, standing["score"], place in beaten))
        return verdict(
            self.measure,
            contenders,
            count(self.games, "deal"),
            [*unranked, *map(printable, comparison["left_out"])],
            any(row.standing["summary"]["unfinished"] for row in self.rows),
            comparison["same_settings"],
        )


def _lead(first: Place, second: Place, pair: Pair) -> Lead | None:
    difference, interval = pair["difference"], pair["interval"]
    if difference is None or interval is None:
        return None
    return Lead(first, second, difference, interval, pair["settled"], pair["more_games"])


def _short_names(standings: Sequence[Json]) -> list[str]:
    """A model goes without its provider, and with its run's folder if it played twice."""
    names = [bare_name(each["agent"]) for each in standings]
    return [
        f"{name} ({standing['run']})" if names.count(name) > 1 else name
        for name, standing in zip(names, standings, strict=True)
    ]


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
        Column(measure.label, scores),
        Column("95% interval", [_interval(ranking, row) for row in rows]),
        Column("Beats", [_ranges(_beaten(ranking, row)) or "none" for row in rows]),
        *(column for column in _figures(ranking) if set(column.cells) != {UNKNOWN}),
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


def is_fault(measure: Measure) -> bool:
    """Such a count is told among the reasons why a run fails, and has no column."""
    return measure.combine == "total" and measure.better == "lower"


def _figures(ranking: Ranking) -> Iterator[Column]:
    runs = [row.standing["summary"] for row in ranking.rows]
    for measure in shown_measures(ranking.evaluation):
        if measure not in (ranking.measure, LUCK_FREE) and not is_fault(measure):
            yield Column(measure.label, [_measured(run, measure) for run in runs])
    yield Column("Abandoned", [_cell(run["abandoned"]) for run in runs])
    yield Column("Calls", [_cell(run["calls"]) for run in runs])
    if any(map(tokens, runs)):
        yield Column("Tokens", [_cell(tokens(run)) for run in runs])
    yield Column("Cost", [_cell(run["cost"], dollars) for run in runs])


def tokens(run: Json) -> int:
    return int(run["tokens"]["input"] + run["tokens"]["output"])


def _measured(run: Json, measure: Measure) -> str:
    """The mean of some of the games would not be of the same deals as the other runs'."""
    found = score_in(run, measure)
    if not found or known_for(run, measure) < run["games"]:
        return UNKNOWN
    return f"{found[0]:,.10g}" if measure.combine == "total" else show(measure, found[0])


def _cell(value: float | None, shown: Callable[[float], str] = "{:,}".format) -> str:
    return UNKNOWN if value is None else shown(value)


def _interval(ranking: Ranking, row: Place) -> str:
    ends = map(ranking.score, row.standing["interval"])
    return UNKNOWN if row.standing["score"] is None else " to ".join(ends)


def _beaten(ranking: Ranking, row: Place) -> Iterator[int]:
    for lead in ranking.leads:
        if lead.first is row and lead.settled and not lead.is_marked:
            yield lead.second.place


def _ranges(places: Iterable[int]) -> str:
    """2, 4, 5 and 6 are "2, 4–6"."""
    runs = groupby(enumerate(places), key=lambda each: each[1] - each[0])
    spans = ([place for _, place in run] for _, run in runs)
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)
