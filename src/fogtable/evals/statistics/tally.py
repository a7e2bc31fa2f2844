"""An entrant's figures, added up game by game in a fixed amount of memory.

A summary is JSON, since its keys depend on the game's measures. docs/evaluation-statistics.md
lists them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fogtable.core.evaluation import Evaluation, Measure
from fogtable.core.game import Json
from fogtable.core.intervals import wilson
from fogtable.evals.measures import (
    BLUNDER_RATE,
    LUCK_FREE,
    PAYOFF,
    REWARD,
    WIN_RATE,
    columns_of,
    measures_of,
    own_measures,
    value_of,
)
from fogtable.evals.results import Result, Spent
from fogtable.evals.runs.run import Run
from fogtable.evals.settings import cost_of
from fogtable.evals.statistics.intervals import Sample, clustered_rate, widest_gap
from fogtable.evals.suites import short_name

Estimate = tuple[float, list[float]]
"""A score and its interval."""

_COUNTS = ("moves", "illegal_moves", "abandoned", *Spent._fields)
_TOKENS = ("input", "output", "cache_read", "cache_write")
_BASELINE = {WIN_RATE: "baseline_won", LUCK_FREE: "baseline_luck_free", PAYOFF: "baseline_payoff"}
_SCORE_KEYS = {LUCK_FREE.name: "score", REWARD.name: "mean", BLUNDER_RATE.name: "rate"}


class Tally:
    def __init__(
        self, evaluation: Evaluation, results: Iterable[Result] = (), has_payoffs: bool = False
    ) -> None:
        """`has_payoffs` is for an entrant all of whose games may have been halted."""
        self._evaluation, self._measures = evaluation, measures_of(evaluation)
        self._own, self._baseline = (
            defaultdict[str, Sample](Sample),
            defaultdict[str, Sample](Sample),
        )
        self._gaps = defaultdict[str, Sample](Sample)
        self._levels = defaultdict[str, Sample](Sample)
        self._blind = defaultdict[str | None, Sample](Sample)
        self._counts, self._unknown = Counter[str](), set[str]()
        self._endings, self._deaths, self._stopped = Counter[str](), Counter[str](), Counter[str]()
        self._hosts = Counter[str]()
        self._graded = Counter[tuple[int, int]]()
        self._has_payoffs = has_payoffs
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        for name, measure in self._measures.items():
            if (value := value_of(measure, result)) is not None:
                self._own[name].add(value)
        self._has_payoffs |= result.has_payoffs
        for measure, field in _BASELINE.items() if result.baseline_won is not None else ():
            if (value := value_of(measure, result)) is not None:
                self._baseline[measure.name].add(best := result.figure(field) or 0)
                self._gaps[measure.name].add(value - best)
        if result.reward is not None and result.level:
            self._levels[result.level].add(result.reward)
        for level in {None, result.level} if result.blind_reward is not None else ():
            self._blind[level].add(result.blind_reward or 0)
        self._endings[result.ending] += 1
        self._deaths.update(filter(None, [result.lost_by]))
        self._stopped.update(filter(None, [result.stopped_by]))
        self._hosts.update(filter(None, [result.played_by]))
        self._graded[result.blunders, result.graded] += 1
        for name in _COUNTS:
            if (count := getattr(result, name)) is None:
                self._unknown.add(name)
            else:
                self._counts[name] += count

    def add_unfinished(self, spent: Spent) -> None:
        """A game that does not count must be paid for all the same."""
        self._counts.update(spent._asdict())

    def estimate(self, measure: Measure) -> Estimate | None:
        """For one game, also where the summary has a total. None if no game has the measure."""
        if measure is BLUNDER_RATE:
            return score_in(self.figures(), measure)
        return self._estimate(measure, self._own)

    def figures(self) -> Json:
        """The part of a summary that the results alone decide."""
        counts = {name: None if name in self._unknown else self._counts[name] for name in _COUNTS}
        return {
            **self._scores(self._own),
            "games": self._endings.total(),
            **dict.fromkeys(columns_of(self._evaluation)),
            **{each.name: self._combined(each) for each in own_measures(self._evaluation)},
            "blunders": self._blunders(),
            "reward": self._reward(self._own[REWARD.name], None),
            "levels": {level: self._reward(each, level) for level, each in self._levels.items()},
            **{name: counts[name] for name in ("moves", "illegal_moves", "abandoned")},
            "endings": dict(self._endings.most_common()),
            "deaths": dict(self._deaths.most_common()),
            "stopped": dict(self._stopped.most_common()),
            **{name: counts[name] for name in ("calls", "cut_off")},
            "tokens": {name: counts[f"{name}_tokens"] for name in _TOKENS},
            "baseline": self._best(),
        }

    def summary(self, run: Run, entrant: int = 0) -> Json:
        settings, figures = run.entrants[entrant], self.figures()
        spent = Spent(*(self._counts[name] for name in Spent._fields))
        best = figures["baseline"]
        return {
            "agent": settings.agent,
            "suite": short_name(settings.suite),
            "seed": settings.seed,
            **figures,
            "baseline": best and {"agent": run.suite.baseline, **best},
            "cost": cost_of(spent, settings.price),
            "unfinished": run.unfinished,
            **({"played_by": dict(self._hosts.most_common())} if self._hosts else {}),
        }

    def _estimate(self, measure: Measure, samples: dict[str, Sample]) -> Estimate | None:
        sample = samples[measure.name]
        if not sample.count or (measure.name == PAYOFF.name and not self._has_payoffs):
            return None
        if measure is WIN_RATE:
            return sample.mean, list(wilson(sample.total, sample.count))
        return sample.mean, list(sample.interval(*sample.span(measure.span)))

    def _scores(self, samples: dict[str, Sample]) -> Json:
        """Those that the baseline has too."""
        rate, interval = self._estimate(WIN_RATE, samples) or (None, [0.0, 1.0])
        free = self._estimate(LUCK_FREE, samples)
        scores = {
            "wins": int(samples[WIN_RATE.name].total),
            "win_rate": rate,
            "interval": interval,
            "luck_free": free and {"score": free[0], "interval": free[1]},
        }
        paid = self._estimate(self._measures[PAYOFF.name], samples)
        return scores | ({"payoff": {"mean": paid[0], "interval": paid[1]}} if paid else {})

    def _combined(self, measure: Measure) -> Json | float | None:
        sample, found = self._own[measure.name], self._estimate(measure, self._own)
        if measure.combine == "total":  # A part of it would pass for the whole.
            return sample.total if sample.count == self._endings.total() else None
        games = {"games": int(sample.count)} if measure.combine == "mean" else {}
        return {measure.combine: found[0], "interval": found[1], **games} if found else None

    def _reward(self, earned: Sample, level: str | None) -> Json | None:
        if not earned.count:
            return None
        blind = self._blind[level]
        return {
            "mean": earned.mean,
            "interval": list(earned.interval()),
            "games": int(earned.count),
            "blind": blind.mean if blind.count else None,
        }

    def _blunders(self) -> Json:
        blunders = sum(bad * times for (bad, _), times in self._graded.items())
        graded = sum(moves * times for (_, moves), times in self._graded.items())
        return {
            "count": blunders,
            "graded": graded,
            "rate": blunders / graded if graded else None,
            "interval": list(clustered_rate(self._graded)),
        }

    def _best(self) -> Json | None:
        if not self._baseline[WIN_RATE.name].count:
            return None
        scores = self._scores(self._baseline)
        measure = finest_measure(self._evaluation, self._has_payoffs, bool(scores["luck_free"]))
        gap, own, best = (each[measure.name] for each in (self._gaps, self._own, self._baseline))
        interval = gap.interval(*widest_gap(own.span(measure.span), best.span(measure.span)))
        return {**scores, "gap": {"difference": gap.mean, "interval": list(interval)}}


def finest_measure(evaluation: Evaluation, has_payoffs: bool, is_luck_free: bool) -> Measure:
    """What agents are ranked by, unless another measure is asked for."""
    if evaluation.is_puzzle:
        return REWARD
    if has_payoffs:
        return measures_of(evaluation)[PAYOFF.name]
    return LUCK_FREE if is_luck_free else WIN_RATE


def score_in(summary: Json, measure: Measure) -> Estimate | None:
    """A measure as a summary has it. A total has no interval."""
    figure = summary.get("blunders" if measure is BLUNDER_RATE else measure.name)
    if figure is None:
        return None
    if not isinstance(figure, dict):
        return figure, summary["interval"] if measure is WIN_RATE else []
    score = figure[_SCORE_KEYS.get(measure.name, measure.combine)]
    return None if score is None else (score, figure["interval"])
