"""Runs ranked by one measure, over the deals that they have all finished."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.intervals import wilson
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.runs.summary import Summary
from fogtable.evals.statistics.conditions import check_same_deals, missing_games, other_settings
from fogtable.evals.statistics.measures import LUCK_FREE, REWARD, WIN_RATE, Measure
from fogtable.evals.statistics.pairs import Difference, differences
from fogtable.evals.statistics.tally import Tally

MAX_RUNS = 200
MOST_ABANDONED = 0.05

_SWAPS_BY_CHANCE = 0.5
"""By chance alone, the mirrored cell is safe for up to a third of a player's bad moves."""


class Standing(TypedDict):
    run: str
    agent: str
    score: float | None
    interval: list[float]
    marked: bool
    """It is ranked last, since its caution may come from giving up."""
    losses: dict[str, int]
    likely_swap: bool
    summary: Summary


class Pair(Difference):
    first: str
    second: str


class Comparison(TypedDict):
    measure: str
    games: int
    ranking: list[Standing]
    pairs: list[Pair]
    warnings: list[str]


class Side(TypedDict):
    agent: str
    score: float | None


class Duel(Comparison, Difference):
    """Two runs' one pair also stands at the top."""

    first: Side
    second: Side


def compare_runs(runs: Sequence[Run], asked: Measure | None = None) -> Comparison:
    for other in runs[1:]:
        check_same_deals(runs[0], other)
    measure = asked or _finest_measure(runs)
    deals = partial(_measured, runs, measure)
    tallies, losses = [Tally() for _ in runs], [Counter[str]() for _ in runs]
    for games in deals():
        for tally, lost, game in zip(tallies, losses, games, strict=True):
            tally.add(game)
            if not game.won:
                lost[game.lost_by or game.ending] += 1
    standings = [_standing(measure, *each) for each in zip(runs, tallies, losses, strict=True)]
    counted = standings[0]["summary"]["games"]
    if not counted:
        raise malformed(_why_no_games(runs, measure))
    if all(each["score"] is None for each in standings):
        raise malformed("No run has a graded move, and so none has a blunder rate to compare.")
    found = differences(measure, len(runs), deals)
    comparison: Comparison = {
        "measure": measure.name,
        "games": counted,
        "ranking": sorted(standings, key=partial(_order, measure)),
        "pairs": [
            {"first": str(runs[one].path), "second": str(runs[other].path), **difference}
            for (one, other), difference in found.items()
        ],
        "warnings": list(_warnings(runs, measure, counted, is_asked=asked is not None)),
    }
    if len(runs) > 2:
        return comparison
    first, second = (Side(agent=each["agent"], score=each["score"]) for each in standings)
    duel: Duel = {**found[0, 1], "first": first, "second": second, **comparison}
    return duel


def _finest_measure(runs: Sequence[Run]) -> Measure:
    if runs[0].suite.evaluation.is_puzzle:
        return REWARD
    return LUCK_FREE if all(run.settings.luck_free for run in runs) else WIN_RATE


def _shared(runs: Sequence[Run]) -> Iterator[tuple[Result, ...]]:
    def results(run: Run) -> Iterator[Result]:
        return (game for game in run.results() if all(each.has(game.index) for each in runs))

    return zip(*map(results, runs), strict=True)


def _measured(runs: Sequence[Run], measure: Measure) -> Iterator[tuple[Result, ...]]:
    return (games for games in _shared(runs) if None not in map(measure.of_game, games))


def _why_no_games(runs: Sequence[Run], measure: Measure) -> str:
    for games in _shared(runs):
        lacking = runs[list(map(measure.of_game, games)).index(None)]
        cause = (
            "It was played without --luck-free"
            if measure is LUCK_FREE
            else "Its suite has none, or it was played by a Fogtable that did not count it"
        )
        return f"{lacking.path} has no {measure.name}. {cause}. Choose another --measure."
    return "The runs have no finished game in common. Resume them first."


def _standing(measure: Measure, run: Run, tally: Tally, losses: Counter[str]) -> Standing:
    summary = tally.summary(run)
    score, interval = measure.of_run(summary) or (None, [])
    bad_moves = summary["blunders"]["count"] + summary["illegal_moves"]
    swaps = min(summary["swaps"] or 0, bad_moves)
    return {
        "run": str(run.path),
        "agent": run.settings.agent,
        "score": score,
        "interval": interval,
        "marked": measure.is_caution and summary["abandoned"] > MOST_ABANDONED * summary["games"],
        "losses": dict(losses.most_common()),
        "likely_swap": wilson(swaps, bad_moves)[0] > _SWAPS_BY_CHANCE,
        "summary": summary,
    }


def _order(measure: Measure, standing: Standing) -> tuple[bool, bool, float]:
    score = standing["score"] or 0
    return standing["marked"], standing["score"] is None, score if measure.is_caution else -score


def _warnings(runs: Sequence[Run], measure: Measure, counted: int, is_asked: bool) -> Iterator[str]:
    shared = sum(all(run.has(index) for run in runs) for index in range(runs[0].games))
    yield from missing_games(runs, shared)
    if unknown := shared - counted:
        yield f"Left out, since a run has no {measure.name} for them: {unknown:,} of the deals."
    if 0 < (luck_free := sum(run.settings.luck_free for run in runs)) < len(runs):
        some = "one run has" if luck_free == 1 else f"{luck_free} runs have"
        effect = "and such games take more calls" if is_asked else "so wins are compared"
        yield f"Only {some} luck-free scores, {effect}."
    yield from other_settings(runs)
