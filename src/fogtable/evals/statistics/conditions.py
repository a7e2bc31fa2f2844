"""Whether runs can be compared, and what a reader must know when they are."""

import json
from collections.abc import Iterator, Sequence

from fogtable.core.english import listed
from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.agents.agent import MODEL_PREFIX
from fogtable.evals.runs.run import Run

_LIMITS = ("retries", "max_moves", "max_tokens")


def check_same_deals(first: Run, other: Run) -> None:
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


def missing_games(runs: Sequence[Run], shared: int) -> Iterator[str]:
    others = "the other run" if len(runs) == 2 else "another run"
    for run in runs:
        if run.unfinished:
            yield f"{run.path} lacks {run.unfinished:,} of its games, and long games end last."
        if extra := run.finished - shared:
            yield f"Left out, since {others} lacks them: {extra:,} of {run.path}'s games."


def other_settings(runs: Sequence[Run]) -> Iterator[str]:
    for name in _LIMITS:
        if len(set(limits := [getattr(run.settings, name) for run in runs])) > 1:
            yield f"The limits differ: {name} is {listed(f'{limit:,}' for limit in limits)}."
    models = [run for run in runs if run.settings.agent.startswith(MODEL_PREFIX)]
    yield from _differing(runs, "batch")
    for name in ("tools", "history", "generate"):
        yield from _differing(models, name)
    if len({run.settings.prompt for run in models}) > 1:
        own = listed(run.path for run in models if run.settings.prompt)
        yield f"The system prompts differ: --prompt was given for {own}."


def _differing(runs: Sequence[Run], name: str) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for run in runs:
        value = json.dumps(getattr(run.settings, name), sort_keys=True)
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
