"""A run's figures, from one pass over its games."""

from collections import Counter
from collections.abc import Iterable

from fogtable.core.game import Json
from fogtable.core.intervals import wilson
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.statistics.intervals import Sample, clustered_rate

_TOTALS = ("moves", "illegal_moves", "input_tokens", "output_tokens")


class _Scores:
    def __init__(self) -> None:
        self.games = self.wins = 0
        self._luck_free = Sample()

    def add(self, won: bool, luck_free: float | None) -> float:
        """Gives the game's most precise score."""
        self.games += 1
        self.wins += won
        if luck_free is None:
            return won
        self._luck_free.add(luck_free)
        return luck_free

    def to_json(self) -> Json:
        return {
            "wins": self.wins,
            "win_rate": self.wins / self.games if self.games else None,
            "interval": list(wilson(self.wins, self.games)),
            "luck_free": _mean(self._luck_free, "score"),
        }


def summarise(run: Run) -> Json:
    figures = measure(run.results())
    if figures["baseline"]:
        figures["baseline"] = {"agent": run.suite.baseline, **figures["baseline"]}
    names = run.settings.model_dump(include={"agent", "suite", "seed"})
    return {**names, **figures, "unfinished": run.unfinished}


def measure(results: Iterable[Result]) -> Json:
    agent, baseline, gap, cleared = _Scores(), _Scores(), Sample(), Sample()
    totals = dict.fromkeys(_TOTALS, 0)
    endings, deaths, stopped = Counter[str](), Counter[str](), Counter[str]()
    graded = Counter[tuple[int, int]]()
    for result in results:
        score = agent.add(result.won, result.luck_free)
        if result.baseline_won is not None:
            gap.add(score - baseline.add(result.baseline_won, result.baseline_luck_free))
        if result.cleared is not None:
            cleared.add(result.cleared)
        if result.lost_by:
            deaths[result.lost_by] += 1
        if result.stopped_by:
            stopped[result.stopped_by] += 1
        endings[result.ending] += 1
        graded[result.blunders, result.graded] += 1
        for name in totals:
            totals[name] += getattr(result, name)
    best = None
    if gap.count:
        difference = {"difference": gap.mean, "interval": list(gap.interval(-1, 1))}
        best = {**baseline.to_json(), "gap": difference}
    return {
        "games": agent.games,
        **agent.to_json(),
        "cleared": _mean(cleared, "share"),
        "blunders": _blunders(graded),
        "moves": totals["moves"],
        "illegal_moves": totals["illegal_moves"],
        "endings": dict(endings.most_common()),
        "deaths": dict(deaths.most_common()),
        "stopped": dict(stopped.most_common()),
        "tokens": {"input": totals["input_tokens"], "output": totals["output_tokens"]},
        "baseline": best,
    }


def _mean(sample: Sample, name: str) -> Json | None:
    return {name: sample.mean, "interval": list(sample.interval())} if sample.count else None


def _blunders(games: Counter[tuple[int, int]]) -> Json:
    blunders = sum(bad * times for (bad, _), times in games.items())
    graded = sum(moves * times for (_, moves), times in games.items())
    return {
        "count": blunders,
        "graded": graded,
        "rate": blunders / graded if graded else None,
        "interval": list(clustered_rate(games)),
    }
