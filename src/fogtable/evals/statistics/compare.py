"""Runs ranked by one measure, over the deals that they have all finished."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypedDict

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.evaluation import Measure
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.measures import LUCK_FREE, PAYOFF, built_in_evaluations, find_measure, value_of
from fogtable.evals.results import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.statistics.pairs import Difference, differences
from fogtable.evals.statistics.tally import Tally, finest_measure

MAX_RUNS = 200
MOST_ABANDONED = 0.05

_LIMITS = ("retries", "max_moves")


class Pair(Difference):
    first: str
    second: str


class Comparison(TypedDict):
    measure: str
    games: int
    ranking: list[Json]
    """Each run's standing, with a flag for each of the game's findings."""
    pairs: list[Pair]
    same_settings: bool
    left_out: list[str]
    """Runs that were to be ranked too, and have finished no game."""
    warnings: list[str]


def open_runs(folders: Sequence[Path]) -> list[Run]:
    """Runs that can be compared, or `Rejected`."""
    if not 2 <= len(folders) <= MAX_RUNS:
        raise malformed(f"compare takes from 2 to {MAX_RUNS} runs, not {len(folders):,}.")
    runs = list(map(Run, folders))
    for run in runs:
        if run.is_tournament:
            raise malformed(f"{run.path} was made by fogtable tournament, not by fogtable eval.")
        _check_same_deals(runs[0], run)
    return runs


def compare_runs(
    runs: Sequence[Run], asked: str | None = None, left_out: Sequence[Run] = ()
) -> Comparison:
    evaluation = runs[0].suite.evaluation
    has_payoffs = any(run.has_payoffs for run in runs)
    finest = finest_measure(evaluation, has_payoffs, all(run.settings.luck_free for run in runs))
    measure = finest if asked is None else find_measure(evaluation, asked)
    deals = partial(_measured, runs, measure)
    tallies, losses = (
        [Tally(evaluation, (), has_payoffs) for _ in runs],
        [Counter[str]() for _ in runs],
    )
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
        lacking = "payoffs" if measure.name == PAYOFF.name else "a graded move"
        raise malformed(f"No run has {lacking}, and so none has a {measure.name} to compare.")
    return {
        "measure": measure.name,
        "games": counted,
        "ranking": sorted(standings, key=partial(_order, measure)),
        "pairs": [
            {"first": str(runs[one].path), "second": str(runs[other].path), **difference}
            for (one, other), difference in differences(measure, len(runs), deals).items()
        ],
        "same_settings": not any(_other_settings(runs)),
        "left_out": [str(run.path) for run in left_out],
        "warnings": [
            *(f"Left out, since it has finished no game: {run.path}." for run in left_out),
            *_warnings(runs, measure, counted, is_asked=asked is not None),
        ],
    }


def _shared(runs: Sequence[Run]) -> Iterator[tuple[Result, ...]]:
    def results(run: Run) -> Iterator[Result]:
        shared = (sheet for sheet in run.sheets() if all(each.has(sheet.index) for each in runs))
        return (result for sheet in shared for _, result in sheet.seated)

    return zip(*map(results, runs), strict=True)


def _measured(runs: Sequence[Run], measure: Measure) -> Iterator[tuple[Result, ...]]:
    return (games for games in _shared(runs) if None not in map(partial(value_of, measure), games))


def _why_no_games(runs: Sequence[Run], measure: Measure) -> str:
    for games in _shared(runs):
        lacking = runs[[value_of(measure, game) for game in games].index(None)]
        cause = (
            "It was played without --luck-free"
            if measure is LUCK_FREE
            else "Its suite has none, or it was played by a Fogtable that did not count it"
        )
        return f"{lacking.path} has no {measure.name}. {cause}. Choose another --measure."
    return "The runs have no finished game in common. Resume them first."


def _standing(measure: Measure, run: Run, tally: Tally, losses: Counter[str]) -> Json:
    summary = tally.summary(run)
    score, interval = tally.estimate(measure) or (None, [])
    gives_up = summary["abandoned"] > MOST_ABANDONED * summary["games"]
    return {
        "run": str(run.path),
        "agent": run.settings.agent,
        "score": score,
        "interval": interval,
        # Giving up is a way to have little of anything, so such a run is ranked last.
        "marked": measure.better == "lower" and gives_up,
        "losses": dict(losses.most_common()),
        **{name: False for each in built_in_evaluations() for name in each.findings},
        **{name: bool(find(summary)) for name, find in run.suite.evaluation.findings.items()},
        "summary": summary,
    }


def _order(measure: Measure, standing: Json) -> tuple[bool, bool, float]:
    score = (standing["score"] or 0) * (1 if measure.better == "lower" else -1)
    return standing["marked"], standing["score"] is None, score


def _warnings(runs: Sequence[Run], measure: Measure, counted: int, is_asked: bool) -> Iterator[str]:
    shared = sum(all(run.has(index) for run in runs) for index in range(runs[0].games))
    yield from _missing_games(runs, shared)
    if unknown := shared - counted:
        yield f"Left out, since a run has no {measure.name} for them: {unknown:,} of the deals."
    if 0 < (luck_free := sum(run.settings.luck_free for run in runs)) < len(runs):
        some = "one run has" if luck_free == 1 else f"{luck_free} runs have"
        effect = "and such games take more calls" if is_asked else "so wins are compared"
        yield f"Only {some} luck-free scores, {effect}."
    yield from _other_settings(runs)


def _check_same_deals(first: Run, other: Run) -> None:
    for name in ("suite", "seed", "config"):
        if getattr(first.settings, name) == getattr(other.settings, name):
            continue
        if name == "config":
            one, another = _own_config(first, other), _own_config(other, first)
        else:
            one, another = (quote(getattr(run.settings, name)) for run in (first, other))
        raise malformed(
            f"The runs were played on different deals: the {name} is {one} in {first.path} and "
            f"{another} in {other.path}. Play both with one {name}."
        )


def _missing_games(runs: Sequence[Run], shared: int) -> Iterator[str]:
    others = "the other run" if len(runs) == 2 else "another run"
    for run in runs:
        if run.unfinished:
            yield f"{run.path} lacks {run.unfinished:,} of its games."
        if extra := run.finished - shared:
            yield f"Left out, since {others} lacks them: {extra:,} of {run.path}'s games."


def _other_settings(runs: Sequence[Run]) -> Iterator[str]:
    for name in _LIMITS:
        if len(set(limits := [getattr(run.settings, name) for run in runs])) > 1:
            yield f"The limits differ: {name} is {listed(f'{limit:,}' for limit in limits)}."
    models = [run for run in runs if run.settings.is_model]
    yield from _differing(runs, "batch")
    for name in ("tools", "history", "generate"):
        yield from _differing(models, name)
    prompted = [run for run in runs if run.settings.is_model or run.settings.is_program]
    if len({run.settings.prompt for run in prompted}) > 1:
        own = listed(run.path for run in prompted if run.settings.prompt)
        yield f"The system prompts differ: --prompt was given for {own}."
    if len({version for run in prompted for version in run.text_versions}) > 1:
        each = "; ".join(f"{listed(run.text_versions)} in {run.path}" for run in prompted)
        yield f"The prompts differ: the game's text has version {each}."


def _differing(runs: Sequence[Run], name: str) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for run in runs:
        is_forced = name == "batch" and run.settings.is_program
        value = json.dumps(is_forced or getattr(run.settings, name), sort_keys=True)
        groups.setdefault(value, []).append(str(run.path))
    if len(groups) > 1:
        values = "; ".join(f"{value} in {listed(paths)}" for value, paths in groups.items())
        yield f"The settings differ: {name} is {values}."


def _own_config(run: Run, other: Run) -> str:
    """The part that the other run does not share."""
    own, others = _config(run), _config(other)
    names = (name for name in own | others if own.get(name) != others.get(name))
    return " ".join(f"{name}={quote(own.get(name))}" for name in names)


def _config(run: Run) -> Json:
    game = run.suite.game
    return game.dump_config(game.read_config(run.suite.config))
