"""The numbers behind a run's plots, and the axes that all plots share. Templates draw them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from fogtable.core.evaluation import Measure
from fogtable.core.game import Json
from fogtable.core.intervals import wilson
from fogtable.evals.measures import LUCK_FREE, REWARD, WIN_RATE, own_measures
from fogtable.evals.report.text import spaced
from fogtable.evals.results import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.statistics.intervals import Interval
from fogtable.evals.statistics.tally import score_in

_POINTS = 120
_BINS = 10
_MOST_STEPS = 5


class Axis(NamedTuple):
    title: str
    ticks: dict[float, str]
    is_log: bool = False

    def share(self, value: float) -> float:
        """How far along it a value lies, from 0 to 1."""
        ends = min(self.ticks), max(self.ticks), value
        low, high, value = map(log10, ends) if self.is_log else ends
        return (value - low) / (high - low)


class Score(NamedTuple):
    label: str
    value: float
    interval: list[float]
    is_baseline: bool = False


class Point(NamedTuple):
    games: int
    rate: float
    interval: Interval


class Bar(NamedTuple):
    label: str
    games: int
    tone: str = "plain"


def scores(run: Run, measure: Measure, summary: Json) -> tuple[Axis, list[Score]]:
    found = list(_scores(run, measure, summary))
    ends = [end for score in found for end in score.interval]
    return linear_axis(measure, "", [0, 1] if measure.combine == "share" else ends), found


def _scores(run: Run, measure: Measure, summary: Json) -> Iterator[Score]:
    if run.is_tournament:
        for place, each in enumerate(summary["ranking"], 1):
            if found := score_in(each, measure):
                yield Score(f"{place}. {run.names[each['entrant'] - 1]}", *found)
    elif measure is REWARD:
        for name, each in {"All": summary["reward"], **summary["levels"]}.items():
            if each:
                yield Score(name.capitalize(), each["mean"], each["interval"])
            if each and (blind := each["blind"]) is not None:
                yield Score("… a blind guess", blind, [blind, blind], is_baseline=True)
    else:
        shown = {WIN_RATE: "wins", LUCK_FREE: "luck-free"}
        for side in filter(None, (summary, summary["baseline"])):
            name = "Agent" if side is summary else side["agent"].capitalize()
            for each, word in (shown if measure in shown else {measure: measure.name}).items():
                if found := score_in(side, each):
                    yield Score(f"{name}, {word}", *found, is_baseline=side is not summary)


class Trends:
    """One entrant's plots that need each game, and not just the summary."""

    def __init__(self, run: Run) -> None:
        evaluation = run.suite.evaluation
        self._last, self._step = run.finished, ceil(run.finished / _POINTS)
        self._tones = {"won": "good", **dict.fromkeys(evaluation.blunders, "bad")}
        self._endings = Counter[str]()
        self._tenths = {m: Counter[int]() for m in own_measures(evaluation) if m.combine == "share"}
        self.losses = Counter[str]()
        self.win_rate: list[Point] = []

    def add(self, result: Result) -> None:
        self._endings["won" if result.won else result.lost_by or result.ending] += 1
        self.losses.update([] if result.won else [result.ending])
        for measure, tenths in self._tenths.items():
            if (share := result.figure(measure.name)) is not None:
                tenths[int(share * _BINS)] += 1
        games, wins = self._endings.total(), self._endings["won"]
        if games % self._step == 0 or games in (1, self._last):
            self.win_rate.append(Point(games, wins / games, wilson(wins, games)))

    def endings(self) -> list[Bar]:
        """Wins, deaths by verdict, and the other ways to lose."""
        counts = self._endings.most_common()
        return [Bar(spaced(end), games, self._tones.get(end, "plain")) for end, games in counts]

    def shares(self) -> Iterator[tuple[Measure, list[Bar]]]:
        """How the games spread, for each of the game's own shares."""
        for measure, tenths in self._tenths.items():
            bars = [Bar(f"{100 * tenth // _BINS}+", tenths[tenth]) for tenth in range(_BINS)]
            if tenths:
                tone = "good" if measure.better == "higher" else "bad"
                yield measure, [*bars, Bar("all", tenths[_BINS], tone)]


def linear_axis(measure: Measure, title: str, values: Sequence[float]) -> Axis:
    low, high = min(values, default=0), max(values, default=1)
    step = next(step for step in _round_numbers(-6) if high - low <= _MOST_STEPS * step)
    scale, first = 100 if measure.combine == "share" else 1, floor(low / step)
    ticks = (step * n for n in range(first, max(ceil(high / step), first + 1) + 1))
    return Axis(title, {tick: f"{scale * tick:g}" for tick in ticks})


def logarithmic_axis(title: str, values: list[float]) -> Axis:
    # The margins keep a point off the frame.
    low, high = min(values) / 1.1, max(values) * 1.1
    steps = (1, 2, 5) if high / low < 30 else (1,)
    ticks: list[float] = []
    for tick in _round_numbers(floor(log10(low)), steps):
        ticks = [tick] if tick <= low else [*ticks, tick]
        if tick >= high:
            break
    return Axis(title, {tick: _short(tick) for tick in ticks}, is_log=True)


def _round_numbers(least_power: int, steps: Iterable[int] = (1, 2, 5)) -> Iterator[float]:
    return (step * 10.0**power for power in range(least_power, 308) for step in steps)


def _short(number: float) -> str:
    for size, letter in ((10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number / size:g}{letter}"
    return f"{number:g}"
