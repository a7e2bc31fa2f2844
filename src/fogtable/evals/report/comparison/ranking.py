"""A comparison as its reader meets it: short names, and each pair with its leader first."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from fogtable.core.validation import printable
from fogtable.evals.agents.agent import MODEL_PREFIX
from fogtable.evals.report.text import percent, points
from fogtable.evals.statistics.compare import Comparison, Pair, Standing
from fogtable.evals.statistics.measures import EXCESS_RISK, MEASURES


class Row(NamedTuple):
    place: int
    name: str
    standing: Standing


class Lead(NamedTuple):
    """One run minus another."""

    first: Row
    second: Row
    difference: float
    interval: list[float]
    settled: bool
    more_games: int | None

    @property
    def is_marked(self) -> bool:
        return self.first.standing["marked"] or self.second.standing["marked"]

    def turned(self) -> "Lead":
        interval = [0 - end for end in reversed(self.interval)]
        return Lead(self.second, self.first, 0 - self.difference, interval, *self[-2:])


class Ranking:
    def __init__(self, comparison: Comparison, by_folder: bool = False) -> None:
        self.measure, self.games = MEASURES[comparison["measure"]], comparison["games"]
        self.pairs, self.warnings = comparison["pairs"], comparison["warnings"]
        standings = comparison["ranking"]
        names = [each["run"] for each in standings] if by_folder else _short_names(standings)
        self.rows = [
            Row(place, printable(name), standing)
            for place, (name, standing) in enumerate(zip(names, standings, strict=True), 1)
        ]
        self.row_of = {row.standing["run"]: row for row in self.rows}
        self._leads = {(pair["first"], pair["second"]): pair for pair in self.pairs}
        self.leads = [lead for pair in combinations(self.rows, 2) if (lead := self.lead(*pair))]
        """In each, the run that ranks higher is first."""

    def lead(self, first: Row, second: Row) -> Lead | None:
        """None if either has no score."""
        runs = first.standing["run"], second.standing["run"]
        if pair := self._leads.get(runs):
            return _lead(first, second, pair)
        lead = _lead(second, first, self._leads[runs[::-1]])
        return lead and lead.turned()

    @property
    def unit(self) -> str:
        """Of a difference."""
        return "mines a game" if self.measure is EXCESS_RISK else "points"

    def score(self, value: float) -> str:
        return f"{value:.2f}" if self.measure is EXCESS_RISK else percent(value)

    def gap(self, value: float) -> str:
        return f"{value:+.2f}" if self.measure is EXCESS_RISK else points(value)


def _lead(first: Row, second: Row, pair: Pair) -> Lead | None:
    difference, interval = pair["difference"], pair["interval"]
    if difference is None or interval is None:
        return None
    return Lead(first, second, difference, interval, pair["settled"], pair["more_games"])


def _short_names(standings: Sequence[Standing]) -> list[str]:
    """A model goes without its provider, and with its run's folder if it played twice."""
    names = [each["agent"].removeprefix(MODEL_PREFIX).rpartition("/")[2] for each in standings]
    return [
        f"{name} ({standing['run']})" if names.count(name) > 1 else name
        for name, standing in zip(names, standings, strict=True)
    ]
