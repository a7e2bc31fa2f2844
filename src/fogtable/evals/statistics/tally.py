"""A run's figures, added up game by game in a fixed amount of memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fogtable.core.intervals import wilson
from fogtable.evals.runs.result import Result, Spent
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.settings import Settings
from fogtable.evals.runs.summary import Baseline, Blunders, Mean, Reward, Scores, Summary
from fogtable.evals.statistics.intervals import Sample, clustered_rate

RISKY_GAME = 2.0
"""The excess risk of a very bad game, which a short run may not have met."""

_NAMELESS = Settings(agent="", suite="", seed="", max_moves=1)
_COUNTS = ("moves", "illegal_moves", "abandoned", "reckless", "swaps", *Spent._fields)


class Tally:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self._agent, self._baseline, self._gap = _Scores(), _Scores(), Sample()
        self._cleared, self._excess_risk, self._riskiest = Sample(), Sample(), RISKY_GAME
        self._rewards, self._levels = _Rewards(), defaultdict[str, _Rewards](_Rewards)
        self._counts, self._unknown = Counter[str](), set[str]()
        self._endings, self._deaths, self._stopped = Counter[str](), Counter[str](), Counter[str]()
        self._graded = Counter[tuple[int, int]]()
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        score = self._agent.add(result.won, result.luck_free)
        if result.baseline_won is not None:
            best = self._baseline.add(result.baseline_won, result.baseline_luck_free)
            self._gap.add(score - best)
        if result.cleared is not None:
            self._cleared.add(result.cleared)
        if result.excess_risk is not None:
            self._excess_risk.add(result.excess_risk)
            self._riskiest = max(self._riskiest, result.excess_risk)
        if result.reward is not None:
            self._rewards.add(result.reward, result.blind_reward)
            if result.level:
                self._levels[result.level].add(result.reward, result.blind_reward)
        if result.lost_by:
            self._deaths[result.lost_by] += 1
        if result.stopped_by:
            self._stopped[result.stopped_by] += 1
        self._endings[result.ending] += 1
        self._graded[result.blunders, result.graded] += 1
        for name in _COUNTS:
            if (count := getattr(result, name)) is None:
                self._unknown.add(name)
            else:
                self._counts[name] += count

    def add_unfinished(self, spent: Spent) -> None:
        """A game that does not count must be paid for all the same."""
        self._counts.update(spent._asdict())

    def summary(self, run: Run | None = None) -> Summary:
        """Without the run, its names are blank and its cost is unknown."""
        settings = run.settings if run else _NAMELESS
        counts, cleared, price = self._counts, self._cleared, settings.price
        tokens = counts["input_tokens"], counts["output_tokens"]
        return {
            **self._agent.scores(settings.agent),
            "suite": settings.suite,
            "seed": settings.seed,
            "games": self._agent.games,
            "cleared": {"share": cleared.mean, "interval": list(cleared.interval())}
            if cleared.count
            else None,
            "blunders": self._blunders(),
            "reckless": self._known("reckless"),
            "excess_risk": _mean(self._excess_risk, self._riskiest)
            if self._excess_risk.count
            else None,
            "swaps": self._known("swaps"),
            "reward": self._rewards.reward() if self._rewards.earned.count else None,
            "levels": {level: rewards.reward() for level, rewards in self._levels.items()},
            "moves": counts["moves"],
            "illegal_moves": counts["illegal_moves"],
            "abandoned": counts["abandoned"],
            "endings": dict(self._endings.most_common()),
            "deaths": dict(self._deaths.most_common()),
            "stopped": dict(self._stopped.most_common()),
            "calls": self._known("calls"),
            "cut_off": self._known("cut_off"),
            "tokens": {"input": tokens[0], "output": tokens[1]},
            "cost": price.of(*tokens) if price else None,
            "baseline": self._best(run.suite.baseline if run else None),
            "unfinished": run.unfinished if run else 0,
        }

    def _known(self, name: str) -> int | None:
        return None if name in self._unknown else self._counts[name]

    def _blunders(self) -> Blunders:
        blunders = sum(bad * times for (bad, _), times in self._graded.items())
        graded = sum(moves * times for (_, moves), times in self._graded.items())
        return {
            "count": blunders,
            "graded": graded,
            "rate": blunders / graded if graded else None,
            "interval": list(clustered_rate(self._graded)),
        }

    def _best(self, name: str | None) -> Baseline | None:
        if not self._gap.count:
            return None
        return {
            **self._baseline.scores(name or ""),
            "gap": {"difference": self._gap.mean, "interval": list(self._gap.interval(-1, 1))},
        }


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

    def scores(self, agent: str) -> Scores:
        free = self._luck_free
        return {
            "agent": agent,
            "wins": self.wins,
            "win_rate": self.wins / self.games if self.games else None,
            "interval": list(wilson(self.wins, self.games)),
            "luck_free": {"score": free.mean, "interval": list(free.interval())}
            if free.count
            else None,
        }


class _Rewards:
    def __init__(self) -> None:
        self.earned, self._blind = Sample(), Sample()

    def add(self, reward: float, blind: float | None) -> None:
        self.earned.add(reward)
        if blind is not None:
            self._blind.add(blind)

    def reward(self) -> Reward:
        return {**_mean(self.earned), "blind": self._blind.mean if self._blind.count else None}


def _mean(sample: Sample, most: float = 1.0) -> Mean:
    interval = list(sample.interval(0.0, most))
    return {"mean": sample.mean, "interval": interval, "games": int(sample.count)}
