"""Two runs, paired deal by deal, so that an easy or a hard deal counts for neither."""

from collections.abc import Iterator

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.runs.result import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.statistics.intervals import Sample, games_to_settle

_CONDITIONS = ("retries", "max_moves", "max_tokens")


def compare_runs(first: Run, second: Run) -> Json:
    """The first run's score minus the second's, over the games that both have finished."""
    for name in ("suite", "seed", "config"):
        one, other = getattr(first.settings, name), getattr(second.settings, name)
        if one != other:
            raise malformed(
                f"The runs were played on different deals: the {name} is {quote(one)} in "
                f"{first.path} and {quote(other)} in {second.path}. Play both with one {name}."
            )
    luck_free = first.settings.luck_free and second.settings.luck_free
    measure = "luck_free" if luck_free else "win_rate"
    if first.suite.evaluation.is_puzzle:
        measure = "reward"
    firsts, seconds, differences = Sample(), Sample(), Sample()
    for pair in zip(_shared(first, second), _shared(second, first), strict=True):
        one, other = (_score(each, measure) for each in pair)
        firsts.add(one)
        seconds.add(other)
        differences.add(one - other)
    if not differences.count:
        raise malformed("The runs have no finished game in common. Resume them first.")
    games, (low, high) = int(differences.count), differences.interval(-1, 1)
    settled = low > 0 or high < 0
    needed = games if settled else games_to_settle(differences)
    return {
        "difference": differences.mean,
        "interval": [low, high],
        "measure": measure,
        "games": games,
        "settled": settled,
        "more_games": None if needed is None else needed - games,
        "first": {"agent": first.settings.agent, "score": firsts.mean},
        "second": {"agent": second.settings.agent, "score": seconds.mean},
        "warnings": list(_warnings(first, second, games)),
    }


def _score(result: Result, measure: str) -> float:
    scores = {"win_rate": result.won, "luck_free": result.luck_free, "reward": result.reward}
    return scores[measure] or 0.0


def _shared(run: Run, other: Run) -> Iterator[Result]:
    return (result for result in run.results() if other.has(result.index))


def _warnings(first: Run, second: Run, shared: int) -> Iterator[str]:
    for run in (first, second):
        if run.unfinished:
            yield f"{run.path} lacks {run.unfinished:,} of its games, and long games end last."
        if extra := run.finished - shared:
            yield f"Left out, since the other run lacks them: {extra:,} of {run.path}'s games."
    if first.settings.luck_free != second.settings.luck_free:
        yield "Only one run has luck-free scores, so wins are compared."
    for name in _CONDITIONS:
        one, other = getattr(first.settings, name), getattr(second.settings, name)
        if one != other:
            yield f"The limits differ: {name} is {one:,} and {other:,}."
